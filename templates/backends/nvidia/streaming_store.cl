// Results are the first to leave the cache, which then keeps more of what will be read again.
void store_word(global dst_word_t *at, dst_word_t word) {
  __asm__ volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};" :: "l"(at), "r"(word.x), "r"(word.y), "r"(word.z), "r"(word.w));
}
