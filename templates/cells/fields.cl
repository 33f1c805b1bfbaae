// A state as fields, each of which has a cell.

#define FIELDS ((int)(sizeof(state_t) / sizeof(acc_t)))

typedef union {
  state_t state;
  acc_t fields[FIELDS];
} state_fields_t;
