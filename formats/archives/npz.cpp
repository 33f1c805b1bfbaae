// A .npz file is a zip archive of .npy files, each stored as it is or deflated.
#include <minizip/unzip.h>

#include <set>

#include "archives/archive.hpp"
#include "refuse.hpp"

namespace clfold::formats {
namespace {

using Zip = std::shared_ptr<void>;

constexpr std::uint64_t most_deflation = 1032;  // the format can do no better

void require(int status) {
  if (status == UNZ_CRCERROR) refuse("it is damaged: its checksum is wrong");
  if (status < 0) refuse("it is damaged: the zip library cannot read it");
}

/// Reads `count` bytes of the open entry, or all that are left.
std::string next_bytes(const Zip& zip, std::size_t count) {
  std::string bytes(count, 0);
  const int got = unzReadCurrentFile(zip.get(), bytes.data(), static_cast<unsigned>(count));
  require(got);
  bytes.resize(static_cast<std::size_t>(got));
  return bytes;
}

MappedFile inflated(const Zip& zip, unz64_file_pos position, std::uint64_t bytes) {
  require(unzGoToFilePos64(zip.get(), &position));
  require(unzOpenCurrentFile(zip.get()));
  MappedFile copy = MappedFile::spooled([&](const MappedFile::Append& append) {
    for (std::string block; !(block = next_bytes(zip, 1 << 20)).empty();)
      append(std::as_bytes(std::span(block)));
  });
  require(unzCloseCurrentFile(zip.get()));
  if (copy.bytes().size() != bytes)
    refuse("it is cut short: it inflates to {} bytes, and not to {}", copy.bytes().size(), bytes);
  return copy;
}

uLong checksum_of(const MappedFile& file, std::span<const std::byte> part) {
  uLong sum = 0;
  file.in_blocks(part, [&](std::span<const std::byte> block) {
    sum = crc32_z(sum, reinterpret_cast<const Bytef*>(block.data()), block.size());
  });
  return sum;
}

/// Reads the archive's current entry, and sets the `extent`.
StoredTensor read_entry(const Zip& zip, const MappedFile& file, const unz_file_info64& info,
                        std::optional<Type> as, Extent& extent) {
  const bool deflated = info.compression_method == Z_DEFLATED;
  if ((info.flag & 1) != 0 || (!deflated && info.compression_method != 0))
    refuse("it is encrypted, or compressed in another way than numpy.savez_compressed's");
  require(unzOpenCurrentFile(zip.get()));
  extent.begin = unzGetCurrentFileZStreamPos64(zip.get());
  const std::size_t size = file.bytes().size();
  if (extent.begin > size || info.compressed_size > size - extent.begin)
    refuse("it is cut short: it has {} bytes from byte {}, but the file has {}",
           info.compressed_size, extent.begin, size);
  extent.end = extent.begin + info.compressed_size;
  const std::uint64_t bytes = info.uncompressed_size;
  if (bytes > info.compressed_size * (deflated ? most_deflation : 1))
    refuse("it claims {} bytes, which its {} in the file cannot hold", bytes, info.compressed_size);

  constexpr std::size_t preamble = 12;
  std::string start = next_bytes(zip, preamble);
  start += next_bytes(zip, std::max(npy_header_bytes(start), preamble) - preamble);
  NpyHeader header;
  try {
    header = parse_npy_header(start, bytes, as);
  } catch (const UnusableTensor& error) {
    return {.name = extent.name, .obstacle = error.what()};
  }
  if (const std::size_t needed = header.bytes + buffer_bytes(header.tensor); bytes > needed)
    refuse("it claims {} bytes, but {} {} takes {}", bytes, to_string(header.tensor.type),
           header.tensor.shape, needed);
  unz64_file_pos position{};
  require(unzGetFilePos64(zip.get(), &position));
  return {.name = extent.name,
          .tensor = header.tensor,
          .open = [=, at = extent.begin, checksum = info.crc] {
            if (deflated) return tensor_in(inflated(zip, position, bytes), 0, header);
            require(checksum_of(file, file.bytes().subspan(at, bytes)) == checksum ? UNZ_OK
                                                                                   : UNZ_CRCERROR);
            return tensor_in(file, at, header);
          }};
}

}  // namespace

std::vector<StoredTensor> read_npz(const std::filesystem::path& path, const MappedFile& file,
                                   std::optional<Type> as) {
  const Zip zip(unzOpen64(path.c_str()), unzClose);
  if (!zip)
    refuse("this zip archive is empty, cut short or damaged: it has no list of entries at its end");
  std::vector<StoredTensor> tensors;
  std::vector<Extent> extents;
  std::set<std::string> names;
  std::string text(UINT16_MAX, 0);
  for (int status = unzGoToFirstFile(zip.get()); status != UNZ_END_OF_LIST_OF_FILE;
       status = unzGoToNextFile(zip.get())) {
    require(status);
    unz_file_info64 info{};
    require(unzGetCurrentFileInfo64(zip.get(), &info, text.data(), text.size(), nullptr, 0, nullptr,
                                    0));
    std::string name = text.substr(0, info.size_filename);
    if (!name.ends_with(".npy") || name.starts_with("__MACOSX/")) continue;
    name.resize(name.size() - 4);
    if (!names.insert(name).second) refuse("it has two tensors named {}", shown_name(name));
    tensors.push_back(within("tensor " + shown_name(name), [&] {
      return read_entry(zip, file, info, as, extents.emplace_back(Extent{.name = name}));
    }));
  }
  if (tensors.empty())
    refuse(
        "this zip archive holds no .npy files; if it is PyTorch's, save the tensors as "
        "safetensors");
  check_disjoint(std::move(extents));
  return tensors;
}

}  // namespace clfold::formats
