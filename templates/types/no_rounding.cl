float round_to_odd(float x) { return x; }
