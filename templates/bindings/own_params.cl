// This fails to compile if the parameters are packed, or laid out otherwise than they seemed.
typedef char NAME_params_must_be_a_plain_struct[sizeof(NAME_params) == PARAMS_BYTES ? 1 : -1];
