// clfold-checker prints the errors in a source. Only worker_calls.cpp runs it, as in:
//   clfold-checker SOURCE TRIPLE LANGUAGE [OPERATOR]
// With an operator's name, it prints only where that operator's signatures would lose values.
// Only this program links libclang, and clfold does without it if it is absent.
#include <clang-c/Index.h>
#include <fmt/format.h>

#include <array>
#include <iostream>

#include "files.hpp"
#include "signatures.hpp"

namespace clfold {
namespace {

/// The line that holds `offset`, and a caret under that byte.
std::string excerpt(std::string_view source, std::size_t offset) {
  offset = std::min(offset, source.size());
  const std::size_t start = source.substr(0, offset).rfind('\n') + 1;
  std::string indent;
  for (const char c : source.substr(start, offset - start)) {
    const bool continues_a_character = (c & 0xc0) == 0x80;
    if (!continues_a_character) indent += c == '\t' ? c : ' ';
  }
  return fmt::format("{}\n{}^\n", source.substr(start, source.find('\n', offset) - start), indent);
}

void report(std::string_view source, CXSourceLocation where, std::string_view message) {
  CXString name{};
  unsigned line = 0;
  unsigned column = 0;
  unsigned offset = 0;
  clang_getPresumedLocation(where, &name, &line, &column);
  clang_getExpansionLocation(where, nullptr, nullptr, nullptr, &offset);
  if (line == 0) return;  // "too many errors"
  std::cout << fmt::format("{}:{}:{}: error: {}\n{}", clang_getCString(name), line, column, message,
                           excerpt(source, offset));
}

/// The process ends soon, so nothing is disposed of.
int check_source(const char* path, const char* triple, const std::string& language,
                 const char* op) {
  const std::string standard = "-cl-std=" + language;
  const std::array options{standard.c_str(), "-w",        "-ferror-limit=8",        "-target",
                           triple,           "-nogpulib", "-I" CLFOLD_CLANG_HEADERS};
  const std::string source = read_text(path);
  CXUnsavedFile file{"source.cl", source.data(), source.size()};
  CXTranslationUnit unit = clang_parseTranslationUnit(clang_createIndex(0, 0), file.Filename,
                                                      options.data(), options.size(), &file, 1, 0);
  if (unit == nullptr) return 1;
  for (unsigned i = 0; i < clang_getNumDiagnostics(unit); ++i) {
    CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
    if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error) continue;
    const std::string_view message = clang_getCString(clang_getDiagnosticSpelling(diagnostic));
    if (message.find("opencl-c-base.h") != std::string::npos) return 1;  // clang lacks its header
    if (op == nullptr) report(source, clang_getDiagnosticLocation(diagnostic), message);
  }
  for (const Loss& loss : op != nullptr ? find_losses(unit, op) : std::vector<Loss>())
    report(source, loss.where, loss.message);
  return std::cout.flush() ? 0 : 1;
}

}  // namespace
}  // namespace clfold

// LLVM is slow to shut down, and there is nothing to save.
int main(int argc, char** argv) {
  std::_Exit(argc == 4 || argc == 5 ? clfold::check_source(argv[1], argv[2], argv[3], argv[4]) : 2);
}
