#include "pipeline/sample_units.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "agents/editor_settings.h"
#include "agents/editor_wishes.h"
#include "archive/archive.h"
#include "base/cpu_time.h"
#include "base/error.h"
#include "base/files.h"
#include "inputs/sidecars.h"
#include "media/film_header.h"
#include "media/probe.h"
#include "memory/events.h"
#include "memory/extractive.h"
#include "memory/link_shots.h"
#include "memory/link_text.h"
#include "perceive/listen.h"
#include "perceive/ranges.h"
#include "pipeline/archive_size.h"
#include "pipeline/asked_tracks.h"
#include "pipeline/film_stamps.h"
#include "pipeline/film_units.h"
#include "pipeline/output_folder.h"
#include "pipeline/provenance.h"
#include "pipeline/senses.h"
#include "pipeline/unit_files.h"
#include "render/video.h"
#include "report/film_page.h"
#include "search/index.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

constexpr size_t kWatchedRanges = 4;
constexpr double kWatchedSeconds = 60;
constexpr size_t kHeardRanges = 2;
constexpr double kRenderedSeconds = 8;

// A unit computes on its own thread alone, and this does not grow with the node's other work.
template <typename Work>
double CoreSecondsOf(const Work& work) {
  const double start = CpuTimeOfThread().seconds;
  work();
  return CpuTimeOfThread().seconds - start;
}

// Of a file, or of all in a folder; 0 if it is not there.
double BytesIn(const fs::path& path) {
  if (!IsFolder(path)) return FileExists(path) ? static_cast<double>(fs::file_size(path)) : 0;
  double bytes = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path))
    bytes += entry.is_regular_file() ? static_cast<double>(entry.file_size()) : 0;
  return bytes;
}

std::vector<Range> SpreadOver(std::vector<Range> ranges, size_t most) {
  if (ranges.size() <= most) return ranges;
  std::vector<Range> chosen(most);
  for (size_t i = 0; i < most; ++i) chosen[i] = ranges[ranges.size() * (2 * i + 1) / (2 * most)];
  return chosen;
}

class SampleFolder {
 public:
  SampleFolder() {
    std::error_code error;
    std::string name = fs::temp_directory_path(error) / "cineloom-sample-XXXXXX";
    if (error || mkdtemp(name.data()) == nullptr) {
      throw Error(ErrorKind::kSystem,
                  fmt::format("cannot make a temporary folder: {}; set TMPDIR to another place",
                              error ? error.message() : SystemErrorText(errno)));
    }
    path_ = name;
  }
  SampleFolder(const SampleFolder&) = delete;
  SampleFolder& operator=(const SampleFolder&) = delete;
  ~SampleFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

class FilmSample {
 public:
  FilmSample(FilmUnit unit, const Checkpoint& checkpoint)
      : unit_(std::move(unit)), checkpoint_([&checkpoint](double) { checkpoint(0); }) {
    unit_.set_archives(folder_.path());
    Count(CoreSecondsOf([&] {
      unit_.set_fingerprint(RecogniseFilm(unit_.film().path()).fingerprint);
      memory_ = ProbeFilm(unit_.film().path(), AskedOf(unit_, memory_), checkpoint_);
    }));
    memory_.mutable_film()->set_fingerprint(unit_.fingerprint());
    auto& senses = *unit_.mutable_senses();
    if (HasWrittenDialogue(unit_, {}, memory_))
      senses.erase(std::ranges::remove(senses, kTranscriptSense).begin(), senses.end());
    pays_for_speech_ = Runs(kSpeechSense) || Runs(kAmbienceSense);
    if (!Runs(kSpeechSense) && (Hears() || Runs(kLipsSense))) unit_.add_senses(kSpeechSense);
    UnitFiles(unit_).StartWith(memory_);
    result_.set_film_seconds(SecondsOf(memory_.film(), memory_.film().duration_ticks()));
  }

  Sampled Analyse() {
    if (Runs(kSpeechSense) || Runs(kAmbienceSense)) Listen();
    if (Hears()) Hear();
    if (Runs(kShotsSense)) Watch();
    return result_;
  }

