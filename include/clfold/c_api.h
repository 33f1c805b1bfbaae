/* clfold for C99, and for any language that can call C. docs/c-api.md describes it.
 *
 * A function that can fail returns a status, and then leaves a message for its thread. A struct
 * that starts with `struct_size` may grow in a later release: set that field to the struct's
 * sizeof, and leave zero in every field that you do not use. Each clfold_X_destroy accepts NULL. */
#ifndef CLFOLD_C_API_H
#define CLFOLD_C_API_H

/* NOLINTBEGIN(modernize-*,performance-enum-size) */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum clfold_status {
  CLFOLD_OK = 0,
  CLFOLD_ERROR_INVALID_ARGUMENT = 1,
  CLFOLD_ERROR_UNSUPPORTED = 2,
  CLFOLD_ERROR_NO_DEVICE = 3,
  CLFOLD_ERROR_OUT_OF_MEMORY = 4,
  CLFOLD_ERROR_BUILD_FAILED = 5,
  CLFOLD_ERROR_DRIVER = 6,
  CLFOLD_ERROR_FILE_SYSTEM = 7,
  CLFOLD_ERROR_NOT_PRECOMPILED = 8
} clfold_status;

/* The message of this thread's latest failure. It lasts until the thread's next failure. */
const char* clfold_error_message(void);
const char* clfold_version(void);
/* Frees text or bytes that a function gave you. */
void clfold_free(void* given);

/* ---- Descriptors, which say what to compute. One thread at a time may change one. ---- */

typedef struct clfold_desc clfold_desc;

typedef struct clfold_desc_options {
  size_t struct_size;
  const int* axes;   /* NULL for all of them */
  size_t axis_count; /* with `axes`, 0 reduces none */
  int keepdims;
  int skip_nan;
  const char* order; /* as in docs/results.md, such as "deterministic"; NULL for "any" */
} clfold_desc_options;

/* Element (i, j, ...) is at offset + i * strides[0] + j * strides[1] + ... */
typedef struct clfold_tensor {
  size_t struct_size;
  const char* type;       /* such as "f32"; NULL for a destination's default */
  size_t rank;            /* of the shape and of the strides; 0 for a scalar */
  const int64_t* shape;   /* a destination's is only checked, and may be NULL */
  const int64_t* strides; /* in elements; NULL for dense C order */
  int64_t offset;
  const char* layout; /* one of oneDNN's tags, in place of strides */
} clfold_tensor;

/* A parameter of an operator, such as "p", "eps" or "correction". */
typedef struct clfold_param {
  const char* name;
  double value;
} clfold_param;

/* Starts with no input and no output. `options` may be NULL. */
clfold_status clfold_desc_create(const clfold_desc_options* options, clfold_desc** desc);
/* Reads one problem in the JSON of problem files, which can also give post-ops and pins. */
clfold_status clfold_desc_parse(const char* json, clfold_desc** desc);
void clfold_desc_destroy(clfold_desc* desc);

clfold_status clfold_desc_add_input(clfold_desc* desc, const clfold_tensor* src);
/* `alg` names a built-in operator, or, with its OpenCL C in `source`, one of your own. `dst` may be
 * NULL. */
clfold_status clfold_desc_add_output(clfold_desc* desc, const char* alg, const char* source,
                                     const clfold_tensor* dst);
clfold_status clfold_desc_set_param(clfold_desc* desc, const char* name, double value);
/* Gives an output that has been added the expressions that it folds, such as "x0 * x1". */
clfold_status clfold_desc_set_map(clfold_desc* desc, size_t output, const char* map);
clfold_status clfold_desc_set_initial(clfold_desc* desc, size_t output, double initial);
/* A tensor of "bool". Where it is false, the element is left out. */
clfold_status clfold_desc_set_where(clfold_desc* desc, const clfold_tensor* mask);
clfold_status clfold_desc_set_histogram(clfold_desc* desc, int64_t bins, double low, double high);
/* One quantile, or a list of `count`, whose results lie along a new last axis. `method` is one of
 * NumPy's, such as "nearest"; NULL is "linear". */
