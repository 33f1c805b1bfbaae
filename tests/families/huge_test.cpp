// Problems of gigabytes, for `scripts/test --full`.
#include "fixture.hpp"

namespace clfold::test::huge_test {
namespace {

TEST_SUITE_BEGIN("huge");

void check_huge(const ReductionDesc& desc, const checking::DeviceBuffer& src,
                const Values& expected, const Pins& pins = {}) {
  for (const Engine& engine : engines()) {
    const Reduction reduction = engine.create(desc, pins);
    INFO(context(reduction));
    const checking::GuardedDestination dst(engine, reduction.dst());
    reduction.enqueue(engine.own_stream(), src.memory, dst.memory());
    CHECK(decode(dst.read(engine.own_stream()), reduction.dst()) == expected);
    CHECK(reduction.plan().workspace_bytes <= 16 << 20);
  }
}

TEST_CASE("a long f32 sum does not stall") {
  const checking::DeviceBuffer ones = checking::upload(
      native(), std::as_bytes(std::span<const float>(std::vector(1000000000, 1.0F))));
  check_huge({.src = {Type::f32, {1000000000}}}, ones, {1e9});
  check_huge({.src = {Type::f32, {250000000, 4}}, .axes = {0}}, ones, Values(4, 2.5e8));
}

TEST_CASE("offsets, counts and indices go beyond 32 bits") {
  constexpr std::int64_t count = (std::int64_t{1} << 32) + 5;
  Bytes bytes(count + 1, std::byte{1});
  bytes.back() = std::byte{2};
  const checking::DeviceBuffer src = checking::upload(native(), bytes);
  check_huge({.src = {Type::u8, {count}}}, src, {4294967301});
  check_huge({.alg = Alg::argmax, .src = {Type::u8, {count + 1}}}, src, {count});
  check_huge({.src = {Type::u8, {(count + 1) / 2, 2}}, .axes = {0}}, src, {2147483651, 2147483652});
  check_huge({.src = {Type::u8, {2, 3}, {count - 2, 1}}, .axes = {1}}, src, {3, 4});

  constexpr std::int64_t largest_for_32_bits = 3 << 29;
  for (const std::int64_t edge : {largest_for_32_bits, largest_for_32_bits + 1}) {
    check_huge({.src = {Type::u8, {edge}}}, src, {static_cast<Real>(edge)});
  }
}

TEST_CASE("selections count beyond 32 bits") {
  constexpr std::int64_t count = (std::int64_t{1} << 32) + 6;
  Bytes bytes(count, std::byte{1});
  std::fill(bytes.begin() + count / 2, bytes.end(), std::byte{2});
  bytes.back() = std::byte{3};
  const checking::DeviceBuffer src = checking::upload(native(), bytes);
  const auto selected = [&](const ReductionDesc& desc) {
    const Reduction reduction = native().create(desc);
    const checking::GuardedDestination dst(native(), reduction.dst());
    reduction.enqueue(native().own_stream(), src.memory, dst.memory());
    return decode(dst.read(native().own_stream()), reduction.dst());
  };
  CHECK(selected({.alg = Alg::median, .src = {Type::u8, {count}}}) == Values{1.5});
  CHECK(selected({.alg = Alg::argtopk, .src = {Type::u8, {count}}, .k = 2}) ==
        Values{count - 1, count >> 1});
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::huge_test
