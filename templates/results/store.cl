void store_run(global dst_t *at, dst_t x, index_t run) { *at = x; }
