#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // Only the tests of the disk cache use one, in folders of their own.
  setenv("CLFOLD_CACHE_MAX_SIZE", "0", 1);
  return doctest::Context(argc, argv).run();
}
