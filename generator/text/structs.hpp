// A struct that a kernel takes by value. Its OpenCL C and its bytes come from one list of fields.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace clfold {

class Struct {
 public:
  using Values = std::span<const std::int64_t>;
  using Named = std::initializer_list<std::pair<std::string_view, std::int64_t>>;

  /// `index_bits` is the width of index_t. Only a struct `with_text` has a declaration.
  Struct(int index_bits, bool with_text) : index_bits_(index_bits), with_text_(with_text) {}

  /// An empty struct, to fill and then to add to this one.
  [[nodiscard]] Struct inner() const { return {index_bits_, with_text_}; }

  void longs(Named fields, std::string_view comment = "");
  void indices(Named fields, std::string_view comment = "");

  /// A field that is made of index_t, such as "index_t strides[RANK]".
  void array(std::string_view declaration, Values values, std::string_view comment = "");

  /// A field whose type is declared elsewhere, and has the bytes of `value`.
  void opaque(std::string_view declaration, const Struct& value, std::string_view comment = "");

  /// A field of `count` structs, whose type is declared with this one. fill(inner, i) lists the
  /// fields of each.
  template <class Fill>
  void structs(std::string_view type, std::string_view name, std::size_t count, Fill fill) {
    for (std::size_t i = 0; i < count; ++i) {
      Struct element(index_bits_, with_text_ && i == 0);
      fill(element, i);
      append(element);
      if (element.with_text_) inner_types_ += element.declaration(type);
    }
    if (with_text_) declare(std::string(type) + ' ' + std::string(name), "");
  }

  /// Bytes with no declaration, for the `value` of an opaque field.
  template <class T>
  void put(T value) {
    append(std::as_bytes(std::span(&value, 1)), sizeof value);
  }
  void append(const Struct& value) { append(value.bytes(), value.alignment_); }

  /// Its typedef, after those of the structs in it.
  [[nodiscard]] std::string declaration(std::string_view type) const;
  [[nodiscard]] std::vector<std::byte> bytes() const;

 private:
  void append(std::span<const std::byte> bytes, std::size_t alignment);
  void put_index(std::int64_t value);
  void declare(std::string_view declaration, std::string_view comment);
  void declare(std::string_view type, Named fields, std::string_view comment);

  int index_bits_;
  bool with_text_;
  std::vector<std::byte> bytes_;
  std::size_t alignment_ = 1;
  std::string inner_types_;
  std::string fields_;
};

}  // namespace clfold
