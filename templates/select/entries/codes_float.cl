// An element's code is an unsigned integer that sorts as the element does, with the wanted end
// first. NaN is the largest float, and the two zeros are equal.

#define SIGN_BIT ((code_t)1 << (CODE_WIDTH - 1))

code_t code_of(element_t x) {
  const code_t bits = as_code(x), negative = 0 - (bits >> (CODE_WIDTH - 1));
  const code_t ordered = (bits ^ (negative | SIGN_BIT)) - negative;
  const code_t code = x != x ? LAST_CODE : ordered >> (CODE_WIDTH - CODE_BITS);
  return LARGEST_FIRST ? code ^ LAST_CODE : code;
}

element_t element_of(code_t code) {
  const code_t ordered = (LARGEST_FIRST ? code ^ LAST_CODE : code) << (CODE_WIDTH - CODE_BITS);
  const code_t negative = (ordered >> (CODE_WIDTH - 1)) - 1;
  return as_element((ordered + negative) ^ (negative | SIGN_BIT));
}

bool is_nan_code(code_t code) { return code == LAST_CODE; }

// Comparing with this element is quicker than finding a code. A code beyond an infinity's gives NaN.
element_t bound_of(code_t code) { return element_of(clamp(code, (code_t)1, (code_t)(LAST_CODE - 1))); }
