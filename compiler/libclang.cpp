// libclang is loaded by name, and its C interface never changes, so the little of it that is used
// is declared here. clfold thus builds and starts with no LLVM, and uses any that turns up.
#include "libclang.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace clfold {
namespace {

struct Text {
  const void* data;
  unsigned flags;
};

struct Location {
  std::array<const void*, 2> data;
  unsigned number;
};

struct UnsavedFile {
  const char* name;
  const char* contents;
  unsigned long length;
};

constexpr int error_severity = 3;

struct Libclang {
  void* library = nullptr;
  int version = 0;

  template <class Result, class... Args>
  Result call(const char* name, Args... args) const {
    return reinterpret_cast<Result (*)(Args...)>(dlsym(library, name))(args...);
  }

  [[nodiscard]] std::string str(Text text) const {
    return call<const char*>("clang_getCString", text);
  }
};

Libclang open_newest() {
  for (int version = 39; version >= 14; --version) {
    for (const std::string& name :
         {fmt::format("libclang-{}.so.1", version), fmt::format("libclang.so.{}", version)}) {
      if (void* library = dlopen(name.c_str(), RTLD_LAZY)) return {library, version};
    }
  }
  return {};
}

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

}  // namespace

std::optional<std::string> diagnose(const std::string& text, const std::string& triple,
                                    const std::string& language) {
  const Libclang clang = open_newest();
  if (clang.library == nullptr) return {};
  // Debian's libclang does not find its own headers.
  const std::string headers = fmt::format("-I/usr/lib/clang/{}/include", clang.version);
  const std::string standard = "-cl-std=" + language;
  const std::array options{standard.c_str(), "-w",        "-ferror-limit=8", "-target",
                           triple.c_str(),   "-nogpulib", headers.c_str()};
  const std::string source = std::string(intel_declarations) + text;
  UnsavedFile file{"source.cl", source.data(), source.size()};
  void* unit =
      clang.call<void*>("clang_parseTranslationUnit", clang.call<void*>("clang_createIndex", 0, 0),
                        file.name, options.data(), int{options.size()}, &file, 1U, 0U);
  if (unit == nullptr) return {};

  std::string errors;
  for (unsigned i = 0; i < clang.call<unsigned>("clang_getNumDiagnostics", unit); ++i) {
    void* diagnostic = clang.call<void*>("clang_getDiagnostic", unit, i);
    if (clang.call<int>("clang_getDiagnosticSeverity", diagnostic) < error_severity) continue;
    const std::string message =
        clang.str(clang.call<Text>("clang_getDiagnosticSpelling", diagnostic));
    if (message.find("opencl-c-base.h") != std::string::npos) return {};  // clang's own header
    const auto where = clang.call<Location>("clang_getDiagnosticLocation", diagnostic);
    Text name{};
    unsigned line = 0;
    unsigned column = 0;
    unsigned offset = 0;
    clang.call<void>("clang_getPresumedLocation", where, &name, &line, &column);
    clang.call<void>("clang_getExpansionLocation", where, nullptr, nullptr, nullptr, &offset);
    if (line == 0) continue;  // "too many errors"
    errors += fmt::format("{}:{}:{}: error: {}\n{}", clang.str(name), line, column, message,
                          excerpt(source, offset));
  }
  return errors;
}

}  // namespace clfold
