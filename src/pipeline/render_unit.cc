#include "pipeline/render_unit.h"

#include <fmt/format.h>

#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "memory/archive_corpus.h"
#include "render/video.h"

namespace cineloom {
namespace {

[[noreturn]] void FailSource(const std::string& cause) { throw Error(ErrorKind::kBadInput, cause); }

Memory ReadSource(const std::filesystem::path& archive, const std::string& fingerprint) {
  Memory memory = ArchiveReader(archive).ReadAllBut({Memory::kCuesFieldNumber});
  CheckMemory(memory, archive);
  const std::filesystem::path film = memory.film().path();
  if (memory.film().fingerprint() != fingerprint) {
    FailSource(Printable(archive) +
               " is now of another film than the edit was planned on; use --replan");
  }
  if (!FileExists(film)) {
    FailSource(fmt::format(
        "cannot find {}; if it has moved, analyse it in its new place, which decodes nothing again",
        Printable(film)));
  }
  if (FingerprintFile(film) != fingerprint)
    FailSource(Printable(film) + " has changed since it was analysed; analyse it again");
  return memory;
}

}  // namespace

EditVersion RenderEdit(const EditFolder& folder, EditVersion version,
                       const std::filesystem::path& archives, bool preview,
                       const Checkpoint& checkpoint) {
  const Timeline& timeline = version.plan.timeline;
  Sources sources;
  const auto read = [&](const std::string& film) {
    if (film.empty() || sources.contains(film)) return;
    sources[film] = ReadSource(ArchivePath(archives, film), timeline.fingerprints.at(film));
  };
  for (const Clip& clip : timeline.clips) read(clip.film);
  read(timeline.dressing.cover.film);

  const Rendered rendered = RenderVideo(timeline, sources, preview, folder.video(), checkpoint);
  PublishFile(folder.captions(), rendered.srt);
  PublishFile(folder.cover(), rendered.cover_jpeg);
  std::vector<std::string>& warnings = version.plan.warnings;
  warnings.insert(warnings.end(), rendered.warnings.begin(), rendered.warnings.end());
  if (preview) warnings.emplace_back("the video is a draft; run without --preview to finish it");
  folder.WriteResult(version, /*rendered=*/true, preview);
  return version;
}

}  // namespace cineloom
