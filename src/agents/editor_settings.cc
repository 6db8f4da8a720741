#include "agents/editor_settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <ranges>

#include "agents/editor_wishes.h"
#include "base/error.h"
#include "inputs/input_node.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

[[noreturn]] void MustBe(const std::string& wanted) { throw Error(ErrorKind::kUsage, wanted); }

std::optional<double> NumberWithin(std::string_view text, double least, double most) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const bool good = error == std::errc() && end == text.end() && number >= least && number <= most;
  return good ? std::optional(number) : std::nullopt;
}

double NumberSetting(std::string_view text, double least, double most,
                     std::string_view others = "") {
  const std::optional<double> number = NumberWithin(text, least, most);
  if (!number) MustBe(fmt::format("{}a number from {} to {}", others, least, most));
  return *number;
}

bool SwitchSetting(const std::string& value) {
  const std::optional<bool> on = ParseFlag(value);
  if (!on) MustBe("yes or no");
  return *on;
}

void SetTitle(const std::string& value, EditorWishes& wishes) {
  wishes.dressing.title = value;
  wishes.dressing.cover.title.reset();
  wishes.titled = !value.empty();
}

void SetTransition(const std::string& value, EditorWishes& wishes) {
  wishes.transition = TransitionStyleNamed(AsciiLower(value));
  if (!wishes.transition) MustBe("cut, dissolve, fade or wipe");
}

void SetFades(const std::string& value, EditorWishes& wishes) {
  const std::string ends = AsciiLower(value);
  if (ends != "in" && ends != "out" && ends != "both" && ends != "none") {
    MustBe("in, out, both or none");
  }
  wishes.dressing.fade_in = ends == "in" || ends == "both" ? kEndFadeLength : kNoTime;
  wishes.dressing.fade_out = ends == "out" || ends == "both" ? kEndFadeLength : kNoTime;
}

void SetSubtitles(const std::string& value, EditorWishes& wishes) {
  const std::string way = AsciiLower(value);
  if (way != "file" && way != "burnt" && way != "burn" && way != "burned") MustBe("file or burnt");
  wishes.dressing.subtitles =
      way == "file" ? Dressing::Subtitles::kFile : Dressing::Subtitles::kBurnt;
}

void SetLoudness(const std::string& value, EditorWishes& wishes) {
  wishes.dressing.loudness_lufs.reset();
  if (AsciiLower(value) == "off") return;
  wishes.dressing.loudness_lufs = NumberSetting(value, kQuietestLufs, kLoudestLufs, "off or ");
}

void SetSize(const std::string& value, EditorWishes& wishes) {
  const auto refuse = [] {
    MustBe(fmt::format("like 1280x720, 1280x, x720 or 720p, with even sides from 16 to {}",
                       kLongestVideoSide));
  };
  const auto side = [&](std::string_view text) {
    const double length = NumberWithin(text, 16, kLongestVideoSide).value_or(1);
    if (!text.empty() && std::fmod(length, 2) != 0) refuse();
    return text.empty() ? 0 : static_cast<int>(length);
  };
  const std::string size = AsciiLower(value);
  const std::vector<std::string_view> sides = Split(size, 'x');
  VideoFormat& format = wishes.dressing.output;
  if (size.ends_with('p')) {
    SetLines(side(std::string_view(size).substr(0, size.size() - 1)), format);
  } else if (sides.size() == 2) {
    format.width = side(sides[0]);
    format.height = side(sides[1]);
  } else {
    refuse();
  }
  if (format.width + format.height == 0 || format.width > kLongestVideoSide) refuse();
}

void SetRate(const std::string& value, EditorWishes& wishes) {
  const std::vector<std::string_view> parts = Split(value, '/');
  const auto part = [&](size_t i) { return NumberWithin(parts[i], 1, 1e6).value_or(std::nan("")); };
  const std::string rate = parts.size() == 2 ? fmt::format("{}", part(0) / part(1)) : value;
  wishes.dressing.output.rate = RateNear(NumberSetting(rate, 1, kHighestVideoRate));
}

