// Marks where all the loads above should be in flight.
void issue_loads(void) {}
