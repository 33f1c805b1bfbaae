#include "npy.hpp"

#include "fixture.hpp"

namespace clfold::test::npy_test {
namespace {

using namespace std::string_literals;

TEST_SUITE_BEGIN("npy");

std::string npy(const std::string& descr, const std::string& shape, const std::string& data,
                char version = 1, const std::string& fortran = "False") {
  const std::string header =
      "{'descr': " + descr + ", 'fortran_order': " + fortran + ", 'shape': " + shape + ", }  \n";
  return "\x93NUMPY"s + version + '\0' + static_cast<char>(header.size()) +
         std::string(version == 1 ? 1 : 3, '\0') + header + data;
}

Values values_of(const std::string& file, std::optional<Type> as = {}) {
  const Scratch scratch;
  const formats::NpyFile read = formats::read_npy(scratch.write("a.npy", file), as);
  return decode({read.data.begin(), read.data.end()}, read.tensor);
}

TEST_CASE("it reads each version, order, byte order and rank") {
  for (const char version : {'\1', '\2', '\3'})
    CHECK(values_of(npy("'<i2'", "(2,)", "\1\0\0\1"s, version)) == Values{1, 256});
  CHECK(values_of(npy("'>i2'", "(2,)", "\1\0\0\1"s)) == Values{256, 1});
  CHECK(values_of(npy("'>f4'", "()", "\x3f\xc0\0\0"s)) == Values{1.5});
  CHECK(values_of(npy("'|u1'", "(2, 3)", "\1\2\3\4\5\6", 1, "True")) == Values{1, 3, 5, 2, 4, 6});
  CHECK(values_of(npy("\"|b1\"", "(2L,)", "\1\0"s)) == Values{1, 0});
  CHECK(values_of(npy("'<f8'", "(3, 0)", "")).empty());
  for (const char* descr : {"'<V2'", "'<u2'"})
    CHECK(values_of(npy(descr, "()", "\xc0\x3f"), Type::bf16) == Values{1.5});
}

TEST_CASE("anything else gets a message that names the cause") {
  const std::string good = npy("'<i2'", "(2,)", "abcd");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "is empty"},
      {"PK\3\4 and so on", ".npz"},
      {"1,2,3\n4,5,6\n7,8,9\n", "not a .npy file"},
      {good.substr(0, 4), "cut short, within its header"},
      {good.substr(0, 30), "cut short, within its header"},
      {good.substr(0, good.size() - 1), "needs 4 bytes of data, but it has 3"},
      {npy("'<i2'", "(2,)", "abcd", 4), "version 4.0"},
      {"\x93NUMPY\2\0\1\0\x10\0"s, "limit is 1 MiB"},
      {npy("'|O'", "(2,)", ""), "Python objects"},
      {npy("'<c32'", "(2,)", ""), "complex"},
      {npy("'<U3'", "(2,)", ""), "strings"},
      {npy("'<M8[ns]'", "(2,)", ""), "dates"},
      {npy("'<f16'", "(2,)", ""), "extended-precision"},
      {npy("'<V2'", "(2,)", ""), "--src-type bf16"},
      {npy("[('x', '<f4')]", "(2,)", ""), "structured"},
      {npy("'<i2'", "(1,1,1,1,1,1,1,1,1,1,1,1,1)", "ab"), "rank 13"},
      {npy("'<i2'", "(4611686018427387904, 4)", ""), "overflows"},
      {npy("'<i2'", "(two,)", ""), "damaged"},
  };
  for (const auto& each : cases) check_refused(each.second, [&] { values_of(each.first); });
  check_refused("holds s16, not f32", [&] { values_of(good, Type::f32); });
  check_refused("No such file", [] { formats::read_npy("no such.npy"); });
  check_refused("a folder", [] { formats::read_npy("."); });
}

TEST_CASE("a mutated header is read or refused") {
  const Scratch scratch;
  check_mutations(npy("'>i2'", "(2, 3)", std::string(64, 'x'), 1, "True"),
                  [&](const std::string& file) {
                    const formats::NpyFile read = formats::read_npy(scratch.write("a.npy", file));
                    CHECK(read.data.size() == buffer_bytes(read.tensor));
                  });
}

TEST_CASE("what it writes has NumPy's header, and reads back") {
  const Scratch scratch;
  const auto path = scratch.path() / "out.npy";
  for (const Type type : real_types()) {
    formats::write_npy(path, type, {2}, encode({1, 0}, type));
    CHECK(values_of(read_text(path), type) == Values{1, 0});
  }
  formats::write_npy(path, Type::boolean, {2}, encode({1, 0}, Type::boolean));
  const std::string text = read_text(path);
  CHECK(text.starts_with(
      "\x93NUMPY\1\0v\0{'descr': '|b1', 'fortran_order': False, 'shape': (2,), }"s));
  CHECK(text.substr(127) == "\n\1\0"s);
  CHECK(std::distance(std::filesystem::directory_iterator(scratch.path()), {}) == 1);
  check_refused("not a regular file",
                [&] { formats::write_npy(scratch.path(), Type::u8, {0}, {}); });
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::npy_test
