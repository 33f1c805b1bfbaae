#include "npy.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include "refuse.hpp"
#include "tensors/types.hpp"

namespace clfold::formats {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t most_header_bytes = 1 << 20;
constexpr char host_order = std::endian::native == std::endian::little ? '<' : '>';

struct Header {
  std::optional<std::string_view> descr{};
  std::optional<bool> fortran_order{};
  std::optional<std::vector<std::int64_t>> shape{};
};

/// Reads the Python dictionary that a header holds.
class HeaderParser {
 public:
  explicit HeaderParser(std::string_view text) : rest_(text) {}

  Header parse() {
    Header header;
    expect("{");
    while (!accept("}")) {
      const std::string_view key = quoted();
      expect(":");
      if (key == "descr") {
        if (accept("["))
          throw UnusableTensor("it holds a structured array; save one numeric field of it");
        header.descr = quoted();
      } else if (key == "fortran_order") {
        header.fortran_order = accept("True");
        if (!*header.fortran_order) expect("False");
      } else if (key == "shape") {
        header.shape = tuple();
      } else {
        refuse("its header is damaged: it has a key other than descr, fortran_order and shape");
      }
      accept(",");
    }
    if (!header.descr || !header.fortran_order || !header.shape) {
      refuse("its header is damaged: it lacks descr, fortran_order or shape");
    }
    return header;
  }

 private:
  bool accept(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) refuse("its header is damaged: expected {}", token);
  }

  std::string_view quoted() {
    const char quote = accept("\"") ? '"' : '\'';
    if (quote == '\'') expect("'");
    const std::string_view text = rest_.substr(0, rest_.find(quote));
    rest_.remove_prefix(text.size());
    expect({&quote, 1});
    return text;
  }

  std::vector<std::int64_t> tuple() {
    std::vector<std::int64_t> values;
    expect("(");
    while (!accept(")")) {
      const auto [end, error] =
          std::from_chars(rest_.data(), rest_.data() + rest_.size(), values.emplace_back());
      if (error != std::errc()) refuse("its header is damaged: an extent is no 63-bit number");
      rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
      accept("L");  // Python 2's long integers
      accept(",");
    }
    return values;
  }

  std::string_view rest_;
};

/// NumPy lacks these types, and saves them as raw records.
bool is_raw(Type type) { return type == Type::bf16 || (is_float(type) && size_of(type) == 1); }

/// The descr without its byte order.
std::string type_code(Type type) {
  if (type == Type::boolean) return "b1";
  const char kind = is_complex(type) ? 'c' : "fiu"[info(type).kind];
  return fmt::format("{}{}", is_raw(type) ? 'V' : kind, size_of(type));
}

std::string_view kind_name(char kind) {
  switch (kind) {
    case 'O': return "Python objects";
    case 'S':
    case 'U': return "strings";
    case 'M':
    case 'm': return "dates or durations";
    case 'V': return "raw records";
    case 'c':
    case 'f': return "extended-precision floats";
    default: return "elements of an unknown type";
  }
}

/// NumPy also reads C's types by one letter, and types by name. Its `long` has 8 bytes on Linux.
std::string usual_code(std::string_view code) {
  if (code == "f1") return "V1";  // as ml_dtypes saves f8_e5m2
  constexpr std::string_view letters = "efdbhilqBHILQ?FD";
  constexpr std::array codes{"f2", "f4", "f8", "i1", "i2", "i4", "i8", "i8",
                             "u1", "u2", "u4", "u8", "u8", "b1", "c8", "c16"};
  if (code.size() == 1 && letters.find(code) != std::string_view::npos)
    return codes.at(letters.find(code));
  for (const Type type : all_types()) {
    const std::string_view aliases = info(type).aliases;  // the first is NumPy's name
    if (code == aliases.substr(0, aliases.find(' ')) || (code == "bool" && type == Type::boolean))
      return type_code(type);
  }
  return std::string(code);
}

Type element_type(std::string_view code, std::optional<Type> as) {
  for (const Type type : all_types()) {
    if (code != type_code(type)) continue;
    if (as && is_raw(*as) && size_of(type) == size_of(*as)) return *as;
    if (is_raw(type)) {
      throw UnusableTensor(
          fmt::format("it holds {}-byte records of no stated type; for a source of {}",
                      size_of(type) == 2 ? "two" : "one",
                      size_of(type) == 2 ? "bf16, say --src-type bf16"
                                         : "fp8, say --src-type f8_e4m3 or f8_e5m2"));
    }
    if (as.value_or(type) == type) return type;
    throw UnusableTensor(fmt::format(
        "it holds {}, not {}; the source type comes from the file, except that bf16 and fp8 can be "
        "read from any type of their size",
        to_string(type), to_string(*as)));
  }
  throw UnusableTensor(fmt::format(
      "it holds {}; clfold reads bools, integers, floats of up to 64 bits, and complex numbers of "
      "those",
      kind_name(code.empty() ? '?' : code.front())));
}

}  // namespace

