#include "bundle_file.hpp"
#include "files.hpp"
#include "refuse.hpp"

namespace clfold {

struct detail::BundleState {
  explicit BundleState(std::span<const std::byte> all)
      : bytes(reinterpret_cast<const char*>(all.data()), all.size()),
        contents(unpack_bundle(bytes)) {}

  std::string bytes;
  BundleContents contents;  ///< views into `bytes`
};

Bundle::Bundle(const std::filesystem::path& path)
    : Bundle(within(path.string(), [&] { return Bundle(MappedFile(path).bytes()); })) {}

Bundle::Bundle(std::span<const std::byte> bytes)
    : state_(std::make_shared<const detail::BundleState>(bytes)) {}

std::span<const std::byte> Bundle::bytes() const { return std::as_bytes(std::span(state_->bytes)); }
void Bundle::save(const std::filesystem::path& path) const { write_whole(path, {bytes()}); }
std::string_view Bundle::release() const { return state_->contents.release; }
const std::vector<BundleKernel>& Bundle::kernels() const { return state_->contents.kernels; }

std::vector<std::string> Bundle::targets() const {
  return {state_->contents.targets.begin(), state_->contents.targets.end()};
}

std::vector<Problem> Bundle::problems() const {
  return within("the bundle's problems", [&] { return parse_problems(state_->contents.problems); });
}

Tuning Bundle::tuning() const {
  return within("the bundle's tuning", [&] { return Tuning::from_json(state_->contents.tuning); });
}

}  // namespace clfold
