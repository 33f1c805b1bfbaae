// The checker itself: it must accept known answers, and notice wrong ones.
#include "host/reference.hpp"

#include <cmath>

#include "fixture.hpp"

namespace clfold::test::reference_test {
namespace {

TEST_SUITE_BEGIN("reference");

bool accepts(const ReductionDesc& desc, const Values& src, Real result) {
  const Bytes dst = encode({result}, destination(desc).type);
  const Bytes input = encode(src, desc.src.type);
  return checking::find_mismatch(desc, {input, input}, {dst}).empty();
}

TEST_CASE("it accepts each operator's known answer, and no other") {
  const Values answers{3,
                       -24,
                       1,
                       -3,
                       4,
                       1,
                       1,
                       3,
                       4,
                       0,
                       1,
                       26 / 3.0L,
                       2.943920289L,
                       4.127730891L,
                       29,
                       5.385164807L,
                       5.477225575L,
                       29,
                       30,
                       5.385164807L,
                       3,
                       0,
                       0,
                       1,
                       NAN /* the histogram */,
                       29 / 3.0L,
                       45 / 3.0L - 29 * 29 / 9.0L,
                       26 / 3.0L,
                       1};
  for (const Alg alg : folding_algs()) {
    INFO(std::string(to_string(alg)));
    const ReductionDesc desc = with_inputs({.alg = alg, .src = {Type::f32, {3}}, .eps = 1});
    const Real answer = answers.at(static_cast<std::size_t>(alg));
    CHECK(accepts(desc, {-3, 4, 2}, answer));
    CHECK_FALSE(accepts(desc, {-3, 4, 2},
                        checking::is_float(destination(desc).type) ? answer * 1.001L
                        : answer == 0                              ? 1
                                                                   : 0));
  }
  CHECK_FALSE(accepts({.alg = Alg::max, .src = {Type::f32, {2}}}, {0, -0.0L}, -0.0L));
  CHECK_FALSE(accepts({.src = {Type::f32, {2}}}, {1, NAN}, 1));
  CHECK_FALSE(accepts({.src = {Type::f32, {2}}}, {1, 1}, NAN));
  CHECK_FALSE(accepts({.src = {Type::f32, {2}}}, {1, INFINITY}, 1));
}

TEST_CASE("16-bit floats survive a round trip, and round to even") {
  for (const Type type : {Type::f16, Type::bf16}) {
    int changed = 0;
    for (unsigned bits = 0; bits < 65536; ++bits) {
      const Bytes bytes{static_cast<std::byte>(bits & 255), static_cast<std::byte>(bits >> 8)};
      const Real value = checking::load(type, bytes.data());
      changed += std::isnan(value) || encode({value}, type) == bytes ? 0 : 1;
    }
    CHECK(changed == 0);
  }
  CHECK(encode({-1.5}, Type::f16) == Bytes{std::byte{0}, std::byte{0xbe}});
  CHECK(checking::narrow(2049, Type::f16) == 2048);
  CHECK(checking::narrow(2051, Type::f16) == 2052);
  CHECK(checking::narrow(65520, Type::f16) == INFINITY);
  CHECK(checking::narrow(257, Type::bf16) == 256);
  CHECK(checking::narrow(-200, Type::s8) == -128);
}

TEST_CASE("a write between a destination's elements is noticed") {
  const checking::GuardedDestination dst(native(), {Type::u8, {2}, {2}});
  const char byte = 0;
  clEnqueueWriteBuffer(native().queue(), dst.memory().buffer(), CL_TRUE,
                       dst.memory().byte_offset() + 1, 1, &byte, 0, nullptr, nullptr);
  CHECK_THROWS_AS(static_cast<void>(dst.read(native().queue())), std::runtime_error);
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::reference_test
