#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"

// What the editor's tools add to a cut; docs/editor.md gives the format. Of all this, only the
// cover's card adds length.

namespace cineloom {

inline constexpr Time kNoTime{0, kMilliseconds};

inline constexpr int kLongestVideoSide = 8192;
inline constexpr double kHighestVideoRate = 240;
inline constexpr int kWorstCrf = 51;
inline constexpr double kQuietestLufs = -40;
inline constexpr double kLoudestLufs = -10;

// NOLINTBEGIN(readability-redundant-member-init): with them, GCC lets callers leave members out.

// How a clip takes over from the one before it. The first clip's has no effect.
struct Transition {
  enum class Style { kCut, kDissolve, kFade, kWipe };

  Style style = Style::kCut;
  // Centred on the cut, and shortened where a clip is too short for it. A cut ignores it.
  Time length = kNoTime;

  bool operator==(const Transition&) const = default;
};

inline constexpr Time kUsualTransitionLength{800, kMilliseconds};

// Words that appear during a clip. They may outlast it.
struct ClipText {
  enum class Kind { kTitle, kChapter, kSummary };

  Kind kind = Kind::kSummary;
  std::string text = {};
  // From the start of the clip.
  Time offset = kNoTime;
  Time length = {3000, kMilliseconds};

  bool operator==(const ClipText&) const = default;
};

struct Cover {
  // The frame. Without a film, the renderer takes the best one that the clips hold.
  std::string film = {};
  Time time = kNoTime;
  // Without one, it bears the edit's title, or else the film's.
  std::optional<std::string> title = {};
  // Whether the video opens with it, and for how long. The clips start that much later.
  bool opens = false;
  Time length = {3000, kMilliseconds};

  bool operator==(const Cover&) const = default;
};

// It plays from the video's first frame to its last, looped if need be.
struct Music {
  // Absolute.
  std::string file = {};
  // Empty if the file is not to be checked.
  std::string fingerprint = {};
  // Where in the file it starts.
  Time offset = kNoTime;
  // Its loudness against the films', where nobody speaks.
  double level_db = -4;
  // 0 if it has no steady beat.
  double bpm = 0;
  // Where in the file some beat falls.
  Time beat_offset = kNoTime;

  bool operator==(const Music&) const = default;
};

struct VideoFormat {
  // Even. 0 follows from the other, or with both from the films.
  int width = 0;
  int height = 0;
  // Frames a second; without it, the films'.
  std::optional<Rational> rate = {};
  // x264's constant rate factor: lower is better.
  int crf = 18;

  bool operator==(const VideoFormat&) const = default;
};

inline constexpr Time kTitleLength{3500, kMilliseconds};

struct Dressing {
  // video.srt is written either way.
  enum class Subtitles { kFile, kBurnt };

  std::string title = {};
  // From and to black and silence.
  Time fade_in = kNoTime;
  Time fade_out = kNoTime;
  Cover cover = {};
  std::optional<Music> music = {};
  // Leaves out the films' own sound.
  bool mute = false;
  Subtitles subtitles = Subtitles::kFile;
  // An absolute path; empty for the fonts that come with Cineloom.
  std::string font = {};
  // To which each film's sound is brought; without it, the films keep their own levels.
  std::optional<double> loudness_lufs = -23.0;
  VideoFormat output = {};

  // For kTitleLength, unless the cover's card has just shown it.
  bool ShowsTitleOverFootage() const {
    return !title.empty() && !(cover.opens && cover.title.value_or(title) == title);
  }
  bool operator==(const Dressing&) const = default;
};
// NOLINTEND(readability-redundant-member-init)

// "cut", "dissolve", "fade" or "wipe".
std::string_view NameOf(Transition::Style style);
std::optional<Transition::Style> TransitionStyleNamed(std::string_view name);

}  // namespace cineloom
