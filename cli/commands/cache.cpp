#include <fmt/chrono.h>

#include <iostream>

#include "commands.hpp"

namespace clfold::cli {
namespace {

int show_stats(const CacheFolder& cache) {
  const std::vector<CacheEntry> entries = cache.entries();
  std::uint64_t bytes = 0;
  for (const CacheEntry& entry : entries) bytes += entry.bytes;
  std::cout << fmt::format("folder   {}\nentries  {}\nbytes    {}\nlimit    {}\n",
                           cache.path().string(), entries.size(), bytes, cache.max_bytes());
  return 0;
}

int list_entries(const CacheFolder& cache) {
  for (const CacheEntry& entry : cache.entries()) {
    std::cout << fmt::format("{}  {:>8}  {:%F %T}  {}\n", entry.path.stem().string(), entry.bytes,
                             fmt::localtime(std::chrono::system_clock::to_time_t(entry.last_used)),
                             entry.intact ? entry.label : "damaged");
  }
  return 0;
}

int verify_entries(const CacheFolder& cache) {
  const std::vector<CacheEntry> entries = cache.entries();
  std::size_t damaged = 0;
  for (const CacheEntry& entry : entries) {
    if (entry.intact) continue;
    std::cout << "damaged  " << entry.path.string() << '\n';
    ++damaged;
  }
  std::cout << entries.size() - damaged << " intact, " << damaged << " damaged\n";
  return damaged == 0 ? 0 : 1;
}

}  // namespace

int manage_cache(const Options& options) {
  CacheFolder cache;
  if (options.action == "stats") return show_stats(cache);
  if (options.action == "list") return list_entries(cache);
  if (options.action == "verify") return verify_entries(cache);
  std::cout << (options.action == "clear" ? cache.clear() : cache.prune()) << " removed\n";
  return 0;
}

}  // namespace clfold::cli
