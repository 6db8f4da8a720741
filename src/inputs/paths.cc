#include "inputs/paths.h"

#include <algorithm>
#include <cstdlib>
#include <string>

#include "text/scan.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

fs::path Join(const fs::path& file, std::string_view written) {
  fs::path base = fs::absolute(file).parent_path();
  const char* home = secure_getenv("HOME");
  if (home != nullptr && (written == "~" || written.starts_with("~/"))) {
    base = home;
    written.remove_prefix(1);
    TakeAnyOf(written, "/");
  }
  // ".." stays: after a symbolic link, only the file system knows where it leads.
  fs::path path;
  for (const fs::path& part : base / written) {
    if (!part.empty() && part != ".") path /= part;
  }
  return path;
}

}  // namespace

fs::path ResolveWrittenPath(const fs::path& file, std::string_view written) {
  std::string slashed(written);
  std::ranges::replace(slashed, '\\', '/');
  std::error_code ignored;
  const bool literal = slashed == written || fs::exists(Join(file, written), ignored);
  return Join(file, literal ? written : slashed);
}

}  // namespace cineloom