  Sampled Render(const EditUnit& edit) {
    const std::vector<Range> all = SplitIntoRanges(memory_);
    Range range = all[(all.size() - 1) / 2];
    range.set_end_ticks(
        std::min(range.start_ticks() + TicksIn(kRenderedSeconds), memory_.film().duration_ticks()));
    RunWatch(For(range), checkpoint_);
    Join({range});
    EditorWishes wishes;
    ApplySettings({edit.editor().begin(), edit.editor().end()}, wishes);
    Timeline timeline;
    timeline.dressing.output = wishes.dressing.output;
    Clip& clip = timeline.clips.emplace_back();
    clip.start = {memory_.frame_ticks(0), TickOf(memory_.film())};
    clip.end = {range.end_ticks(), TickOf(memory_.film())};
    const Sources sources{{clip.film, memory_}};
    const fs::path video = folder_.path() / "video.mp4";
    Sampled sampled;
    const double seconds = timeline.Seconds();
    sampled.set_core_seconds(
        CoreSecondsOf([&] { RenderVideo(timeline, sources, edit.preview(), video, checkpoint_); }) /
        seconds);
    sampled.set_bytes(BytesIn(video) / seconds);
    sampled.set_timed_seconds(seconds);
    return sampled;
  }

 private:
  bool Runs(std::string_view sense) const { return std::ranges::count(unit_.senses(), sense) > 0; }
  bool Hears() const { return Runs(kVoicesSense) || Runs(kTranscriptSense); }

  int64_t TicksIn(double seconds) const {
    return std::llround(seconds * static_cast<double>(memory_.film().ticks_per_second()));
  }

  FilmUnit For(const Range& range) const {
    FilmUnit unit = unit_;
    *unit.mutable_range() = range;
    return unit;
  }

  void Count(double core_seconds, double bytes = 0) {
    result_.set_core_seconds(result_.core_seconds() + core_seconds);
    result_.set_bytes(result_.bytes() + bytes);
  }

  // The whole sound, since only that shows how much speech there is.
  void Listen() {
    const UnitFiles files(unit_);
    const double taken = CoreSecondsOf([&] { RunListen(unit_, checkpoint_); });
    if (pays_for_speech_) Count(taken, BytesIn(files.Speech()) + BytesIn(files.Ambience()));
  }

  void Hear() {
    const UnitFiles files(unit_);
    double share = 0;
    double taken = 0;
    double bytes = 0;
    for (const Range& range :
         SpreadOver(SplitSpeech(memory_.film(), ReadObserved(files.Speech())), kHeardRanges)) {
      taken += CoreSecondsOf([&] { RunListen(For(range), checkpoint_); });
      bytes += BytesIn(files.Heard(range));
      share += range.share();
    }
    if (share > 0) Count(taken / share, bytes / share);
  }

  void Watch() {
    std::vector<Range> ranges = SpreadOver(SplitIntoRanges(memory_), kWatchedRanges);
    Range first_picture = ranges.front();
    first_picture.set_end_ticks(first_picture.start_ticks() + 1);
    RunWatch(For(first_picture), checkpoint_);  // A job loads its networks once, not once a film.
    double taken = 0;
    double seconds = 0;
    double decoded = 0;
    for (Range& range : ranges) {
      const int64_t whole = std::max<int64_t>(range.end_ticks() - range.start_ticks(), 1);
      const int64_t part =
          std::min(whole, TicksIn(kWatchedSeconds / static_cast<double>(ranges.size())));
      range.set_end_ticks(range.start_ticks() + part);
      taken += CoreSecondsOf([&] { RunWatch(For(range), checkpoint_); });
      seconds += SecondsOf(memory_.film(), part);
      decoded += range.share() * static_cast<double>(part) / static_cast<double>(whole);
    }
    const double share = std::min(seconds / result_.film_seconds(), 1.0);
    // Networks cost the same for any picture, and decoding does not.
    Count(taken / (unit_.senses_size() == 1 && decoded > 0 ? decoded : share));
    result_.set_timed_seconds(seconds);
    result_.set_scratch_bytes(BytesIn(folder_.path()) / share);
    Link(ranges, share);
  }

  KeyFramePictures Join(const std::vector<Range>& ranges) {
    std::vector<fs::path> watched(ranges.size());
    std::ranges::transform(ranges, watched.begin(),
                           [&](const Range& range) { return UnitFiles(unit_).Watched(range); });
    // Or the pictures that were not sampled would count as lost.
    for (SeekPoint& point : *memory_.mutable_media()->mutable_seek_points()) point.set_frames(0);
    return LinkShots(std::move(watched), Runs(kCutsSense), memory_, checkpoint_);
  }

  // Of the whole film, were its cuts to fall at random as often as in the sample.
  double KeyFramesOfFilm(const std::vector<Range>& ranges) const {
    constexpr double kSecondsAKeyFrame = 10;
    double cuts = memory_.shots_size();
    // A join between two samples looks like a cut. Ranges start at key frames, and so do some cuts.
    for (size_t i = 1; i < ranges.size(); ++i)
      cuts -= ranges[i].start_ticks() > ranges[i - 1].end_ticks() ? 0.5 : 0;
    const double rate = std::max(cuts, 0.5) / result_.timed_seconds();
    return result_.film_seconds() * rate / -std::expm1(-rate * kSecondsAKeyFrame);
  }

