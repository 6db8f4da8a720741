#include "memory/excerpts.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "memory/evidence.h"
#include "memory/name_tokens.h"
#include "schema/memory.pb.h"
#include "text/utf8.h"
#include "text/words.h"

namespace cineloom {
namespace {

// A note says what happens, where a line only hints at it.
constexpr double kNoteWeight = 2;
constexpr size_t kLongestExcerptBytes = 300;

// Each different word once.
std::vector<int> NumberWords(std::string_view text, std::map<std::string, int>& numbers) {
  std::vector<std::string> words;
  for (Word& word : SplitWords(text)) {
    if (word.joined && !words.empty()) {
      words.back() += word.text;
    } else if (word.kind != Word::Kind::kMark) {
      words.push_back(Stem(std::move(word.text)));
    }
  }
  std::vector<int> found;
  found.reserve(words.size());
  for (const std::string& word : words)
    found.push_back(numbers.try_emplace(word, numbers.size()).first->second);
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

std::string Shortened(const std::string& text) {
  if (text.size() <= kLongestExcerptBytes) return Verbatim(text);
  return Verbatim(Utf8Prefix(text, kLongestExcerptBytes)) + "…";
}

}  // namespace

Excerpter::Excerpter(const Memory& memory) : memory_(memory), cue_words_(memory.cues_size()) {
  std::map<std::string, int> numbers;
  for (const Line& line : memory.lines()) line_words_.push_back(NumberWords(line.text(), numbers));
  double texts = memory.lines_size();
  for (int row = 0; row < memory.cues_size(); ++row) {
    if (memory.tracks(memory.cues(row).track()).role() != Track::DESCRIPTION) continue;
    cue_words_[row] = NumberWords(memory.cues(row).text(), numbers);
    ++texts;
  }
  rarity_.resize(numbers.size());
  for (const auto* table : {&line_words_, &cue_words_}) {
    for (const std::vector<int>& words : *table) {
      for (const int word : words) ++rarity_[word];
    }
  }
  for (double& rarity : rarity_) rarity = std::pow(std::log((texts + 1) / rarity), 2);
}

std::vector<Excerpt> Excerpter::Of(const Evidence& stretch) const {
  std::map<int, int> counts;
  for (const int row : stretch.lines) {
    for (const int word : line_words_[row]) ++counts[word];
  }
  for (const int row : stretch.notes) {
    for (const int word : cue_words_[row]) ++counts[word];
  }
  const auto weigh = [&](const std::vector<int>& words) {
    double sum = 0;
    for (const int word : words) sum += rarity_[word] * std::log(1 + counts[word]);
    // Neither a cry of one rare word nor the longest speech should win for its length.
    return sum / (static_cast<double>(words.size()) + 6);
  };
  std::vector<Excerpt> excerpts;
  for (const int row : stretch.notes) {
    const Cue& cue = memory_.cues(row);
    excerpts.push_back(
        {Shortened(cue.text()), cue.start_ticks(), -1, kNoteWeight * weigh(cue_words_[row])});
  }
  for (const int row : stretch.lines) {
    const Line& line = memory_.lines(row);
    const std::string speaker = line.character() < 0 ? "" : TokenOf(line.character()) + ": ";
    excerpts.push_back({speaker + "“" + Shortened(line.text()) + "”", line.start_ticks(),
                        line.character(), weigh(line_words_[row])});
  }
  return excerpts;
}

std::string QuoteBest(std::vector<Excerpt> excerpts, size_t bytes) {
  std::ranges::stable_sort(excerpts, std::greater(), &Excerpt::weight);
  size_t count = 0;
  for (size_t used = 0; count < excerpts.size(); ++count) {
    used += excerpts[count].text.size() + 1;
    if (count > 0 && used > bytes) break;
  }
  excerpts.resize(count);
  std::ranges::stable_sort(excerpts, {}, &Excerpt::ticks);
  std::string text;
  for (const Excerpt& excerpt : excerpts) text += (text.empty() ? "" : " ") + excerpt.text;
  return text;
}

}  // namespace cineloom
