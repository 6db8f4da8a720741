#include "perceive/spoken_lines.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <string_view>

#include "text/utf8.h"

namespace cineloom {
namespace {

// Two rows of a subtitle. A Chinese character is three bytes, so that is 28 of them.
constexpr int64_t kMostBytes = 84;
constexpr int64_t kLongestLineMs = 7000;
constexpr int64_t kLongPauseMs = 500;

struct PlacedWord {
  const SpokenWord* word = nullptr;
  size_t clip = 0;
  // On the film's clock.
  SoundSpan span;
};

using Words = std::span<const PlacedWord>;

// Gives each word to the clip whose speech it overlaps most, or lies nearest to.
std::vector<PlacedWord> Place(std::span<const SpokenWord> words,
                              std::span<const SpeechClip> window) {
  // From the film's clock to the window's.
  std::vector<int64_t> shifts;
  int64_t length = 0;
  for (const SpeechClip& clip : window) {
    shifts.push_back(length - clip.sound.start_ms);
    length += clip.sound.length_ms();
  }

  std::vector<PlacedWord> placed;
  size_t clip = 0;
  for (const SpokenWord& word : words) {
    const auto overlap = [&](size_t i) {
      return std::min(word.end_ms, window[i].speech.end_ms + shifts[i]) -
             std::max(word.start_ms, window[i].speech.start_ms + shifts[i]);
    };
    for (size_t later = clip + 1; later < window.size(); ++later)
      if (overlap(later) > overlap(clip)) clip = later;

    // The detector knows better than the alignment where speech starts and ends.
    const SoundSpan speech = window[clip].speech;
    int64_t start = speech.start_ms;
    if (!placed.empty() && placed.back().clip == clip) {
      start = std::clamp(word.start_ms - shifts[clip], placed.back().span.start_ms, speech.end_ms);
      placed.back().span.end_ms = start;
    }
    placed.push_back({&word, clip, {start, speech.end_ms}});
  }
  return placed;
}

template <size_t Count>
bool EndsWithAny(std::string_view text, const std::array<std::string_view, Count>& endings) {
  return std::ranges::any_of(endings, [&](auto ending) { return text.ends_with(ending); });
}

bool EndsSentence(std::string_view word) {
  constexpr std::array<std::string_view, 8> kStops{".", "?", "!", "。", "？", "！", "।", "؟"};
  constexpr std::array<std::string_view, 7> kShortened{" Mr.", " Mrs.", " Ms.", " Dr.",
                                                       " St.", " Mt.",  " vs."};
  word = word.substr(0, word.find_last_not_of("\"'") + 1);
  // "J." and "U.S."
  const bool initial = word.size() >= 3 && word.back() == '.' && !word.ends_with(" I.") &&
                       word[word.size() - 2] >= 'A' && word[word.size() - 2] <= 'Z' &&
                       (word[word.size() - 3] == ' ' || word[word.size() - 3] == '.');
  return EndsWithAny(word, kStops) && !EndsWithAny(word, kShortened) && !initial;
}

bool EndsClause(std::string_view word) {
  return EndsWithAny(word, std::array<std::string_view, 7>{",", ";", ":", "，", "、", "；", "："});
}

int64_t PauseBefore(Words words, size_t index) {
  return words[index].span.start_ms - words[index - 1].span.end_ms;
}

// Near the middle, and nearer still to a pause or a comma.
size_t BestBreak(Words words) {
  const auto count = std::ssize(words);
  size_t best = 1;
  int64_t least_cost = std::numeric_limits<int64_t>::max();
  for (int64_t i = 1; i < count; ++i) {
    const int64_t cost = 3 * std::abs(2 * i - count) - (PauseBefore(words, i) > 0 ? 2 * count : 0) -
                         (EndsClause(words[i - 1].word->text) ? 2 * count : 0);
    if (cost < least_cost) best = i;
    least_cost = std::min(least_cost, cost);
  }
  return best;
}

SpokenLine Join(Words words) {
  SpokenLine line{{words.front().span.start_ms, words.back().span.end_ms}, ""};
  for (const PlacedWord& placed : words) line.text += placed.word->text;
  line.text = OneLine(line.text);
  return line;
}

void AddLines(Words phrase, std::vector<SpokenLine>& lines) {
  for (std::vector<Words> waiting{phrase}; !waiting.empty();) {
    const Words words = waiting.back();
    waiting.pop_back();
    SpokenLine line = Join(words);
    if (words.size() > 1 &&
        (std::ssize(line.text) > kMostBytes || line.span.length_ms() > kLongestLineMs)) {
      const size_t first = BestBreak(words);
      waiting.push_back(words.subspan(first));
      waiting.push_back(words.first(first));
    } else if (line.span.length_ms() > 0) {
      line.span.end_ms = std::min(line.span.end_ms, line.span.start_ms + kLongestLineMs);
      lines.push_back(std::move(line));
    }
  }
}

// Either a guess, or words for which the sound has no room.
bool SeemsInvented(Words phrase) {
  constexpr float kLeastLogProbability = -1.5F;
  constexpr int64_t kLeastMsPerWord = 100;
  float log_probability = 0;
  int tokens = 0;
  for (const PlacedWord& placed : phrase) {
    log_probability += placed.word->log_probability;
    tokens += placed.word->tokens;
  }
  return log_probability < kLeastLogProbability * static_cast<float>(tokens) ||
         phrase.back().span.end_ms - phrase.front().span.start_ms <
             kLeastMsPerWord * std::ssize(phrase);
}

}  // namespace

std::vector<SpokenLine> LinesOf(std::span<const SpokenWord> words,
                                std::span<const SpeechClip> window) {
  const std::vector<PlacedWord> placed = Place(words, window);
  std::vector<SpokenLine> lines;
  size_t first = 0;
  for (size_t end = 1; end <= placed.size(); ++end) {
    if (end < placed.size() && PauseBefore(placed, end) < kLongPauseMs &&
        !placed[end].word->new_turn && !EndsSentence(placed[end - 1].word->text)) {
      continue;
    }
    const Words phrase = Words(placed).subspan(first, end - first);
    if (!SeemsInvented(phrase)) AddLines(phrase, lines);
    first = end;
  }
  return lines;
}

}  // namespace cineloom
