#include "inputs/episode_name.h"

#include <algorithm>
#include <array>
#include <initializer_list>

#include "text/scan.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

using Words = std::initializer_list<std::string_view>;

constexpr std::string_view kEpisodeGaps = " ._-";

bool TakeOneOf(std::string_view& text, Words words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return TakePrefix(text, word); });
}

// 2, 二, 十二 or 一百零二.
std::optional<int> TakeChineseNumber(std::string_view& text) {
  if (const std::string_view digits = TakeDigits(text); !digits.empty()) return DigitsValue(digits);
  constexpr std::u32string_view kDigits = U"零一二三四五六七八九";
  constexpr std::u32string_view kWideDigits = U"０１２３４５６７８９";
  int total = 0;
  int digits = 0;
  const size_t size = text.size();
  for (std::string_view ahead = text; !ahead.empty() && total + digits < 1000; text = ahead) {
    const char32_t code = TakeCodePoint(ahead).value_or(0);
    const size_t digit = std::min(kDigits.find(code), kWideDigits.find(code));
    if (digit != std::u32string_view::npos) {
      digits = digits * 10 + static_cast<int>(digit);
    } else if (code == U'十' || code == U'百') {
      total += std::max(digits, 1) * (code == U'十' ? 10 : 100);
      digits = 0;
    } else {
      break;
    }
  }
  return text.size() < size ? std::optional(total + digits) : std::nullopt;
}

// "第2集", where `counters` holds the last character.
std::optional<int> TakeOrdinal(std::string_view& text, Words counters) {
  std::string_view ahead = text;
  if (!TakePrefix(ahead, "第")) return std::nullopt;
  TakeAnyOf(ahead, " ");
  const std::optional<int> number = TakeChineseNumber(ahead);
  TakeAnyOf(ahead, " ");
  if (!number || !TakeOneOf(ahead, counters)) return std::nullopt;
  text = ahead;
  return number;
}

// One of `words` and a number, or `letter` joined to at least `min_digits` digits.
std::optional<int> TakeLabelled(std::string_view& text, Words words, std::string_view letter,
                                size_t min_digits) {
  std::string_view ahead = text;
  if (TakeOneOf(ahead, words)) {
    TakeAnyOf(ahead, kEpisodeGaps);
    min_digits = 1;
  } else if (!TakePrefix(ahead, letter)) {
    return std::nullopt;
  }
  const std::string_view digits = TakeDigits(ahead);
  if (digits.size() < min_digits || digits.size() > 4) return std::nullopt;
  text = ahead;
  return DigitsValue(digits);
}

bool AtWordEnd(std::string_view rest) { return rest.empty() || !IsAsciiLetter(rest.front()); }

// "1x02", but not "1920x1080" or "4x4".
std::optional<EpisodeName> ParseCrossed(std::string_view text) {
  const std::string_view season = TakeDigits(text);
  if (season.empty() || season.size() > 2 || !TakePrefix(text, "x")) return std::nullopt;
  const std::string_view episode = TakeDigits(text);
  if (episode.size() != 2 || !AtWordEnd(text)) return std::nullopt;
  // With equal numbers it is more likely a title: "10x10".
  if (season == episode) return std::nullopt;
  return EpisodeName{{}, DigitsValue(season), DigitsValue(episode)};
}

// Reads the numbers that start `text`, and leaves `series` empty.
std::optional<EpisodeName> ParseNumbers(std::string_view text) {
  if (std::optional<EpisodeName> crossed = ParseCrossed(text)) return crossed;
  std::optional<int> season = TakeOrdinal(text, {"季"});
  if (!season) season = TakeLabelled(text, {"season", "series"}, "s", 1);
  const bool season_alone = season && AtWordEnd(text);
  if (season) TakeAnyOf(text, " ._-,x");
  std::optional<int> episode = TakeOrdinal(text, {"集", "话", "話", "期", "回"});
  if (!episode) {
    episode = TakeLabelled(text, {"episode", "ep"}, "e", season ? 1 : 2);
    // Checksums in names look like "[E12AB3C4]".
    if (!season && !AtWordEnd(text)) episode.reset();
  }
  if (!episode && !season_alone) return std::nullopt;
  return EpisodeName{{}, season.value_or(0), episode.value_or(0)};
}

std::string SeriesTitle(std::string_view text) {
  // A release group's tag comes first.
  for (const auto& [open, close] : {std::array<std::string_view, 2>{"[", "]"}, {"【", "】"}}) {
    const size_t end = text.find(close);
    if (!text.starts_with(open) || end == std::string_view::npos) continue;
    const std::string_view after = text.substr(end + close.size());
    const bool is_title = after.find_first_not_of(" ._-[(") == std::string_view::npos;
    text = is_title ? text.substr(open.size(), end - open.size()) : after;
  }
  std::string title(text);
  std::ranges::replace_if(title, [](char byte) { return byte == '.' || byte == '_'; }, ' ');
  title.erase(title.find_last_not_of(" -[(,") + 1);
  return OneLine(title);
}

}  // namespace

std::optional<EpisodeName> ParseEpisodeName(std::string_view name) {
  const std::string lower = AsciiLower(name);
  std::optional<EpisodeName> found;
  for (size_t i = 0; i < lower.size(); ++i) {
    const bool in_word = i > 0 && (IsAsciiLetter(lower[i - 1]) || IsAsciiDigit(lower[i - 1]));
    if (in_word && (lower[i] & 0x80) == 0) continue;
    const std::optional<EpisodeName> numbers = ParseNumbers(std::string_view(lower).substr(i));
    if (!numbers) continue;
    if (!found) found = EpisodeName{SeriesTitle(name.substr(0, i))};
    if (numbers->season > 0) found->season = numbers->season;
    found->episode = numbers->episode;
    if (found->episode > 0) break;
  }
  return found;
}

}  // namespace cineloom
