#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "search/columns.h"

namespace cineloom::search {

// The files of one film's index. Each is a record file: a stamp that says what it was made from,
// then a table's columns as they lie in memory. A damaged file counts as missing.
class IndexStore {
 public:
  // Files are sought in all the folders, and written to the first that takes them.
  explicit IndexStore(std::vector<std::filesystem::path> folders) : folders_(std::move(folders)) {}

  // Reads only the stamp.
  bool Has(const std::string& name, std::string_view stamp) const;

  // A table from each folder whose file's stamp starts with `stamp`.
  template <typename Table>
  std::vector<Table> Read(const std::string& name, std::string_view stamp) const {
    std::vector<Table> tables;
    for (const std::filesystem::path& folder : folders_) {
      const std::vector<std::string> records = ReadRecords(folder / name, stamp);
      Table table;
      Table::VisitColumns(table, [&](auto&... columns) {
        auto record = records.begin();
        if (records.size() == sizeof...(columns) && (SetFromBytes(*record++, columns) && ...))
          tables.push_back(std::move(table));
      });
    }
    return tables;
  }

  // Throws Error(kSystem) if no folder takes it.
  template <typename Table>
  void Write(const std::string& name, std::string_view stamp, const Table& table) const {
    Table::VisitColumns(
        table, [&](const auto&... columns) { WriteRecords(name, stamp, {BytesOf(columns)...}); });
  }

 private:
  static std::vector<std::string> ReadRecords(const std::filesystem::path& path,
                                              std::string_view stamp);
  void WriteRecords(const std::string& name, std::string_view stamp,
                    const std::vector<std::string_view>& columns) const;

  std::vector<std::filesystem::path> folders_;
};

}  // namespace cineloom::search
