// safetensors and .npz files, and shards, through the readers and the tool.
#include <minizip/zip.h>

#include <nlohmann/json.hpp>

#include "archives/archive.hpp"
#include "process.hpp"

namespace clfold::test::archives_test {
namespace {

TEST_SUITE_BEGIN("archives");

std::string data_of(const Values& values, Type type = Type::f32) {
  const Bytes bytes = encode(values, type);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string safetensors(const std::string& header, const std::string& data) {
  const std::uint64_t length = header.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) + header + data;
}

std::string entry(const std::string& name, const std::string& shape, int begin, int end,
                  const std::string& dtype = "F32") {
  return fmt::format(R"("{}":{{"dtype":"{}","shape":{},"data_offsets":[{},{}]}})", name, dtype,
                     shape, begin, end);
}

std::string npy(const std::vector<std::int64_t>& shape, const Values& values,
                Type type = Type::f32) {
  return formats::npy_header(type, shape) + data_of(values, type);
}

struct Folder {
  [[nodiscard]] std::string zipped(const std::vector<std::pair<std::string, std::string>>& entries,
                                   int method) const {
    const std::string path = scratch.path() / "made.zip";
    zipFile zip = zipOpen64(path.c_str(), APPEND_STATUS_CREATE);
    for (const auto& [name, bytes] : entries) {
      zipOpenNewFileInZip(zip, name.c_str(), nullptr, nullptr, 0, nullptr, 0, nullptr, method,
                          Z_DEFAULT_COMPRESSION);
      zipWriteInFileInZip(zip, bytes.data(), static_cast<unsigned>(bytes.size()));
      zipCloseFileInZip(zip);
    }
    zipClose(zip, nullptr);
    return read_text(path);
  }

  void open_all(const std::string& name, const std::string& bytes) const {
    for (const formats::StoredTensor& stored :
         formats::read_archive(scratch.write(name, bytes)).tensors) {
      if (stored.obstacle.empty()) CHECK(stored.open().data.size() == buffer_bytes(stored.tensor));
    }
  }

