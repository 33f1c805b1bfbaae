// The operator's own types and functions, which any work-item may call.

typedef state_t clfold_state_NAME;
typedef params_t clfold_params_NAME;
#define clfold_identity_NAME OPERATOR_identity
#define clfold_map_NAME OPERATOR_map
#define clfold_combine_NAME OPERATOR_combine
#define clfold_finish_NAME OPERATOR_finish

// What clfold_device_reduce updates. The lock must start as zero, and is zero again afterwards.
typedef struct {
  clfold_state_NAME state;
  uint lock;
} clfold_total_NAME;
