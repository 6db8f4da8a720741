#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "timeline/dressing.h"

namespace cineloom {

struct MusicWish {
  // Without a word on it, there is music if `source` is given.
  std::optional<bool> wanted;
  // A file, or a folder to choose from. Absolute.
  std::string source;
  // Its mood, kind or name, in the user's words.
  std::vector<std::string> words;
  std::optional<double> bpm;
  bool on_beat = false;
  double level_db = Music().level_db;

  bool Plays() const { return wanted.value_or(on_beat || !source.empty()); }
};

// Texts for the stages or passages.
struct TextsWish {
  bool wanted = false;
  // In order. Without any, the editor writes them.
  std::vector<std::string> given;
};

// What is asked of the editor's tools.
struct EditorWishes {
  // All that needs no choice.
  Dressing dressing;
  // A title without words is the film's.
  bool titled = false;
  TextsWish chapters;
  TextsWish summaries;
  std::string end_text;
  std::optional<Transition::Style> transition;
  Time transition_length = kUsualTransitionLength;
  MusicWish music;
  // What was asked for and no tool does.
  std::vector<std::string> warnings;
};

inline constexpr Time kEndFadeLength{1000, kMilliseconds};

// `operations` are the parts of `instruction` that ask for tools, as Brief has them.
EditorWishes ReadWishes(std::string_view instruction, const std::vector<std::string>& operations);

// Changes what one more operation speaks of, and leaves the rest.
void ReadMoreWishes(std::string_view operation, EditorWishes& wishes);

// The usual 16:9 picture of that many lines.
void SetLines(int lines, VideoFormat& format);

// Knows that 23.976 and 29.97 stand for fractions of 1001.
Rational RateNear(double frames_a_second);

}  // namespace cineloom
