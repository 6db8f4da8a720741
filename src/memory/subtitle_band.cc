#include "memory/subtitle_band.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "schema/film_time.h"
#include "text/utf8.h"
#include "text/words.h"

namespace cineloom {
namespace {

constexpr double kShortestSeconds = 0.35;
constexpr int kMostRowsOfOneScript = 4;
// Of the picture's shorter side, with the row's margins.
constexpr float kTallestRow = 0.2F;
// Of the picture's width.
constexpr float kFurthestFromCentre = 0.035F;

enum class Zone { kTop, kMiddle, kBottom };

// What is asked of a block.
struct Traits {
  const TextBlock* block = nullptr;
  Zone zone = Zone::kMiddle;
  // The edge that stays put as rows are added: the outer one.
  float anchor = 0;
  float row_height = 0;
  bool centred = false;
  bool punctuated = false;
  // It reads like talk, and not like a name or a heading.
  bool worded = false;
  bool spoken = false;
  // Equal for equal texts.
  size_t text_id = 0;
};

void JudgeWording(Traits& traits) {
  int lower = 0;
  int capital = 0;
  bool spaced = false;
  for (const TextRow& row : traits.block->rows) {
    const std::vector<Word> words = SplitWords(row.text);
    for (size_t i = 0; i < words.size(); ++i) {
      const Word& word = words[i];
      if (word.kind == Word::Kind::kLetters) ++(word.capital ? capital : lower);
      if (word.kind != Word::Kind::kMark) continue;
      // A full stop within a row may be that of an initial or an address.
      const bool last = i + 1 == words.size();
      traits.punctuated |= word.text == "?" || word.text == "!" || word.text == "。" ||
                           (last && (word.text.ends_with('.') || word.text == ","));
    }
    spaced |= row.text.find(' ') != std::string::npos;
    // Chinese subtitles have no capitals, and often no punctuation.
    traits.worded |= HasEastAsianText(row.text);
  }
  traits.worded |= traits.punctuated || (lower > capital && spaced);
}

bool IsSpoken(const TextBlock& block, const Observed& observed) {
  const auto& speech = observed.speech();
  const auto next = std::ranges::upper_bound(speech, block.start_ticks, {}, &Speech::end_ticks);
  return next != speech.end() && next->start_ticks() < block.end_ticks;
}

Traits TextTraitsOf(const TextBlock& block, const Memory& memory) {
  Traits traits{.block = &block, .spoken = IsSpoken(block, memory.observed())};
  const Box& box = block.box;
  const float aspect = AspectOf(memory);
  traits.centred = std::abs((box.x + box.width / 2) / aspect - 0.5F) < kFurthestFromCentre;
  for (const TextRow& row : block.rows)
    traits.row_height = std::max(traits.row_height, row.box.height);
  traits.anchor = box.y + box.height / 2 < 0.5F ? box.y : box.y + box.height;

  // Zones are those of the picture inside any bars, and reach out into the bars.
  float depth = traits.anchor;
  if (const Area& area = memory.film().picture_area(); area.height() > 0) {
    depth = (depth * static_cast<float>(memory.film().display_height()) -
             static_cast<float>(area.y())) /
            static_cast<float>(area.height());
  }
  if (depth < 0.2F) traits.zone = Zone::kTop;
  if (depth > 0.75F) traits.zone = Zone::kBottom;
  JudgeWording(traits);
  return traits;
}

// Credits and screens have too many rows, titles are too large, and what moves is soon gone.
bool CouldBeSubtitle(const TextBlock& block, const Memory& memory) {
  const auto east_asian = std::ranges::count_if(block.rows, HasEastAsianText, &TextRow::text);
  const float tallest = kTallestRow * std::min(AspectOf(memory), 1.0F);
  return SecondsOf(memory.film(), block.end_ticks - block.start_ticks) >= kShortestSeconds &&
         std::max(east_asian, std::ssize(block.rows) - east_asian) <= kMostRowsOfOneScript &&
         std::ranges::all_of(block.rows, [&](const auto& row) { return row.box.height < tallest; });
}

// A place and size, given by one block that has them.
struct Band {
  const Traits* example = nullptr;

  float RowsAway(const Traits& traits) const {
    return std::abs(traits.anchor - example->anchor) / example->row_height;
  }

  float SizeRatio(const Traits& traits) const {
    const auto [small, large] = std::minmax(traits.row_height, example->row_height);
    return large / small;
  }

  bool Aligns(const Traits& traits) const {
    if (example->centred) return traits.centred;
    return std::abs(traits.block->box.x - example->block->box.x) < example->row_height / 2;
  }

  bool OnLine(const Traits& traits) const {
    return RowsAway(traits) < 0.4F && SizeRatio(traits) < 1.4F;
  }

  bool Holds(const Traits& traits) const { return OnLine(traits) && Aligns(traits); }