clfold_status clfold_desc_set_quantile(clfold_desc* desc, double q, const char* method);
clfold_status clfold_desc_set_quantiles(clfold_desc* desc, const double* q, size_t count,
                                        const char* method);
/* How many elements topk, argtopk, bottomk and argbottomk take. */
clfold_status clfold_desc_set_k(clfold_desc* desc, int64_t k);
/* For ragged data. `list` is "segments", "indices" or "keys", and `count` counts the segments, the
 * indices or the bins. `type` is that of the list's entries; NULL is "s32". */
clfold_status clfold_desc_set_list(clfold_desc* desc, const char* list, int64_t count,
                                   const char* type);

/* For a descriptor that has keys: rows with this key are left out. */
clfold_status clfold_desc_set_missing_key(clfold_desc* desc, int64_t key);
/* For a descriptor that has indices: its last input has an element for each index. */
clfold_status clfold_desc_set_weighted(clfold_desc* desc);

/* Checks the descriptor, and fills in `dst` and the `bytes` that it needs, of which either may be
 * NULL. Set dst->struct_size first. The tensor's arrays last until the next call with this
 * descriptor. */
clfold_status clfold_desc_destination(clfold_desc* desc, size_t output, clfold_tensor* dst,
                                      size_t* bytes);
/* These give text for a target such as "cuda:sm_90", and need no device. */
clfold_status clfold_desc_plan(const clfold_desc* desc, const char* target, char** text);
clfold_status clfold_desc_source(const clfold_desc* desc, const char* target, char** text);

/* Writes a bundle of the descriptors' kernels. `targets` has commas between names; NULL is "local".
 * An extent of CLFOLD_ANY_EXTENT stands for every size. */
clfold_status clfold_precompile(const clfold_desc* const* descs, size_t count, const char* targets,
                                const char* path);
#define CLFOLD_ANY_EXTENT INT64_MIN

/* ---- Engines, which threads may share. What an engine makes may outlive it. ---- */

typedef struct clfold_engine clfold_engine;

typedef struct clfold_engine_options {
  size_t struct_size;
  const char* device; /* such as "gpu" or "cuda:0"; NULL for the best OpenCL device */
  const char* target;
  void* opencl_context; /* your own cl_context and cl_device_id, in place of `device` */
  void* opencl_device;
  const char* bundle; /* the path of precompiled kernels */
  int64_t never_compile;
} clfold_engine_options;

/* `options` may be NULL. */
clfold_status clfold_engine_create(const clfold_engine_options* options, clfold_engine** engine);
void clfold_engine_destroy(clfold_engine* engine);
/* Readies every kernel that the descriptor can need. An extent or a source's stride may be
 * CLFOLD_ANY_EXTENT. */
clfold_status clfold_engine_prepare(const clfold_engine* engine, const clfold_desc* desc);
/* The engine's own cl_command_queue or cudaStream_t. */
void* clfold_engine_own_stream(const clfold_engine* engine);
/* Waits for all that is enqueued on a queue or stream. */
clfold_status clfold_engine_wait(const clfold_engine* engine, void* stream);

/* ---- Calls. A function with `enqueue` in its name takes device memory, and does not wait. ---- */

/* Host memory has a `pointer` and its `bytes`. Device memory has a `pointer`, for which `bytes` may
 * be 0 if it is not known, or else a `buffer`, which is a cl_mem. */
typedef struct clfold_memory {
  const void* pointer;
  size_t bytes;
  void* buffer;
  size_t byte_offset; /* in the buffer */
  uint64_t reserved;  /* must be zero */
} clfold_memory;

typedef struct clfold_call {
  size_t struct_size;
  const clfold_memory* inputs; /* the sources, any mask, any lists, the tensors of post-ops */
  size_t input_count;
  const clfold_memory* outputs;
  size_t output_count;
  const clfold_param* params; /* in place of the descriptor's */
  size_t param_count;
  /* The rest is for device memory only. */
  void* stream;          /* a cl_command_queue or a cudaStream_t */
  void* const* wait_for; /* each a cl_event or a cudaEvent_t */
  size_t wait_count;
  void** done;                    /* gets a cl_event to release, or holds a cudaEvent_t to record */
  const clfold_memory* workspace; /* NULL for the library's own */
  const clfold_memory* list_status; /* 16 bytes that start as zeros; see clfold_check_lists */
} clfold_call;