  Scratch scratch;
  std::string model = safetensors(
      "{" + entry("w", "[2,2]", 0, 16) + "," + entry(R"(b\u001b\n\")", "[1]", 16, 20) + "," +
          entry("x", "[2]", 20, 21, "F4") + R"(,"__metadata__":{"format":"pt"}} )",
      data_of({1, -2, 3, -4, INFINITY}) + "x");
};

TEST_CASE_FIXTURE(Folder, "each tensor of a model has a line, in which its name stays text") {
  const Words run{"run", scratch.write("m.safetensors", model), "--alg", "absmax,sum"};
  CHECK(clfold(run).out == R"("b\u001b\n\""  f32  [1]             absmax=inf  sum=inf
w              f32  [2, 2]          absmax=4  sum=-2
x              skipped: its dtype is F4, which clfold lacks
)");
  const nlohmann::json lines = nlohmann::json::parse(clfold(run + Words{"--json"}).out);
  CHECK(lines[0]["name"] == "b\x1b\n\"");
  CHECK(lines[0]["results"]["sum"] == "inf");
  CHECK(lines[1]["results"]["absmax"] == 4);
  CHECK(clfold(run + Words{"--tensor", "w", "--shape", "-1x2x1", "--axes", "0,2", "--json"}).out ==
        "{\"absmax\": [3, 4], \"sum\": [4, -6]}\n");
  CHECK(clfold({"run", run[1], "--alg", "dot", "--tensor", "w", "--tensor", "w"}).out == "30\n");
  check_failure(run + Words{"--tensor", "v"}, 2, "there is no tensor v in");
  check_failure(run + Words{"--tensor", "x"}, 2, "m.safetensors: tensor x: its dtype is F4");
  check_failure(run + Words{"--tensor", "w", "--shape", "3x-1"}, 2,
                "4 elements, which do not fill");
  check_failure(run + Words{"--axes", "2"}, 2, "axis 2");
  check_failure(run + Words{"-o", "a.npy,b.npy"}, 2, "choose it with --tensor");
  check_failure({"run", run[1], "--alg", "sum", "--tensor", "w", "-o", run[1]}, 2,
                "would replace the input");
}

TEST_CASE_FIXTURE(Folder, "a damaged safetensors file is refused by its name and its tensor's") {
  const auto with = [](const std::string& entries) {
    return safetensors("{" + entries + "}", std::string(16, 0));
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {model.substr(0, model.size() - 1), "m.safetensors: tensor x: it is cut short"},
      {model.substr(0, 30), "cut short: its header has"},
      {"", "cut short, within its header"},
      {"<html>Not found</html>", "not a safetensors file"},
      {"version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
      {with(entry("a", "[3]", 0, 12) + "," + entry("b", "[2]", 8, 16)),
       "the tensors a and b overlap"},
      {with(entry("a", "[1]", 0, 4) + "," + entry("a", "[1]", 4, 8)), "appears twice"},
      {with(entry("a", "[5]", 0, 16)), "tensor a: f32 [5] needs 20 bytes, but it has 16"},
      {with(entry("a", "[4611686018427387904,4]", 0, 0)), "overflows"},
      {with(entry("a", "[-1]", 0, 4)), "no list of counts"},
      {with(entry("a", "[1]", 8, 4)), "no start and end"},
      {with(R"("a":3)"), "it has no dtype"}};
  for (const auto& each : cases)
    check_refused(each.second, [&] { open_all("m.safetensors", each.first); });
  check_mutations(model, [&](const std::string& bytes) { open_all("m.safetensors", bytes); });
}

TEST_CASE_FIXTURE(
    Folder, "a .npz file is read whether it is compressed or not, and refused if it is damaged") {
  for (const int method : {0, Z_DEFLATED}) {
    const std::string good = zipped(
        {{"a.npy", npy({3}, {1, 2, 4})}, {"notes.txt", "x"}, {"bb.npy", npy({}, {8})}}, method);
    CHECK(clfold({"run", scratch.write("z.npz", good), "--alg", "sum"}).out ==
          "a   f32  [3]             sum=7\nbb  f32  []              sum=8\n");
    // The offsets are those of fields in the first record of the zip format's central directory.
    const auto changed = [&](std::size_t field, char value) {
      std::string bytes = good;
      bytes[bytes.find("PK\1\2") + field] = bytes[field - 2] = value;
      return bytes;
    };
    const std::vector<std::pair<std::string, std::string>> cases{
        {good.substr(0, good.size() - 30), "z.npz: this zip archive is empty, cut short"},
        {changed(23, 1), "tensor a: it is cut short"},
        {changed(27, 1), "tensor a: it claims 16777356 bytes"},
        {changed(21, 1), "the tensors a and bb overlap"},
        {zipped({{"a.npy", npy({4}, {1})}}, method), "tensor a: it is cut short: f32 [4] needs 16"},
        {zipped({{"a.npy", npy({1}, {1, 2})}}, method), "tensor a: it claims 136 bytes"},
        {zipped({{"model/data.pkl", "x"}}, method), "holds no .npy files"}};
    for (const auto& each : cases)
      check_refused(each.second, [&] { open_all("z.npz", each.first); });
    const Outcome damaged =
        clfold({"run", scratch.write("z.npz", changed(16, 'x')), "--alg", "sum", "--json"});
    CHECK(damaged.status == 2);
    CHECK(nlohmann::json::parse(damaged.out)[0]["error"] == "it is damaged: its checksum is wrong");
    CHECK(nlohmann::json::parse(damaged.out)[1]["results"]["sum"] == 8);
    check_mutations(good, [&](const std::string& bytes) { open_all("z.npz", bytes); });
  }
}

TEST_CASE_FIXTURE(Folder, "shards are one tensor, for every operator") {
  const Words run{"run",
                  scratch.write("0.npy", npy({2, 2}, {1, 9, 2, 3})),
                  scratch.write("1.npy", npy({0, 2}, {})),
                  scratch.write("2.npz", zipped({{"x.npy", npy({1, 2}, {7, 5})}}, Z_DEFLATED)),
                  "--concat",
                  "--tensor",
                  "x",
                  "--alg"};
  CHECK(clfold(run + Words{"sum,argmax", "--axes", "0"}).out == "sum: [10, 17]\nargmax: [2, 0]\n");
  CHECK(clfold(run + Words{"sum", "--axes", "1"}).out == "[10, 5, 12]\n");
  CHECK(clfold(run + Words{"median"}).out == "4\n");
  CHECK(clfold(run + Words{"sum", "--shape", "2x3", "--axes", "1"}).out == "[12, 15]\n");
  CHECK(clfold(run + Words{"sum", "--keys", scratch.write("k.npy", npy({3}, {1, 0, 1}, Type::u8))})
            .out == "[[2, 3],\n [8, 14]]\n");
  check_failure(run + Words{"sum", scratch.write("3.npy", npy({1, 3}, {1, 2, 3}))}, 2,
                "3.npy is f32 [1, 3], but ");
  check_failure(run + Words{"sum", scratch.write("4.npy", npy({1, 2}, {1, 2}, Type::f64))}, 2,
                "4.npy is f64 [1, 2], but ");
}

}  // namespace
}  // namespace clfold::test::archives_test
