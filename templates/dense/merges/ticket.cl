// The groups that share a block each take a ticket once they have deposited their states. The last
// of them writes the results, so a call is one launch. The whole group calls.
bool is_last_group(sink_t sink, index_t block, local int *is_last) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 0) *is_last = take_ticket(sink.workspace + block, get_num_groups(1));
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return *is_last;
}
