# Run by clfold_precompile: writes NAME.bundle into NAME.cpp, as a string.
file(READ ${NAME}.bundle hex HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" text "${hex}")
file(WRITE ${NAME}.cpp "#include \"${NAME}.hpp\"
#pragma GCC diagnostic ignored \"-Woverlength-strings\"
clfold::Bundle ${NAME}() {
  static const char bytes[] = \"${text}\";
  return clfold::Bundle(std::as_bytes(std::span(bytes, sizeof bytes - 1)));
}
")
