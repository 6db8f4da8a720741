#include "search/block_file.h"

#include <fmt/format.h>

// The blocks are followed by a BlockEnd for each, and then by their number in 8 bytes.

namespace cineloom::search {

namespace fs = std::filesystem;

fs::path BlockFileName::In(const fs::path& folder) const {
  return folder / fmt::format("{:016x}.blocks", hash);
}

void BlockWriter::AddBytes(std::string_view block) {
  bytes_ += block;
  ends_.push_back({std::ssize(bytes_), KeyOf(block)});
}

BlockFileName BlockWriter::Publish(const fs::path& folder) && {
  bytes_.append(BytesOf(ends_)).append(BytesOf(int64_t{std::ssize(ends_)}));
  const BlockFileName name{KeyOf(BytesOf(ends_)), std::ssize(bytes_)};
  MakeFolders(folder);
  PublishFile(name.In(folder), bytes_);
  return name;
}

BlockReader::BlockReader(const fs::path& folder, const BlockFileName& name)
    : path_(name.In(folder)) {
  try {
    file_ = std::make_unique<InputFile>(path_);
  } catch (const Error& error) {
    throw UnusableIndex(error.what());
  }
  constexpr int64_t kEndBytes = sizeof(BlockEnd);
  int64_t count = 0;
  const int64_t tail = name.bytes - int64_t{sizeof count};
  if (file_->size() != name.bytes || !SetFromBytes(ReadRange(tail, sizeof count), count) ||
      count < 0 || count > tail / kEndBytes) {
    Discard();
  }
  const std::string ends = ReadRange(tail - count * kEndBytes, count * kEndBytes);
  if (KeyOf(ends) != name.hash || !SetFromBytes(ends, ends_)) Discard();
}

std::string BlockReader::ReadRange(int64_t offset, int64_t count) const {
  try {
    return file_->Read(offset, count);
  } catch (const Error& error) {
    throw UnusableIndex(error.what());
  }
}

std::string BlockReader::ReadBytes(size_t block) const {
  if (block >= ends_.size()) Discard();
  const int64_t begin = block == 0 ? 0 : ends_[block - 1].offset;
  std::string bytes = ReadRange(begin, ends_[block].offset - begin);
  if (KeyOf(bytes) != ends_[block].hash) Discard();
  return bytes;
}

void BlockReader::Verify() const {
  for (size_t block = 0; block < ends_.size(); ++block) ReadBytes(block);
}

void BlockReader::Discard() const {
  std::error_code ignored;
  fs::remove(path_, ignored);
  throw UnusableIndex(Printable(path_) + " is damaged");
}

}  // namespace cineloom::search
