typedef const global src_t *source_t;
item_t load_item(source_t at) { return decode(*at); }
void load_vector(source_t at, item_t x[VECT_SIZE]) { decode_packet(load_packet(at), x); }
