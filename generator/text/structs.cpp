#include "text/structs.hpp"

#include <fmt/format.h>

namespace clfold {
namespace {

void pad(std::vector<std::byte>& bytes, std::size_t alignment) {
  bytes.resize((bytes.size() + alignment - 1) / alignment * alignment);
}

}  // namespace

void Struct::longs(Named fields, std::string_view comment) {
  for (const auto& field : fields) put(field.second);
  declare("long", fields, comment);
}

void Struct::indices(Named fields, std::string_view comment) {
  for (const auto& field : fields) put_index(field.second);
  declare("index_t", fields, comment);
}

void Struct::array(std::string_view declaration, Values values, std::string_view comment) {
  for (const std::int64_t value : values) put_index(value);
  declare(declaration, comment);
}

void Struct::opaque(std::string_view declaration, const Struct& value, std::string_view comment) {
  append(value);
  declare(declaration, comment);
}

std::string Struct::declaration(std::string_view type) const {
  return fmt::format("{}typedef struct {{\n{}}} {};\n\n", inner_types_, fields_, type);
}

std::vector<std::byte> Struct::bytes() const {
  std::vector<std::byte> all = bytes_;
  pad(all, alignment_);
  return all;
}

void Struct::append(std::span<const std::byte> bytes, std::size_t alignment) {
  alignment_ = std::max(alignment_, alignment);
  pad(bytes_, alignment);
  bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
}

void Struct::put_index(std::int64_t value) {
  index_bits_ == 32 ? put(static_cast<std::int32_t>(value)) : put(value);
}

void Struct::declare(std::string_view declaration, std::string_view comment) {
  if (with_text_)
    fields_ += fmt::format("  {};{}{}\n", declaration, comment.empty() ? "" : "  // ", comment);
}

void Struct::declare(std::string_view type, Named fields, std::string_view comment) {
  if (!with_text_) return;
  std::string names;
  for (const auto& field : fields) names.append(names.empty() ? " " : ", ").append(field.first);
  declare(std::string(type) + names, comment);
}

}  // namespace clfold
