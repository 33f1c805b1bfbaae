// An element's code is an unsigned integer that sorts as the element does, with the wanted end
// first.

code_t code_of(element_t x) {
  const code_t code = (code_t)x - (code_t)LOWEST_ELEMENT;
  return LARGEST_FIRST ? code ^ LAST_CODE : code;
}

element_t element_of(code_t code) {
  return (LARGEST_FIRST ? code ^ LAST_CODE : code) + (code_t)LOWEST_ELEMENT;
}

bool is_nan_code(code_t code) { return false; }

element_t bound_of(code_t code) { return element_of(code); }
