// Writes zeros to the padding that no result's run covers. All work-items share the search.
void clear_padding(sink_t sink, const launch_t *launch) {
  const long items = (long)get_global_size(0) * get_global_size(1);
  for (long number = (long)get_global_id(1) * get_global_size(0) + get_global_id(0);
       number < launch->results.numbers; number += items) {
    const places_t places = find_places(&launch->results, number);
    if (places.is_padding) store_zeros(sink, places, launch->results.run);
  }
}
