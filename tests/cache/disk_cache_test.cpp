// The disk cache, through real processes wherever a fault involves one.
#include "disk_cache.hpp"

#include <sys/stat.h>

#include <fstream>
#include <future>

#include "process.hpp"
#include "record.hpp"
#include "spy_driver.hpp"

namespace clfold::test::disk_cache_test {
namespace {

namespace fs = std::filesystem;

TEST_SUITE_BEGIN("disk_cache");

const Words sum{"verify", "--alg", "sum", "--src-type", "s32", "--shape", "4x200", "--axes", "1"};

std::ptrdiff_t occurrences(const std::string& text, std::string_view part) {
  std::ptrdiff_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1))
    ++count;
  return count;
}

struct Cache {
  Scratch scratch;
  fs::path dir = scratch.path() / "kernels";
  Words environment{"CLFOLD_CACHE_DIR=" + dir.string(), "CLFOLD_CACHE_MAX_SIZE", "CLFOLD_LOG=info",
                    "CLFOLD_CHECK_DRIVER=0"};

  [[nodiscard]] std::vector<CacheEntry> entries() const { return CacheFolder({dir}).entries(); }

  /// Checks for a right result, from a kernel of this origin, with so many warnings.
  void check_run(const std::string& origin, const Words& changes = {}, int warnings = 0,
                 const Words& words = sum) const {
    const Outcome outcome = clfold(words, environment + changes);
    INFO(outcome.err);
    CHECK(outcome.out.ends_with("1 passed, 0 failed\n"));
    CHECK(occurrences(outcome.err, "clfold: info: ") == 1);
    CHECK(occurrences(outcome.err, ": " + origin + ", ") == 1);
    CHECK(occurrences(outcome.err, "clfold: warning: ") == warnings);
  }
};

TEST_CASE_FIXTURE(Cache,
                  "a kernel is as right from its cached binary, in a folder that is private") {
  const Words merged{"verify", "--alg", "variance", "--shape",           "3x40000",
                     "--axes", "1",     "--set",    "global_acc=ordered"};
  for (const Words& words : {sum, merged, sum + Words{"--target", "generic-gpu"}}) {
    check_run("compiled", {}, 0, words);
    check_run("disk", {"POCL_KERNEL_CACHE=0"}, 0, words);
  }
  CHECK(entries().size() == 3);
  CHECK(fs::status(dir).permissions() == fs::perms::owner_all);
}

TEST_CASE_FIXTURE(Cache,
                  "an entry that is empty, cut short, altered or refused is rebuilt and replaced") {
  check_run("compiled");
  const fs::path path = entries().at(0).path;
  const std::string good = read_text(path);
  std::string altered = good;
  altered[altered.size() - 100] ^= 1;
  const std::string magic = "clfold cache entry 1\n";
  std::vector<std::string_view> parts = unpack_record(magic, good).value();
  const std::string no_binary(4096, 'x');
  parts.back() = no_binary;
  for (const std::string& bad :
       {std::string(), good.substr(0, good.size() / 2), altered, pack_record(magic, parts)}) {
    std::ofstream(path, std::ios::binary) << bad;
    check_run("compiled");
    check_run("disk");
  }
  CHECK(entries().size() == 1);
}

TEST_CASE_FIXTURE(Cache, "an upgraded driver misses") {
  check_run("compiled");
  check_run("compiled", trouble("upgraded"));
  check_run("disk");
}

TEST_CASE_FIXTURE(Cache, "a cache that cannot be written costs one warning") {
  const Words two_kernels = sum + Words{"--set", "global_acc=two_pass"};
  check_run("compiled", trouble("full"), 1, two_kernels);
  CHECK(fs::is_empty(dir));
  // Root can write anywhere else. The driver keeps a cache of its own.
  const Words no_folder{"CLFOLD_CACHE_DIR", "XDG_CACHE_HOME",
                        "POCL_CACHE_DIR=" + scratch.path().string()};
  check_run("compiled", no_folder + Words{"HOME=/proc"}, 1, two_kernels);
  check_run("compiled", no_folder + Words{"HOME"}, 1, two_kernels);
  check_run("compiled", {"CLFOLD_CACHE_MAX_SIZE=plenty"}, 1);
  check_run("compiled", {"CLFOLD_CACHE_MAX_SIZE=0"});
  CHECK(fs::is_empty(dir));
}

TEST_CASE_FIXTURE(Cache, "nothing is loaded from a folder that anyone can write to") {
  check_run("compiled");
  fs::permissions(dir, fs::perms::all);
  check_run("compiled", {}, 1);
}

