#include "pipeline/render_unit.h"

#include <fmt/format.h>

#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "memory/archive_corpus.h"
#include "pipeline/film_stamps.h"
#include "render/video.h"

namespace cineloom {
namespace {

[[noreturn]] void FailSource(const std::string& cause) { throw Error(ErrorKind::kBadInput, cause); }

Memory ReadSource(const std::filesystem::path& archive, const std::string& fingerprint,
                  const FilmFolders& films) {
  Memory memory =
      ArchiveReader(archive, ArchiveReader::Check::kFirst).ReadAllBut({Memory::kCuesFieldNumber});
  CheckMemory(memory, archive);
  if (memory.film().fingerprint() != fingerprint) {
    FailSource(Printable(archive) +
               " is now of another film than the edit was planned on; use --replan");
  }
  const FilmPlace place = LocateFilm(memory.film(), archive, films);
  if (!place.Found()) FailSource(WhyNotFound(place, films));
  memory.mutable_film()->set_path(place.path);
  return memory;
}

// Music moves with a project as its films do.
void LocateMusic(Music& music, const std::filesystem::path& archives, const FilmFolders& films) {
  if (music.fingerprint.empty() || FileExists(music.file)) return;
  Film sought;
  sought.set_path(music.file);
  sought.set_fingerprint(music.fingerprint);
  music.file =
      LocateFilm(sought, ArchivePath(archives, "music"), films, /*trusts_stamp=*/false).path;
}

void RequireSameSources(const Sources& sources) {
  for (const auto& [id, memory] : sources)
    RequireSameFilm(memory.film().path(), memory.film().fingerprint(), "rendered");
}

// A video of a film that changed under it may show anything, so it is not kept.
Rendered RenderUnchanged(const Timeline& timeline, const Sources& sources, bool preview,
                         const EditFolder& folder, const Checkpoint& checkpoint) {
  try {
    Rendered rendered = RenderVideo(timeline, sources, preview, folder.video(), checkpoint);
    RequireSameSources(sources);
    return rendered;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kBadInput) throw;
    folder.RemoveVideo();
    RequireSameSources(sources);
    throw;
  }
}

}  // namespace

EditVersion RenderEdit(const EditFolder& folder, EditVersion version,
                       const std::filesystem::path& archives, const FilmFolders& films,
                       bool preview, const Checkpoint& checkpoint) {
  Timeline timeline = version.plan.timeline;
  if (timeline.dressing.music) LocateMusic(*timeline.dressing.music, archives, films);
  Sources sources;
  const auto read = [&](const std::string& film) {
    if (film.empty() || sources.contains(film)) return;
    sources[film] = ReadSource(ArchivePath(archives, film), timeline.fingerprints.at(film), films);
  };
  for (const Clip& clip : timeline.clips) read(clip.film);
  read(timeline.dressing.cover.film);

  const Rendered rendered = RenderUnchanged(timeline, sources, preview, folder, checkpoint);
  PublishFile(folder.captions(), rendered.srt);
  PublishFile(folder.cover(), rendered.cover_jpeg);
  std::vector<std::string>& warnings = version.plan.warnings;
  warnings.insert(warnings.end(), rendered.warnings.begin(), rendered.warnings.end());
  if (preview) warnings.emplace_back("the video is a draft; run without --preview to finish it");
  folder.WriteResult(version, /*rendered=*/true, preview);
  return version;
}

}  // namespace cineloom
