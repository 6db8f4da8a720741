#include "weights/cache.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include "base/environment.h"
#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "net/sha256.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

constexpr size_t kDigestDigits = 64;

// One for each file, so that jobs never edit the same one.
fs::path NotePath(const fs::path& file) {
  return ModelCache() / ".digests" / HashBytes(fs::absolute(file).native());
}

// Empty if the file gets no note. A small one is hashed as fast as a note is read.
std::string StampOf(const fs::path& file) {
  constexpr int64_t kLeastBytes = 4 << 20;
  struct stat status{};
  if (ModelCache().empty() || stat(file.c_str(), &status) != 0 || status.st_size < kLeastBytes) {
    return {};
  }
  return fmt::format("{} {}.{} {}.{} ", status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

// Empty if there is none that can be read.
std::string ReadNote(const fs::path& file) {
  try {
    return ReadFile(NotePath(file), 1024);
  } catch (const Error&) {
    return {};
  }
}

void WriteNote(const fs::path& file, const std::string& stamp, const std::string& sha256) {
  if (stamp.empty()) return;
  try {
    MakeFolders(NotePath(file).parent_path());
    PublishFile(NotePath(file), stamp + sha256);
  } catch (const Error&) {
    return;  // A home that cannot be written costs only time.
  }
}

}  // namespace

fs::path ModelCache() {
  const auto folder = [](const char* name) { return fs::path(EnvironmentVariable(name)); };
  if (const fs::path own = folder("CINELOOM_HOME"); !own.empty()) return own / "models";
  if (const fs::path all = folder("XDG_CACHE_HOME"); !all.empty()) return all / "cineloom/models";
  if (const fs::path home = folder("HOME"); !home.empty()) return home / ".cache/cineloom/models";
  return {};
}

std::string DigestOf(const fs::path& file) {
  const std::string stamp = StampOf(file);
  const std::string note = stamp.empty() ? "" : ReadNote(file);
  if (note.starts_with(stamp) && note.size() == stamp.size() + kDigestDigits) {
    return note.substr(stamp.size());
  }
  std::string sha256 = Sha256OfFile(file);
  WriteNote(file, stamp, sha256);
  return sha256;
}

void NoteDigest(const fs::path& file, const std::string& sha256) {
  WriteNote(file, StampOf(file), sha256);
}

}  // namespace cineloom