// The next test runs this in each of its processes.
TEST_CASE("worker: eight threads ask for two kernels" * doctest::skip()) {
  const Engine engine({.cache = {.max_bytes = 1 << 30}, .log_level = LogLevel::warning});
  std::vector<std::future<std::string>> threads;
  threads.reserve(8);
  for (int i = 0; i < 8; ++i) {
    threads.push_back(std::async(std::launch::async, [&engine, i] {
      return checking::verify(engine,
                              engine.create({.src = {Type::s32, {4, 200}}, .axes = {i % 2}}), 1);
    }));
  }
  for (auto& thread : threads) CHECK(thread.get() == "");
  CHECK(engine.stats().compiled + engine.stats().disk_hits == 2);
}

TEST_CASE_FIXTURE(Cache,
                  "processes start cold together, and some are killed in the middle of a write") {
  CHECK(clfold(sum, environment + trouble("killed")).status == -1);
  CHECK(entries().empty());
  std::vector<std::future<Outcome>> processes;
  processes.reserve(16);
  for (int i = 0; i < 16; ++i) {
    processes.push_back(std::async(std::launch::async, run_program,
                                   Words{built_file("clfold_tests"), "--no-skip", "-tc=worker:*"},
                                   environment + trouble(i % 4 == 0 ? "killed" : "")));
  }
  for (std::size_t i = 0; i < processes.size(); ++i) {
    const Outcome outcome = processes[i].get();
    INFO(outcome.out, outcome.err);
    const bool passed = outcome.status == 0 && outcome.out.find(" 1 passed") != std::string::npos;
    CHECK((passed || (i % 4 == 0 && outcome.status == -1)));
    CHECK(occurrences(outcome.err, "clfold: warning") == 0);
  }
  check_run("disk");

  for (const auto& file : fs::directory_iterator(dir)) {
    fs::last_write_time(file, fs::file_time_type::clock::now() - std::chrono::hours(2));
  }
  CHECK(clfold({"cache", "prune"}, environment).out == "0 removed\n");
  CHECK(std::distance(fs::directory_iterator(dir), {}) == 2);
}

TEST_CASE_FIXTURE(Cache, "the least recently used entries make room") {
  const DiskCache disk(dir, 2500);
  const std::string binary(1000, 'b');
  disk.store({"cc", "first"}, "", binary);
  disk.store({"cc", "second"}, "", binary);
  for (const CacheEntry& entry : entries()) {
    fs::last_write_time(entry.path, fs::file_time_type::clock::now() - std::chrono::minutes(1));
  }
  CHECK(disk.load({"cc", "first"}) == binary);
  disk.store({"cc", "third"}, "", binary);
  CHECK(disk.load({"cc", "first"}).has_value());
  CHECK_FALSE(disk.load({"cc", "second"}).has_value());
  CHECK(disk.load({"cc", "third"}).has_value());
  disk.store({"cc", "too large"}, "", std::string(3000, 'b'));
  CHECK(entries().size() == 2);
}

TEST_CASE_FIXTURE(Cache, "a pipe in an entry's place is a miss") {
  const DiskCache disk(dir, 2500);
  disk.store({"cc", "source"}, "", "binary");
  const fs::path path = entries().at(0).path;
  fs::remove(path);
  REQUIRE(mkfifo(path.c_str(), 0600) == 0);
  CHECK_FALSE(disk.load({"cc", "source"}).has_value());
}

TEST_CASE_FIXTURE(Cache, "a kernel that allows smaller groups than planned is compiled once") {
  SpyDriver spy;
  spy.kernel_group_limit = 64;
  const EngineOptions options{.target = "generic-gpu", .cache = {dir, 1 << 30}};
  for (const std::uint64_t compiled : {2U, 0U}) {
    const Engine engine(options);
    check_random(engine, {.src = {Type::s32, {600, 300}}, .axes = {1}});
    CHECK(engine.stats().compiled == compiled);
  }
}

TEST_CASE("a sink that throws fails no reduction") {
  const auto sink = [](LogLevel, std::string_view) { throw std::runtime_error("no room"); };
  check_random(Engine({.log_level = LogLevel::info, .log_sink = sink}),
               {.src = {Type::s32, {4, 200}}, .axes = {1}});
}

