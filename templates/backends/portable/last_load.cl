packet_t load_last_packet(source_t at) { return load_packet(at); }
