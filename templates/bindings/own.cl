// This fails to compile if the state is over 128 bytes, or larger than its typedef seemed.
typedef char NAME_state_is_too_large[sizeof(NAME_state) <= STATE_BYTES ? 1 : -1];