  // Makes the archive, page and index of the sample, as if it were the film.
  void Link(const std::vector<Range>& ranges, double share) {
    const fs::path archive = UnitFiles(unit_).Archive();
    KeyFramePictures pictures;
    Count(CoreSecondsOf([&] { pictures = Join(ranges); }) / share);
    double jpeg_bytes = 0;
    const auto counted = [&](int key_frame) {
      std::string jpeg = pictures(key_frame);
      jpeg_bytes += static_cast<double>(jpeg.size());
      return jpeg;
    };
    Count(CoreSecondsOf([&] {
      GroupEvents(memory_);
      NarrateExtractively(memory_);
      WriteArchive(archive, memory_, counted);
    }));
    const double shown = CoreSecondsOf([&] {
      RefreshFilmPage(archive);
      UpdateIndex(archive, unit_.toolkit(), checkpoint_);
    });
    const double growth =
        share > 0.99 ? 1 : KeyFramesOfFilm(ranges) / std::max(memory_.key_frames_size(), 1);
    const double by_time =
        static_cast<double>(memory_.observed().ByteSizeLong()) + 8.0 * memory_.frame_ticks_size();
    const double bytes = BytesIn(archive) + by_time * (1 / share - 1) + jpeg_bytes * (growth - 1);
    const double limit = kMostArchiveBytesAnHour * std::max(result_.film_seconds(), 60.0) / 3600;
    // A page of many shots has stills of half the width.
    const double page_growth = memory_.shots_size() * growth > 400 ? growth / 3 : growth;
    Count(shown * growth, std::min(bytes, limit) + BytesIn(FilmPagePath(archive)) * page_growth +
                              BytesIn(WorkFolder(folder_.path()) / "index") * growth);
  }

  SampleFolder folder_;
  FilmUnit unit_;
  // Only lets a signal stop it.
  Checkpoint checkpoint_;
  Memory memory_;
  // False if it is sought only because the sample lacks the old archive's.
  bool pays_for_speech_ = false;
  Sampled result_;
};

// As much of the film's archive as says what it lacks; empty if it is of no use.
Memory SurveyArchive(const fs::path& archive, const FilmStamp& stamp) {
  if (VouchesFor(stamp, archive)) return stamp.head();
  if (!FileExists(archive) || FileExists(DamageMarkOf(archive))) return {};
  try {
    return ArchiveReader(archive, ArchiveReader::Check::kFirst)
        .ReadOnly({Memory::kFilmFieldNumber, Memory::kProvenanceFieldNumber,
                   Memory::kTracksFieldNumber, Memory::kCuesFieldNumber});
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kBadInput) throw;
    return {};
  }
}

}  // namespace

Outcome RunSurvey(const FilmUnit& unit) {
  const fs::path film = unit.film().path();
  const fs::path archive = ArchivePath(unit.archives(), unit.film().id());
  const FilmStamp stamp = ReadStamp(archive);
  Memory old = SurveyArchive(archive, stamp);
  const std::string fingerprint = old.has_film() ? RecogniseFilm(film, stamp).fingerprint : "";
  if (!HasLayer(old, ProbeLayer(fingerprint))) old.Clear();
  // It may turn out to be the same track, but only the film can tell.
  if (AskedOf(unit, old).audio_language() != old.film().asked().audio_language()) ForgetSound(old);
  const auto has_subtitles = [&] {
    return HasWrittenDialogue(
        unit, FindSidecars(film, {unit.subtitles().begin(), unit.subtitles().end()}), old);
  };
  Outcome outcome;
  Surveyed& surveyed = *outcome.mutable_surveyed();
  for (std::string& sense : MissingSenses(fingerprint, unit.toolkit(), old, has_subtitles))
    surveyed.add_senses(std::move(sense));
  if (surveyed.senses().empty()) return outcome;
  surveyed.set_bytes(InputFile(film).size());
  const FilmHeader header = ReadFilmHeader(film);
  if (!header.has_picture) ProbeFilm(film, [](double) {});  // It throws the cause.
  surveyed.set_seconds(header.seconds);
  surveyed.set_pixels_a_second(static_cast<double>(header.pixels) * header.rate);
  if (std::ranges::count(surveyed.senses(), kShotsSense) > 0)
    surveyed.set_archive_bytes(std::llround(BytesIn(archive) + BytesIn(FilmPagePath(archive))));
  return outcome;
}

Outcome RunSample(const SampleUnit& unit, const Checkpoint& checkpoint) {
  FilmSample sample(unit.film(), checkpoint);
  Outcome outcome;
  *outcome.mutable_sampled() = unit.has_edit() ? sample.Render(unit.edit()) : sample.Analyse();
  return outcome;
}

}  // namespace cineloom