/* Fails, with the place, if a copy of a call's `list_status` shows a bad offset, index or key. */
clfold_status clfold_check_lists(const uint32_t list_status[4]);

/* ---- Reductions, which threads may share. ---- */

typedef struct clfold_reduction clfold_reduction;

clfold_status clfold_reduction_create(const clfold_engine* engine, const clfold_desc* desc,
                                      clfold_reduction** reduction);
void clfold_reduction_destroy(clfold_reduction* reduction);
clfold_status clfold_reduction_run(const clfold_reduction* reduction, const clfold_call* call);
clfold_status clfold_reduction_enqueue(const clfold_reduction* reduction, const clfold_call* call);
size_t clfold_reduction_workspace_bytes(const clfold_reduction* reduction);
clfold_status clfold_reduction_plan(const clfold_reduction* reduction, char** text);
clfold_status clfold_reduction_source(const clfold_reduction* reduction, char** text);

/* ---- Many tensors in one call, which threads may share. ---- */

typedef struct clfold_many clfold_many;

typedef struct clfold_many_tensor {
  size_t struct_size;
  const clfold_tensor* const* inputs; /* one for each source, and then any mask */
  size_t input_count;
  const clfold_param* params; /* in place of the descriptor's */
  size_t param_count;
} clfold_many_tensor;

/* Of the descriptor's sources only the types count. If `each` is not 0, each tensor has its own
 * result; otherwise all have one. */
clfold_status clfold_many_create(const clfold_engine* engine, const clfold_desc* desc,
                                 const clfold_many_tensor* const* tensors, size_t count, int each,
                                 clfold_many** many);
void clfold_many_destroy(clfold_many* many);
/* The call's inputs are those of the first tensor, then those of the next, and so on. */
clfold_status clfold_many_run(const clfold_many* many, const clfold_call* call);
clfold_status clfold_many_enqueue(const clfold_many* many, const clfold_call* call);

/* ---- Partial results, which one thread at a time may use. ---- */

typedef struct clfold_partial clfold_partial;

/* A box within the whole tensor. */
typedef struct clfold_piece {
  size_t struct_size;
  const int64_t* origin; /* NULL for all zeros */
  size_t rank;
  const clfold_tensor* const* inputs; /* one for each source, and then any mask */
  size_t input_count;
} clfold_piece;

/* `desc` is of the whole tensor. The extent of a reduced axis may be CLFOLD_ANY_EXTENT. */
clfold_status clfold_partial_create(const clfold_engine* engine, const clfold_desc* desc,
                                    clfold_partial** partial);
void clfold_partial_destroy(clfold_partial* partial);
/* The call has no outputs. */
clfold_status clfold_partial_add(clfold_partial* partial, const clfold_piece* piece,
                                 const clfold_call* call);
clfold_status clfold_partial_enqueue_add(clfold_partial* partial, const clfold_piece* piece,
                                         const clfold_call* call);
clfold_status clfold_partial_enqueue_add_many(clfold_partial* partial, const clfold_many* many,
                                              const clfold_call* call);
/* The call's only inputs are the tensors of post-ops. */
clfold_status clfold_partial_finish(const clfold_partial* partial, const clfold_call* call);
clfold_status clfold_partial_enqueue_finish(const clfold_partial* partial, const clfold_call* call);
clfold_status clfold_partial_save(const clfold_partial* partial, void** saved, size_t* bytes);
/* Merges what clfold_partial_save gave, on any device. */
clfold_status clfold_partial_merge(clfold_partial* partial, const void* saved, size_t bytes);
clfold_status clfold_partial_clear(clfold_partial* partial);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,performance-enum-size) */
#endif
