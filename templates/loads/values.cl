typedef const global src_t *source_t;
item_t load_item(source_t at) { return decode(*at); }
