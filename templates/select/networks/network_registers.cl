// A work-item sorts all of an output's entries in its registers.

void order(entry_t e[NETWORK_SIZE], int i, int j) {
  const entry_t a = e[i], b = e[j];
  e[i] = entry_min(a, b);
  e[j] = entry_max(a, b);
}

// It uses conditionals, because a variable index would move the entries out of registers.
entry_t sorted_at(const entry_t *sorted, const launch_t *launch, index_t rank) {
  entry_t found = last_entry();
#pragma unroll
  for (int i = NETWORK_SIZE - 1; i >= 0; --i)
    found = entry_of(i == rank ? entry_code(sorted[i]) : entry_code(found),
                     i == rank ? entry_tag(sorted[i]) : entry_tag(found));
  return found;
}
