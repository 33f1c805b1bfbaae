// A struct that a kernel takes by value. Its OpenCL C and its bytes come from one list of fields.
#pragma once

#include <fmt/format.h>

#include <ranges>
#include <span>
#include <vector>

namespace clfold {

class Struct {
 public:
  using Values = std::span<const std::int64_t>;
  using Named = std::initializer_list<std::pair<std::string_view, std::int64_t>>;

  /// `index_bits` is the width of index_t. Only a struct `with_text` has a declaration.
  explicit Struct(int index_bits = 64, bool with_text = false)
      : index_bits_(index_bits), with_text_(with_text) {}

  void longs(Named fields, std::string_view comment = "") {
    for (const auto& field : fields) put(field.second);
    declare("long", fields, comment);
  }

  void indices(Named fields, std::string_view comment = "") {
    for (const auto& field : fields) put_index(field.second);
    declare("index_t", fields, comment);
  }

  /// A field that is made of index_t, such as "index_t strides[RANK]".
  void array(std::string_view declaration, Values values, std::string_view comment = "") {
    for (const std::int64_t value : values) put_index(value);
    declare(declaration, comment);
  }

  /// A field whose type is declared elsewhere, and has the bytes of `value`.
  void opaque(std::string_view declaration, const Struct& value, std::string_view comment = "") {
    append(value);
    declare(declaration, comment);
  }

  /// A field of `count` structs, whose type is declared with this one. fill(element, i) lists the
  /// fields of each.
  void structs(std::string_view type, std::string_view name, std::size_t count, auto fill) {
    for (std::size_t i = 0; i < count; ++i) {
      Struct element(index_bits_, with_text_ && i == 0);
      fill(element, i);
      append(element);
      if (element.with_text_) inner_types_ += element.declaration(type);
    }
    declare(type, {{name, 0}}, "");
  }

  /// These add bytes with no declaration, for the `value` of an opaque field.
  void put(auto value) { append(std::as_bytes(std::span(&value, 1)), sizeof value); }
  void append(const Struct& value) { append(value.bytes(), value.alignment_); }

  /// The struct's typedef, after those of the structs in it.
  [[nodiscard]] std::string declaration(std::string_view type) const {
    return fmt::format("{}typedef struct {{\n{}}} {};\n\n", inner_types_, fields_, type);
  }

  [[nodiscard]] std::vector<std::byte> bytes() const {
    std::vector<std::byte> all = bytes_;
    pad(all, alignment_);
    return all;
  }

 private:
  static void pad(std::vector<std::byte>& bytes, std::size_t alignment) {
    bytes.resize((bytes.size() + alignment - 1) / alignment * alignment);
  }

  void append(std::span<const std::byte> bytes, std::size_t alignment) {
    alignment_ = std::max(alignment_, alignment);
    pad(bytes_, alignment);
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
  }

  void put_index(std::int64_t value) {
    index_bits_ == 32 ? put(static_cast<std::int32_t>(value)) : put(value);
  }

  void declare(std::string_view declaration, std::string_view comment) {
    if (with_text_)
      fields_ += fmt::format("  {};{}{}\n", declaration, comment.empty() ? "" : "  // ", comment);
  }

  void declare(std::string_view type, Named fields, std::string_view comment) {
    if (with_text_)
      declare(fmt::format("{} {}", type, fmt::join(std::views::keys(fields), ", ")), comment);
  }

  int index_bits_;
  bool with_text_;
  std::vector<std::byte> bytes_;
  std::size_t alignment_ = 1;
  std::string inner_types_;
  std::string fields_;
};

}  // namespace clfold
