#include "search/index_store.h"

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/record_file.h"

namespace cineloom::search {

namespace fs = std::filesystem;

bool IndexStore::Has(const std::string& name, std::string_view stamp) const {
  return std::ranges::any_of(folders_, [&](const fs::path& folder) {
    try {
      return RecordReader(folder / name).Next() == stamp;
    } catch (const Error&) {
      return false;
    }
  });
}

std::vector<std::string> IndexStore::ReadRecords(const fs::path& path, std::string_view stamp) {
  std::vector<std::string> records;
  try {
    RecordReader reader(path);
    if (!reader.Next().value_or("").starts_with(stamp)) return {};
    while (std::optional<std::string> record = reader.Next()) {
      record->pop_back();
      records.push_back(std::move(*record));
    }
  } catch (const Error&) {
    return {};
  }
  return records;
}

void IndexStore::WriteRecords(const std::string& name, std::string_view stamp,
                              const std::vector<std::string_view>& columns) const {
  for (const fs::path& folder : folders_) {
    try {
      MakeFolders(folder);
      RecordWriter writer(folder / name);
      writer.Add(stamp);
      // A column may be empty, and a record may not.
      for (const std::string_view column : columns) writer.Add(std::string(column) + '\n');
      writer.Publish();
      return;
    } catch (const Error&) {
      if (&folder == &folders_.back()) throw;
    }
  }
}

}  // namespace cineloom::search
