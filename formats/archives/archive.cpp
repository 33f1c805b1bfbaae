#include "archives/archive.hpp"

#include <algorithm>

#include "values.hpp"

namespace clfold::formats {

std::string shown_name(const std::string& name) {
  const auto is_plain = [](char c) { return c > ' ' && c < 0x7f && c != '"'; };
  if (!name.empty() && std::ranges::all_of(name, is_plain)) return name;
  // Past ASCII there are controls too, which a terminal would obey.
  return json(name).dump(-1, ' ', true, json::error_handler_t::replace);
}

void check_disjoint(std::vector<Extent> extents) {
  std::erase_if(extents, [](const Extent& each) { return each.begin == each.end; });
  std::ranges::stable_sort(extents, {}, &Extent::begin);
  for (std::size_t i = 1; i < extents.size(); ++i) {
    if (extents[i].begin < extents[i - 1].end)
      refuse("the tensors {} and {} overlap", shown_name(extents[i - 1].name),
             shown_name(extents[i].name));
  }
}

Archive read_archive(const std::filesystem::path& path, std::optional<Type> as) {
  return within(path.string(), [&]() -> Archive {
    const MappedFile file(path);
    const std::string_view text = file.text();
    if (text.starts_with("version https://git-lfs"))
      refuse("this is Git LFS's pointer to a file, and not the file; run `git lfs pull`");
    if (text.starts_with("PK\3\4") || text.starts_with("PK\5\6"))
      return {true, read_npz(path, file, as)};
    if (path.string().ends_with(".index.json"))
      refuse("this is the index of a model's files; give the .safetensors files that it names");
    const bool has_json = text.size() > 8 && text[7] == 0 && text[8] == '{';
    if (!text.starts_with("\x93NUMPY") && (has_json || path.extension() == ".safetensors"))
      return {true, read_safetensors(file, as)};
    const NpyHeader header = parse_npy_header(text, text.size(), as);
    return {false, {{.tensor = header.tensor, .open = [=] { return tensor_in(file, 0, header); }}}};
  });
}

}  // namespace clfold::formats
