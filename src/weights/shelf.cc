#include "weights/shelf.h"

#include <fmt/format.h>

#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "net/sha256.h"
#include "weights/cache.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

struct FoundFile {
  fs::path path;
  std::string sha256;
};

std::vector<fs::path> PlacesOf(const WeightFile& file, const std::vector<fs::path>& folders) {
  std::vector<fs::path> places;
  for (const fs::path& folder : folders) {
    places.push_back(folder / file.name);
    if (!file.repo.empty()) places.push_back(folder / file.repo / file.hub_path);
  }
  return places;
}

// Cloning a repository without Git LFS leaves these in place of the weights.
bool IsLfsPointer(const InputFile& file) {
  constexpr std::string_view kStart = "version https://git-lfs";
  return file.Read(0, kStart.size()) == kStart;
}

// Throws Error(kBadInput) if the file cannot be used.
FoundFile Examine(const fs::path& path, const std::string& required_sha256) {
  const auto fault = [&](std::string_view text) {
    return Error(ErrorKind::kBadInput, fmt::format("{} {}", Printable(path), text));
  };
  const InputFile file(path);
  if (file.size() == 0) throw fault("is empty");
  if (IsLfsPointer(file)) throw fault("is only a Git LFS pointer");
  FoundFile found{fs::absolute(path), DigestOf(path)};
  if (!required_sha256.empty() && found.sha256 != required_sha256) {
    throw fault("does not match its checksum");
  }
  return found;
}

std::optional<FoundFile> FirstUsable(const std::vector<fs::path>& places,
                                     const std::string& required_sha256,
                                     std::vector<std::string>& faults) {
  for (const fs::path& path : places) {
    try {
      if (FileExists(path)) return Examine(path, required_sha256);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kBadInput) throw;
      faults.emplace_back(error.what());
    }
  }
  return std::nullopt;
}

}  // namespace

Shelf::Shelf(std::vector<fs::path> folders)
    : folders_(std::move(folders)), is_cache_(folders_.empty()) {
  if (is_cache_ && !ModelCache().empty()) folders_.push_back(ModelCache());
}

void Shelf::CheckFolders() const {
  for (const fs::path& folder : folders_) {
    if (is_cache_ || IsFolder(folder)) continue;
    throw Error(ErrorKind::kUsage,
                fmt::format("there is no folder of models {}; check --models and CINELOOM_MODELS",
                            Printable(folder)));
  }
}

Finding Shelf::Find(const KnownModel& known) const {
  // What the hub gave to the cache must still be the hub's.
  const bool any_copy = known.own_copies && !(is_cache_ && known.OnHub());
  Finding finding;
  std::vector<FoundFile> files;
  bool verified = true;
  for (const WeightFile& file : known.files) {
    const std::optional<FoundFile> found =
        FirstUsable(PlacesOf(file, folders_), any_copy ? "" : file.sha256, finding.faults);
    if (!found) {
      if (!files.empty() && finding.faults.empty()) {
        finding.faults.push_back(
            fmt::format("{} lacks its companion {}", Printable(files.front().path), file.name));
      }
      return finding;
    }
    verified = verified && found->sha256 == file.sha256;
    files.push_back(*found);
  }
  finding.verified = verified;
  Model& model = finding.model.emplace(known.model);
  model.set_path(files.front().path.native());
  model.set_digest(files.front().sha256);
  if (files.size() > 1) {
    model.set_companion_path(files.back().path.native());
    model.set_digest(Sha256OfBytes(files.front().sha256 + files.back().sha256));
  }
  return finding;
}

fs::path Shelf::Destination() const { return folders_.empty() ? fs::path() : folders_.front(); }

}  // namespace cineloom
