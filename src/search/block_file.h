#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "search/columns.h"
#include "search/terms.h"

// A file of numbered blocks, any of which can be read and checked without the others. It is named
// by a hash of its content.

namespace cineloom::search {

struct BlockFileName {
  Key hash = 0;
  // 0 for no file.
  int64_t bytes = 0;

  std::filesystem::path In(const std::filesystem::path& folder) const;
  bool operator==(const BlockFileName&) const = default;
};

struct BlockEnd {
  int64_t offset = 0;
  Key hash = 0;
};

class BlockWriter {
 public:
  template <typename Table>
  void Add(const Table& table) {
    AddBytes(Pack(table));
  }

  BlockFileName Publish(const std::filesystem::path& folder) &&;

 private:
  void AddBytes(std::string_view block);

  std::string bytes_;
  std::vector<BlockEnd> ends_;
};

// A part of the corpus index cannot be read. The archives can always stand in for it.
class UnusableIndex : public Error {
 public:
  explicit UnusableIndex(const std::string& message) : Error(ErrorKind::kSystem, message) {}
};

// For any number of threads. Every failure throws UnusableIndex. A file that proves to be damaged
// is removed, so that the next job sees at a glance what it must make again.
class BlockReader {
 public:
  BlockReader(const std::filesystem::path& folder, const BlockFileName& name);

  size_t size() const { return ends_.size(); }

  template <typename Table>
  Table Read(size_t block) const {
    std::optional<Table> table = Unpack<Table>(ReadBytes(block));
    if (!table) Discard();
    return *std::move(table);
  }

  void Verify() const;

 private:
  std::string ReadBytes(size_t block) const;
  std::string ReadRange(int64_t offset, int64_t count) const;
  [[noreturn]] void Discard() const;

  std::filesystem::path path_;
  std::unique_ptr<InputFile> file_;
  std::vector<BlockEnd> ends_;
};

}  // namespace cineloom::search
