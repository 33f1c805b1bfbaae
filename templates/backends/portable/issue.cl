// Marks where all the loads above should be in flight.
void issue_loads(void) {}

// Marks where a sub-group's lanes should run together again.
void rejoin_lanes(void) {}
