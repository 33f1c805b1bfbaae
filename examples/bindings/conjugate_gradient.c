/* Conjugate gradients for a chain of springs, with clfold's C API for the dot products. */
#include <clfold/c_api.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 200 };

static void check(clfold_status status) {
  if (status == CLFOLD_OK) return;
  fprintf(stderr, "%s\n", clfold_error_message());
  exit(1);
}

static clfold_reduction* make_dot(void) {
  const int64_t length = N;
  const clfold_tensor vector = {
      .struct_size = sizeof vector, .type = "f64", .rank = 1, .shape = &length};
  clfold_engine* engine = NULL;
  clfold_desc* desc = NULL;
  clfold_reduction* dot = NULL;
  check(clfold_engine_create(NULL, &engine));
  check(clfold_desc_create(NULL, &desc));
  check(clfold_desc_add_input(desc, &vector));
  check(clfold_desc_add_input(desc, &vector));
  check(clfold_desc_add_output(desc, "dot", NULL, NULL));
  check(clfold_reduction_create(engine, desc, &dot));
  clfold_desc_destroy(desc);
  clfold_engine_destroy(engine);
  return dot;
}

static double dot_of(const clfold_reduction* dot, const double* a, const double* b) {
  double result = 0;
  const clfold_memory inputs[] = {{.pointer = a, .bytes = N * sizeof *a},
                                  {.pointer = b, .bytes = N * sizeof *b}};
  const clfold_memory output = {.pointer = &result, .bytes = sizeof result};
  const clfold_call call = {.struct_size = sizeof call,
                            .inputs = inputs,
                            .input_count = 2,
                            .outputs = &output,
                            .output_count = 1};
  check(clfold_reduction_run(dot, &call));
  return result;
}

/* Takes the square of the residual r, and returns the next one. */
static double step(const clfold_reduction* dot, double* x, double* r, double* p, double square) {
  double ap[N];
  for (int i = 0; i < N; ++i)
    ap[i] = 2 * p[i] - (i > 0 ? p[i - 1] : 0) - (i + 1 < N ? p[i + 1] : 0);
  const double alpha = square / dot_of(dot, p, ap);
  for (int i = 0; i < N; ++i) {
    x[i] += alpha * p[i];
    r[i] -= alpha * ap[i];
  }
  const double next = dot_of(dot, r, r);
  for (int i = 0; i < N; ++i) p[i] = r[i] + next / square * p[i];
  return next;
}

int main(void) {
  static double x[N];
  static double r[N];
  static double p[N];
  clfold_reduction* dot = make_dot();
  for (int i = 0; i < N; ++i) r[i] = p[i] = 1;
  double square = dot_of(dot, r, r);
  for (int steps = 0; steps < N && square > 1e-18; ++steps) square = step(dot, x, r, p, square);
  clfold_reduction_destroy(dot);
  /* Under an even load, the first mass moves by N / 2. */
  printf("%.6f\n", x[0]);
  return x[0] > N / 2.0 - 1e-6 && x[0] < N / 2.0 + 1e-6 ? 0 : 1;
}
