// A result that is a float already is rounded only once.
float round_to_odd(float x) { return x; }
