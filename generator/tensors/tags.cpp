// Reads and writes oneDNN's names for layouts.
#include <numeric>

#include "refuse.hpp"
#include "strings.hpp"
#include "tensors/layout.hpp"

namespace clfold {
namespace {

constexpr std::string_view digits = "0123456789";

/// Turns an alias such as "nchw16c" into "abcd16b". Each family lists its axes in logical order.
std::string without_alias(const std::string& lower) {
  if (lower.find_first_not_of("abcdefghijklx0123456789") == std::string::npos) return lower;
  for (std::string family : {"ncdhw", "goidhw", "tnc", "ldnc", "ldigo"}) {
    if (lower.find_first_not_of(family + std::string(digits)) != std::string::npos) continue;
    std::erase_if(family, [&](char letter) { return lower.find(letter) == std::string::npos; });
    std::string plain = lower;
    for (char& c : plain) c = std::isdigit(c) != 0 ? c : static_cast<char>('a' + family.find(c));
    return plain;
  }
  refuse("it is no tag; write one such as abx, axb, aBx16b, ABcd32a16b, nchw, nhwc or nChw16c");
}

/// An x stands for the axes that have no letter, and makes the tag serve a lower rank too.
bool is_open(std::string_view letters) { return letters.find('x') != std::string_view::npos; }

std::vector<std::size_t> read_order(std::string_view letters, std::size_t rank) {
  std::vector<std::size_t> order;
  for (const char letter : letters) {
    if (std::ranges::count(letters, letter) > 1) refuse("it names an axis twice");
    const auto named = static_cast<std::size_t>(letter - 'a');
    if (letter != 'x' && (named < rank || !is_open(letters))) order.push_back(named);
    for (std::size_t axis = 0; letter == 'x' && axis < rank; ++axis) {
      if (letters.find(static_cast<char>('a' + axis)) == std::string_view::npos)
        order.push_back(axis);
    }
  }
  if (order.size() != rank) refuse("it has {} axes, but the tensor has {}", order.size(), rank);
  if (std::ranges::any_of(order, [&](std::size_t axis) { return axis >= rank; }))
    refuse("it skips a letter; use a to {} for rank {}", static_cast<char>('a' + rank - 1), rank);
  return order;
}

std::vector<Tag::Block> read_blocks(std::string_view text, std::string_view letters,
                                    std::size_t rank) {
  constexpr std::int64_t most_block_elements = 1 << 24;
  std::vector<Tag::Block> blocks;
  for (std::int64_t elements = 1; !text.empty();) {
    std::int64_t size = 0;
    const char* letter = std::from_chars(text.data(), text.data() + text.size(), size).ptr;
    text.remove_prefix(static_cast<std::size_t>(letter - text.data()));
    if (size < 1 || text.empty()) refuse("each block needs a size and then an axis, as in 16b");
    const auto axis = static_cast<std::size_t>(text[0] - 'a');
    const bool spare =
        is_open(letters) && letters.find(text[0]) != std::string_view::npos && text[0] != 'x';
    if (axis >= rank && !spare)
      refuse("it has a block of an axis that a tensor of rank {} lacks", rank);
    if (size > most_block_elements / elements) refuse("its blocks have over 2^24 elements");
    elements *= size;
    if (size > 1 && axis < rank) blocks.push_back({axis, size});
    text.remove_prefix(1);
  }
  return blocks;
}

Tag parse_tag(std::string_view text, std::size_t rank) {
  try {
    if (is_any_layout(text)) refuse("only a destination can follow the source; name a layout");
    const std::string plain = without_alias(lower_case(text));
    const std::size_t letters = std::min(plain.find_first_of(digits), plain.size());
    const std::string order = plain.substr(0, letters);
    Tag tag{read_order(order, rank), read_blocks(plain.substr(letters), order, rank)};
    // A tag that is all in capitals, such as NCHW, promises no block.
    const bool mixed = std::ranges::any_of(text.substr(0, letters), ::islower);
    for (std::size_t i = 0; i < letters; ++i) {
      if (mixed && std::isupper(text[i]) != 0 && plain.find(plain[i], letters) == std::string::npos)
        refuse("its capital {} promises a block, but there is none of that axis", text[i]);
    }
    return tag;
  } catch (const Error& error) {
    refuse("layout '{}': {}", text.substr(0, 80), error.what());
  }
}

}  // namespace

Tag Tag::of(const TensorDesc& tensor) {
  if (!tensor.layout.empty()) return parse_tag(tensor.layout, tensor.shape.size());
  const std::vector<std::int64_t> strides = strides_of(tensor);
  Tag tag{std::vector<std::size_t>(strides.size())};
  std::iota(tag.order.begin(), tag.order.end(), 0);
  std::ranges::stable_sort(tag.order, std::greater(),
                           [&](std::size_t axis) { return std::abs(strides[axis]); });
  return tag;
}

std::string Tag::text() const {
  std::string all;
  for (const std::size_t axis : order) {
    const char first = std::ranges::count(blocks, axis, &Block::axis) > 0 ? 'A' : 'a';
    all += static_cast<char>(first + static_cast<int>(axis));
  }
  for (const Block& block : blocks)
    all += fmt::format("{}{}", block.size, static_cast<char>('a' + block.axis));
  return all;
}

void Tag::remove(std::size_t axis) {
  std::erase(order, axis);
  std::erase_if(blocks, [&](const Block& block) { return block.axis == axis; });
  for (std::size_t& each : order) each -= each > axis ? 1 : 0;
  for (Block& block : blocks) block.axis -= block.axis > axis ? 1 : 0;
}

bool is_any_layout(std::string_view text) { return lower_case(text) == "any"; }

}  // namespace clfold
