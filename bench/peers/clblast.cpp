// CLBlast on clfold's device. Sums of rows or columns are a matrix times a vector of ones.
#include <clblast.h>

#include "peer.hpp"
#include "with_opencl.hpp"

namespace {

template <class Real>
void time_blas(PeerCase& problem) {
  using clfold::checking::cl_upload;
  const clfold::Engine engine;
  cl_command_queue queue = engine.queue();
  const std::span bytes(static_cast<const std::byte*>(problem.src),
                        static_cast<std::size_t>(problem.src_bytes));
  const std::size_t elements = bytes.size() / sizeof(Real);
  std::vector<Real> results(static_cast<std::size_t>(problem.result_count));
  const std::vector<Real> ones(results.size() > 1 ? elements / results.size() : 1, 1);
  const std::array sources{cl_upload(engine, bytes), cl_upload(engine, bytes)};
  const cl::Buffer vector = cl_upload(engine, std::as_bytes(std::span(ones)));
  const cl::Buffer dst = cl_upload(engine, std::as_bytes(std::span(results)));

  const auto call = [&](cl_mem src) {
    using namespace clblast;
    if (problem.is("norm_lp_sum")) return Nrm2<Real>(elements, dst(), 0, src, 0, 1, &queue);
    if (problem.rank == 1) return Sum<Real>(elements, dst(), 0, src, 0, 1, &queue);
    const auto width = static_cast<std::size_t>(problem.extents[1]);
    return Gemv<Real>(Layout::kRowMajor, problem.last_is_reduced ? Transpose::kNo : Transpose::kYes,
                      elements / width, width, 1, src, 0, width, vector(), 0, 1, 0, dst(), 0, 1,
                      &queue);
  };
  time_queued(
      problem,
      [&](int turn) {
        clfold::checking::require(
            static_cast<cl_int>(call(sources.at(static_cast<std::size_t>(turn))())),
            "calling CLBlast");
      },
      [&] { clFinish(queue); });
  clEnqueueReadBuffer(queue, dst(), CL_TRUE, 0, std::span(results).size_bytes(), results.data(), 0,
                      nullptr, nullptr);
  std::ranges::copy(results, problem.results);
}

}  // namespace

void time_peer(PeerCase& problem) {
  const bool has_call =
      (problem.is("sum") && problem.rank <= 2) || (problem.is("norm_lp_sum") && problem.rank == 1);
  if (!has_call) return;
  if (problem.has("f32")) return time_blas<float>(problem);
  if (problem.has("f64")) time_blas<double>(problem);
}