void SetQuality(const std::string& value, EditorWishes& wishes) {
  constexpr auto kQualities =
      std::to_array<std::pair<std::string_view, int>>({{"low", 28}, {"medium", 23}, {"high", 18}});
  for (const auto& [name, crf] : kQualities) {
    if (AsciiLower(value) != name) continue;
    wishes.dressing.output.crf = crf;
    return;
  }
  wishes.dressing.output.crf =
      static_cast<int>(std::lround(NumberSetting(value, 1, kWorstCrf, "low, medium, high or ")));
}

using SettingValue = const std::string&;

constexpr auto kEditorSettings = std::to_array<EditorSetting>({
    {"title", "TEXT", "shown at the start, and on the cover", SetTitle},
    {"cover", "", "open the video with the cover",
     [](SettingValue value, EditorWishes& to) { to.dressing.cover.opens = SwitchSetting(value); }},
    {"chapters", "", "a card with its name at the start of each stage",
     [](SettingValue value, EditorWishes& to) { to.chapters.wanted = SwitchSetting(value); }},
    {"summaries", "", "a line of text on what each passage shows",
     [](SettingValue value, EditorWishes& to) { to.summaries.wanted = SwitchSetting(value); }},
    {"subtitles", "HOW", "file (the default), or burnt into the picture as well", SetSubtitles},
    {"font", "FILE", "a TrueType or OpenType font for all text",
     [](SettingValue value, EditorWishes& to) { to.dressing.font = value; }},
    {"transition", "STYLE", "between passages: cut (the default), dissolve, fade or wipe",
     SetTransition},
    {"transition-length", "SECONDS", "of each transition (default: 0.8)",
     [](SettingValue value, EditorWishes& to) {
       to.transition_length = {std::llround(1000 * NumberSetting(value, 0.1, 10)), kMilliseconds};
       to.transition = to.transition.value_or(Transition::Style::kDissolve);
     }},
    {"fade", "ENDS", "from and to black: in, out, both or none", SetFades},
    {"music", "PATH", "a piece of music, or a folder to choose one from",
     [](SettingValue value, EditorWishes& to) { to.music.source = value; }},
    {"music-mood", "WORDS", "the mood or tags to choose it by",
     [](SettingValue value, EditorWishes& to) {
       to.music.wanted = to.music.wanted.value_or(true);
       to.music.words.clear();
       for (const std::string_view word : Split(value, ',')) to.music.words.emplace_back(word);
     }},
    {"music-level", "DB", "its loudness against the films' (default: -4)",
     [](SettingValue value, EditorWishes& to) {
       to.music.level_db = NumberSetting(value, -60, 12);
     }},
    {"on-beat", "", "cut on the music's beats",
     [](SettingValue value, EditorWishes& to) { to.music.on_beat = SwitchSetting(value); }},
    {"mute", "", "leave out the films' own sound",
     [](SettingValue value, EditorWishes& to) { to.dressing.mute = SwitchSetting(value); }},
    {"loudness", "LUFS", "to which the sound is levelled, or off (default: -23)", SetLoudness},
    {"size", "WxH", "of the video, such as 1280x720 or 1080p (default: the films')", SetSize},
    {"fps", "RATE", "frames a second, such as 25 or 30000/1001 (default: the films')", SetRate},
    {"quality", "LEVEL", "low, medium, high (the default), or x264's CRF", SetQuality},
});

}  // namespace

std::span<const EditorSetting> AllEditorSettings() { return kEditorSettings; }

void ApplySettings(const EditorSettings& settings, EditorWishes& wishes) {
  for (const auto& [name, value] : settings) {
    const auto* const setting = std::ranges::find(kEditorSettings, name, &EditorSetting::name);
    if (setting == kEditorSettings.end()) {
      throw Error(
          ErrorKind::kUsage,
          fmt::format(
              "the editor has no setting {}; it has {}", QuoteValue(name),
              fmt::join(kEditorSettings | std::views::transform(&EditorSetting::name), ", ")));
    }
    try {
      if (!IsValidUtf8(value)) MustBe("text in UTF-8");
      setting->apply(value, wishes);
    } catch (const Error& error) {
      throw Error(ErrorKind::kUsage,
                  fmt::format("--{} must be {}, not {}", name, error.what(), QuoteValue(value)));
    }
  }
}

}  // namespace cineloom
