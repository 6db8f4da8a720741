#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cineloom {

// What a phrase asks of the editor. configs/editor.yaml explains those up to kFiller, and
// editor_words.cc names them in the same order.
// clang-format off
enum class ToolCue {
  kNaming, kTitle, kEndCard, kChapters, kSummaries, kCover, kPoster, kMusic, kBeat,
  kDissolve, kWipe, kFade, kCut, kTransitions, kFadeIn, kFadeOut, kFadeBoth,
  kSubtitles, kSubtitleFile, kMute, kFilmSound, kVertical, kSquare, kWidescreen, kUhd, kBeyond,
  kBetween, kNo, kAnd, kStop, kAdd, kSeconds, kBpm, kFps, kLines, kBy, kFiller,
  // Given by the text.
  kQuote, kNumber, kUnknown,
};
// clang-format on

struct ToolToken {
  ToolCue cue = ToolCue::kUnknown;
  // Bytes of the text; for a quotation, without its marks.
  size_t begin = 0;
  size_t end = 0;
  double number = 0;

  bool IsTool() const { return cue <= ToolCue::kBeyond; }
};

struct Mood {
  std::vector<std::string> words;
  double bpm = 0;
  double energy = 0;
};

// Folded words, each between spaces, so that a phrase is a substring.
std::string PhraseOf(std::string_view text);

// configs/editor.yaml, as compiled into the program. Its phrases are as PhraseOf gives them.
class EditorWords {
 public:
  static const EditorWords& BuiltIn();

  // Nothing inside quotation marks is a cue.
  std::vector<ToolToken> Read(std::string_view text) const;

  std::optional<std::pair<int, int>> SizeOf(ToolCue cue) const;
  const std::vector<std::string>& anywhere() const { return anywhere_; }
  const std::vector<Mood>& moods() const { return moods_; }

 private:
  explicit EditorWords(const std::string& yaml);

  void ReadPlain(std::string_view text, size_t begin, size_t end,
                 std::vector<ToolToken>& tokens) const;

  std::map<std::string, ToolCue> cues_;
  std::map<ToolCue, std::pair<int, int>> sizes_;
  std::vector<std::string> anywhere_;
  std::vector<Mood> moods_;
};

}  // namespace cineloom
