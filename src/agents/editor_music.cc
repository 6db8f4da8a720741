#include "agents/editor_music.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <mutex>

#include "agents/editor_words.h"
#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "media/beats.h"
#include "media/sound_file.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

constexpr auto kMusicExtensions = std::to_array<std::string_view>(
    {".aac", ".ac3", ".aif", ".aiff", ".ape", ".caf", ".flac", ".m4a", ".mka", ".mp3", ".oga",
     ".ogg", ".opus", ".wav", ".wma", ".wv"});
// Listening takes most of a second a piece, so of a large folder only the best tagged are heard.
constexpr size_t kMostPiecesHeard = 40;

struct MusicPiece {
  std::filesystem::path path;
  int tag_score = 0;
};

// What the user's words ask of a piece.
struct MusicTaste {
  // As PhraseOf gives them: the words themselves, and the others of their moods.
  std::vector<std::string> tags;
  std::vector<std::string> kindred;
  double bpm = 0;
  double energy = 0;
};

int CountPhrases(const std::string& text, const std::vector<std::string>& phrases) {
  return static_cast<int>(std::ranges::count_if(
      phrases, [&](const std::string& phrase) { return text.find(phrase) != std::string::npos; }));
}

MusicTaste TasteOf(const MusicWish& wish, double seconds_a_clip) {
  MusicTaste taste;
  for (const std::string& word : wish.words) taste.tags.push_back(PhraseOf(word));
  const std::string all = PhraseOf(fmt::to_string(fmt::join(wish.words, ",")));
  int moods = 0;
  for (const Mood& mood : EditorWords::BuiltIn().moods()) {
    if (CountPhrases(all, mood.words) == 0) continue;
    taste.kindred.insert(taste.kindred.end(), mood.words.begin(), mood.words.end());
    ++moods;
    taste.bpm += (mood.bpm - taste.bpm) / moods;
    taste.energy += (mood.energy - taste.energy) / moods;
  }
  if (moods == 0) {
    // From clips of a second to clips of six.
    taste.energy = std::clamp((6 - seconds_a_clip) / 5, 0.0, 1.0);
    taste.bpm = std::lerp(75, 135, taste.energy);
  }
  taste.bpm = wish.bpm.value_or(taste.bpm);
  return taste;
}

// A job's edits choose among the same pieces, so a process listens to each once.
MusicStudy StudyOnce(const std::filesystem::path& path, const std::string& fingerprint) {
  static std::mutex mutex;
  static std::map<std::string, MusicStudy> studies;
  const std::scoped_lock lock(mutex);
  const auto found = studies.find(fingerprint);
  return found != studies.end() ? found->second
                                : studies.emplace(fingerprint, StudyMusic(path)).first->second;
}

// A tag outweighs any difference of sound, but not a tempo or a beat that was asked for.
double Suitability(const MusicPiece& piece, const MusicStudy& study, const MusicTaste& taste,
                   const MusicWish& wish) {
  constexpr double kBeatless = 60;
  const double octaves = std::abs(std::log2(std::max(study.bpm, kBeatless) / taste.bpm));
  const bool lacks_beat = wish.on_beat && study.bpm == 0;
  return 3 * piece.tag_score - octaves * (wish.bpm ? 100 : 1) -
         std::abs(study.energy - taste.energy) - (lacks_beat ? 1000 : 0);
}

Time InMilliseconds(double seconds) { return {std::llround(1000 * seconds), kMilliseconds}; }

}  // namespace

std::vector<std::filesystem::path> MusicFilesIn(const std::filesystem::path& source) {
  if (!IsFolder(source)) return {source};
  std::vector<std::filesystem::path> files;
  for (std::vector<std::filesystem::path> folders = {source}; !folders.empty();) {
    const std::vector<std::filesystem::path> entries = ListFolder(folders.back());
    folders.pop_back();
    for (const std::filesystem::path& entry : entries) {
      if (entry.filename().native().starts_with('.')) continue;
      if (std::error_code ignored; IsFolder(entry)) {
        if (!std::filesystem::is_symlink(entry, ignored)) folders.push_back(entry);
      } else if (std::ranges::count(kMusicExtensions, AsciiLower(entry.extension().native())) > 0) {
        files.push_back(entry);
      }
    }
  }
  std::ranges::sort(files);
  return files;
}

std::optional<Music> ChooseMusic(const MusicWish& wish, double seconds_a_clip,
                                 std::vector<std::string>& warnings) {
  const MusicTaste taste = TasteOf(wish, seconds_a_clip);
  std::vector<MusicPiece> pieces;
  for (const std::filesystem::path& path : MusicFilesIn(wish.source)) {
    try {
      if (!IsValidUtf8(path.native())) {
        throw Error(ErrorKind::kBadInput, Printable(path) + " needs a name in UTF-8");
      }
      const std::string tags = PhraseOf(
          fmt::format("{} {} {}", path.parent_path().lexically_relative(wish.source).native(),
                      path.stem().native(), SoundFile(path).Tags()));
      pieces.push_back({path, 2 * CountPhrases(tags, taste.tags) +
                                  std::min(CountPhrases(tags, taste.kindred), 1)});
    } catch (const Error& error) {
      warnings.emplace_back(error.what());
    }
  }
  std::ranges::stable_sort(pieces, std::greater(), &MusicPiece::tag_score);
  pieces.resize(std::min(pieces.size(), kMostPiecesHeard));

  std::optional<Music> chosen;
  double best = 0;
  for (const MusicPiece& piece : pieces) {
    try {
      const std::string fingerprint = FingerprintFile(piece.path);
      const MusicStudy study = StudyOnce(piece.path, fingerprint);
      const double score = Suitability(piece, study, taste, wish);
      if (chosen && score <= best) continue;
      best = score;
      // From a beat, so that a loop comes round on one.
      const Time start = InMilliseconds(study.bpm > 0 ? study.beat_seconds : study.start_seconds);
      chosen = Music{piece.path,    fingerprint, start,
                     wish.level_db, study.bpm,   InMilliseconds(study.beat_seconds)};
    } catch (const Error& error) {
      warnings.emplace_back(error.what());
    }
  }
  if (chosen && IsFolder(wish.source) && !wish.words.empty() && taste.kindred.empty() &&
      pieces.front().tag_score == 0) {
    warnings.push_back(fmt::format("no piece of music is named or tagged \"{}\", so {} was taken",
                                   fmt::join(wish.words, " "), Printable(chosen->file)));
  }
  return chosen;
}

}  // namespace cineloom