std::size_t npy_header_bytes(std::string_view file) {
  if (file.empty()) refuse("the file is empty");
  if (file.starts_with("PK")) {
    refuse("this is a .npz (zip) archive, which only a source can be; give a .npy file");
  }
  if (!file.starts_with(magic.substr(0, file.size()))) {
    refuse("this is not a .npy file: it does not start as those of numpy.save do");
  }
  if (file.size() < 12) refuse("it is cut short, within its header");
  const auto byte = [&](std::size_t at) -> std::size_t {
    return static_cast<std::uint8_t>(file[at]);
  };
  if (byte(6) < 1 || byte(6) > 3) {
    refuse("it is .npy version {}.{}; clfold reads versions 1 to 3", byte(6), byte(7));
  }
  const std::size_t start = byte(6) == 1 ? 10 : 12;
  std::size_t length = 0;
  for (std::size_t at = start; at-- > 8;) length = length << 8 | byte(at);
  if (length > most_header_bytes) refuse("its header has {} bytes; the limit is 1 MiB", length);
  return start + length;
}

NpyHeader parse_npy_header(std::string_view start, std::size_t file_bytes, std::optional<Type> as) {
  const std::size_t header_bytes = npy_header_bytes(start);
  if (std::min(start.size(), file_bytes) < header_bytes)
    refuse("it is cut short, within its header");
  const Header header =
      HeaderParser(start.substr(0, header_bytes).substr(start[6] == 1 ? 10 : 12)).parse();
  const std::string_view descr = *header.descr;
  const bool has_order = descr.find_first_of("<>|=") == 0;
  TensorDesc tensor{element_type(usual_code(descr.substr(has_order ? 1 : 0)), as), *header.shape};
  if (tensor.shape.size() > max_rank)
    throw UnusableTensor(
        fmt::format("it has rank {}; the limit is {}", tensor.shape.size(), max_rank));
  if (file_bytes - header_bytes < buffer_bytes(tensor)) {
    refuse("it is cut short: {} {} needs {} bytes of data, but it has {}", to_string(tensor.type),
           tensor.shape, buffer_bytes(tensor), file_bytes - header_bytes);
  }
  if (*header.fortran_order) {
    std::int64_t stride = 1;
    for (const std::int64_t extent : tensor.shape) {
      tensor.strides.push_back(std::exchange(stride, stride * extent));
    }
  }
  return {tensor, header_bytes, descr.starts_with(host_order == '<' ? '>' : '<')};
}

NpyFile tensor_in(const MappedFile& file, std::size_t at, const NpyHeader& header) {
  const std::span<const std::byte> data =
      file.bytes().subspan(at + header.bytes, buffer_bytes(header.tensor));
  if (!header.swapped) return {file, header.tensor, data};
  const std::size_t size = size_of(part_of(header.tensor.type));
  const MappedFile copy = MappedFile::spooled([&](const MappedFile::Append& append) {
    file.in_blocks(data, [&](std::span<const std::byte> block) {
      std::vector<std::byte> turned(block.begin(), block.end());
      for (std::size_t i = 0; i < turned.size(); i += size)
        std::ranges::reverse(std::span(turned).subspan(i, size));
      append(turned);
    });
  });
  return {copy, header.tensor, copy.bytes()};
}

NpyFile read_npy(const std::filesystem::path& path, std::optional<Type> as) {
  return within(path.string(), [&] {
    const MappedFile file(path);
    return tensor_in(file, 0, parse_npy_header(file.text(), file.text().size(), as));
  });
}

NpyFile read_list(const std::filesystem::path& path) {
  NpyFile file = read_npy(path);
  if (file.tensor.shape.size() != 1)
    refuse("{} has shape {}; a list has one axis", path.string(), file.tensor.shape);
  return file;
}

std::string npy_header(Type type, const std::vector<std::int64_t>& shape) {
  std::string text = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 size_of(type) == 1 ? '|' : host_order, type_code(type),
                                 fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  text.append(63 - (10 + text.size()) % 64, ' ').push_back('\n');
  std::string header(magic);
  header += {1, 0, static_cast<char>(text.size() % 256), static_cast<char>(text.size() / 256)};
  return header + text;
}

}  // namespace clfold::formats