  // Subtitles leave their band to clear a caption, to stand under a speaker, or for a second
  // language.
  bool Admits(const Traits& traits) const {
    if (Holds(traits) || (OnLine(traits) && traits.punctuated)) return true;
    if (!Aligns(traits) || !traits.worded) return false;
    if (RowsAway(traits) < 3) return SizeRatio(traits) < 1.7F;
    return traits.zone != Zone::kMiddle && SizeRatio(traits) < 1.4F &&
           (traits.punctuated || traits.spoken);
  }
};

// The less usual the place, and the longer the film, the more different lines it takes.
size_t LinesNeeded(const Traits& example, const Film& film) {
  constexpr size_t kMost = 8;
  constexpr double kSecondsPerLine = 120;
  if (!example.centred) return example.zone == Zone::kBottom ? kMost : SIZE_MAX;
  const auto for_length =
      static_cast<size_t>(SecondsOf(film, film.duration_ticks()) / kSecondsPerLine);
  size_t for_place = 5;
  if (example.zone == Zone::kTop) for_place = 2;
  if (example.zone == Zone::kBottom) for_place = 1;
  return std::clamp(for_length + 1, for_place, kMost);
}

// How much speaks for the band; 0 if it does not pass for one of subtitles.
size_t MeritOf(const Band& band, const std::vector<Traits>& all, const Memory& memory) {
  const size_t needed = LinesNeeded(*band.example, memory.film());
  if (needed > all.size()) return 0;
  std::vector<bool> seen(all.size());
  size_t lines = 0;
  size_t worded = 0;
  size_t spoken = 0;
  for (const Traits& traits : all) {
    if (!band.Holds(traits) || seen[traits.text_id]) continue;
    seen[traits.text_id] = true;
    ++lines;
    worded += traits.worded ? 1 : 0;
    spoken += traits.spoken ? 1 : 0;
  }
  const bool usual = band.example->centred && band.example->zone == Zone::kBottom;
  const bool talks = 2 * worded >= lines || (lines >= 3 && 5 * spoken >= 4 * lines);
  const bool silent = !memory.observed().speech().empty() && 2 * spoken < lines;
  if (lines < needed || !talks || (silent && !usual)) return 0;
  return (lines + worded + spoken) * (usual ? 2 : 1);
}

std::optional<Band> FindBand(const std::vector<Traits>& all, const Memory& memory) {
  std::optional<Band> best;
  size_t best_merit = 0;
  for (const Traits& example : all) {
    const size_t merit = MeritOf({&example}, all, memory);
    if (merit > best_merit) best = Band{&example};
    best_merit = std::max(best_merit, merit);
  }
  return best;
}

// In a short film a watermark is not there for too long, but it outlasts the subtitles.
bool Outlasts(const TextBlock& block, const std::vector<TextBlock>& others, const Film& film) {
  const int64_t length = block.end_ticks - block.start_ticks;
  int outlasted = 0;
  int64_t free_ticks = block.start_ticks;
  for (auto other = std::ranges::lower_bound(others, free_ticks, {}, &TextBlock::start_ticks);
       other != others.end() && other->start_ticks < block.end_ticks; ++other) {
    if (other->start_ticks < free_ticks || other->end_ticks > block.end_ticks ||
        other->end_ticks - other->start_ticks == length) {
      continue;
    }
    free_ticks = other->end_ticks;
    ++outlasted;
  }
  return outlasted >= (10 * length > 9 * film.duration_ticks() ? 1 : 3);
}

}  // namespace

bool HasEastAsianText(std::string_view text) {
  while (!text.empty()) {
    const char32_t code = TakeCodePoint(text).value_or(0);
    if ((code >= U'ぁ' && code <= U'鿿') || (code >= U'가' && code <= U'힣')) return true;
  }
  return false;
}

std::vector<TextBlock> KeepSubtitles(std::vector<TextBlock> blocks, const Memory& memory) {
  std::erase_if(blocks, [&](const TextBlock& block) { return !CouldBeSubtitle(block, memory); });
  std::vector<Traits> all;
  std::map<std::u32string, size_t> text_ids;
  for (const TextBlock& block : blocks) {
    std::u32string key;
    for (const TextRow& row : block.rows) key += row.key;
    all.push_back(TextTraitsOf(block, memory));
    all.back().text_id = text_ids.emplace(key, text_ids.size()).first->second;
  }
  const std::optional<Band> band = FindBand(all, memory);
  if (!band) return {};

  std::vector<TextBlock> admitted;
  for (const Traits& traits : all) {
    if (band->Admits(traits)) admitted.push_back(*traits.block);
  }
  std::vector<TextBlock> kept;
  std::ranges::copy_if(admitted, std::back_inserter(kept), [&](const TextBlock& block) {
    return !Outlasts(block, admitted, memory.film());
  });
  return kept;
}

}  // namespace cineloom
