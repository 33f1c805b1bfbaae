uint item_id(void) { return get_local_id(0); }