TEST_CASE_FIXTURE(Cache, "seeded damage to an entry is a miss") {
  const DiskCache disk(dir, 1 << 20);
  disk.store({"cc", "source"}, "label", "binary");
  const fs::path path = entries().at(0).path;
  const std::string good = read_text(path);
  std::mt19937 random(5);
  for (int i = 0; i < 500; ++i) {
    std::string bad = good;
    bad.replace(random() % bad.size(), random() % 4, random() % 4,
                static_cast<char>('0' + random() % 16));
    if (bad == good) continue;
    std::ofstream(path, std::ios::binary) << bad;
    CHECK_FALSE(disk.load({"cc", "source"}).has_value());
    // With its checksum made good again, it may load, but must not be read out of bounds.
    bad.resize(bad.size() - digest_length);
    std::ofstream(path, std::ios::binary) << bad << digest(bad);
    CHECK(disk.load({"cc", "source"}).value_or("").size() < good.size());
  }
}

TEST_CASE_FIXTURE(Cache, "the cache command reports, and removes only clfold's entries") {
  const auto command = [&](const char* action, const Words& changes = {}) {
    return clfold({"cache", action}, environment + changes);
  };
  CHECK(occurrences(command("stats", {"CLFOLD_CACHE_MAX_SIZE=1.5 KiB"}).out,
                    "entries  0\nbytes    0\nlimit    1536\n") == 1);
  const DiskCache disk(dir, 1 << 20);
  for (const char* source : {"a", "b", "c"}) disk.store({"cc", source}, "its label", "binary");
  std::ofstream(entries().at(0).path) << "damaged";
  const std::vector<fs::path> others{scratch.write("kernels/notes.txt", "x"),
                                     scratch.write("kernels/mine.clfold-kernel", "x"),
                                     scratch.write("kernels/" + std::string(32, 'a'), "x")};
  CHECK(occurrences(command("list").out, "its label") == 2);
  CHECK(command("verify").out.ends_with("2 intact, 1 damaged\n"));
  CHECK(command("verify").status == 1);
  CHECK(command("prune").out == "1 removed\n");
  CHECK(command("verify").status == 0);
  CHECK(command("prune", {"CLFOLD_CACHE_MAX_SIZE=100"}).out == "1 removed\n");
  CHECK(command("clear").out == "1 removed\n");
  for (const fs::path& other : others) CHECK(fs::exists(other));
  CHECK(command("empty").status == 2);
}

TEST_CASE_FIXTURE(Cache,
                  "an engine counts where kernels came from, and logs to the caller's sink") {
  Words lines;
  const EngineOptions options{
      .cache = {dir, 1 << 30},
      .log_level = LogLevel::info,
      .log_sink = [&](LogLevel, std::string_view line) { lines.emplace_back(line); }};
  const ReductionDesc desc{.src = {Type::s32, {4, 200}}, .axes = {1}};
  check_random(Engine(options), desc);
  const Engine second(options);
  check_random(second, desc);
  check_random(second, desc);
  const EngineStats stats = second.stats();
  CHECK(std::array{stats.compiled, stats.disk_hits, stats.memory_hits} ==
        std::array<std::uint64_t, 3>{0, 1, 1});
  REQUIRE(lines.size() == 3);
  CHECK(lines[0].starts_with("sum of s32 [4, 200]: compiled, "));
  CHECK(lines[1].starts_with("sum of s32 [4, 200]: disk, "));
  CHECK(lines[2].starts_with("sum of s32 [4, 200]: memory, "));
}

TEST_CASE_FIXTURE(Cache, "CLFOLD_DUMP_DIR saves each kernel, compiled or not") {
  check_run("compiled");
  const fs::path dump = scratch.path() / "dump";
  check_run("disk", {"CLFOLD_DUMP_DIR=" + dump.string()});
  Words source = sum;
  source[0] = "source";
  CHECK((read_text(*fs::directory_iterator(dump)) == clfold(source).out));
}

TEST_CASE_FIXTURE(Cache, "a failed build gives the log, the key, and where the source is") {
  const Outcome outcome = clfold(sum, environment + trouble("broken"));
  INFO(outcome.out);
  CHECK(outcome.status == 1);
  CHECK(occurrences(outcome.out, "no_such_name") > 0);
  CHECK(occurrences(outcome.out, "key: alg=sum") == 1);
  const fs::path saved = *fs::directory_iterator(dir);
  CHECK(occurrences(outcome.out, "the source is in " + saved.string()) == 1);
  CHECK(read_text(saved).starts_with("// Generated by clfold"));
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::disk_cache_test
