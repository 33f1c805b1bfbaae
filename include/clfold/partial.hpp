// Reducing a tensor piece by piece. docs/partials.md describes it.
#pragma once

#include <clfold/many.hpp>
#include <clfold/reduction.hpp>

namespace clfold {

/// A box within the whole tensor, and how its elements lie in memory.
struct Piece {
  std::vector<std::int64_t> origin{};  ///< its first element's place; empty for all zeros
  std::vector<TensorDesc> inputs{};    ///< one for each source; they broadcast to the box's shape
};

struct StreamOptions {
  std::size_t chunk_bytes = 0;  ///< of the sources together; 0 lets the library choose
  /// Called with the bytes folded so far and their total. What it throws ends the work, and reaches
  /// the caller.
  std::function<void(std::size_t, std::size_t)> progress{};
};

namespace detail {
struct PartialState;
}

/// The unfinished results of a reduction, on the device; made by Engine::partial. Pieces may come
/// in any order, and each element should be in one of them. One thread at a time may use it. Its
/// calls take effect in the order in which they are made, whatever their queues.
class CLFOLD_API Partial {
 public:
  Partial(Partial&& other) noexcept;
  Partial& operator=(Partial&& other) noexcept;
  ~Partial();

  /// Folds a piece in device memory, and returns without waiting. It takes no `outputs`, and a
  /// `workspace` of 16 MiB serves any piece.
  void add(Stream stream, const Piece& piece, const Arguments& arguments);
  void add(cl_command_queue queue, const Piece& piece, const Arguments& arguments) {
    add(Stream(queue), piece, arguments);
  }
  /// Folds a piece in host memory, of any size, and waits. If it throws once it has begun, part of
  /// the piece may have been added: clear() before trying again.
  void add(const Piece& piece, const std::vector<HostInput>& inputs,
           const StreamOptions& options = {});

  /// Folds all the tensors of a list in device memory, and returns without waiting. The partial
  /// must reduce every axis, and its descriptor may differ from the list's only in the shapes.
  void add_many(Stream stream, const ManyReduction& many, const Arguments& arguments);

  void merge(const Partial& other);
  /// Merges what `save` returned, on any device. If one is refused, none is merged.
  void merge(const std::vector<std::span<const std::byte>>& saved);
  /// Always gives the same number of bytes, in a format that later releases read.
  [[nodiscard]] std::vector<std::byte> save() const;
  /// Forgets all pieces.
  void clear();

  /// Writes the results so far, and returns without waiting. The `inputs` are the post-ops'
  /// tensors.
  void finish(Stream stream, const Arguments& arguments) const;
  void finish(cl_command_queue queue, const Arguments& arguments) const {
    finish(Stream(queue), arguments);
  }
  /// The same to host memory, and waits.
  void finish(const std::vector<HostOutput>& outputs,
              const std::vector<HostInput>& tensors = {}) const;

  /// Text that says what is computed. Two partials can merge if their signatures are equal.
  [[nodiscard]] const std::string& signature() const;

 private:
  friend class Engine;
  explicit Partial(std::unique_ptr<detail::PartialState> state);

  std::unique_ptr<detail::PartialState> state_;
};

}  // namespace clfold
