#include "pipeline/weak_layers.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/time.h"
#include "pipeline/provenance.h"
#include "pipeline/senses.h"
#include "schema/film_time.h"
#include "schema/stages.h"

namespace cineloom {
namespace {

double SecondsOfSpeech(const Memory& memory) {
  int64_t ticks = 0;
  for (const Speech& speech : memory.observed().speech())
    ticks += speech.end_ticks() - speech.start_ticks();
  return SecondsOf(memory.film(), ticks);
}

void AddWeakDialogue(const Memory& memory, std::vector<std::string>& weak) {
  constexpr double kNoticeableSeconds = 10;
  constexpr int kEnoughLinesToJudge = 10;
  const int lines = memory.lines_size();
  if (lines == 0 && memory.media().audio_stream() >= 0) {
    if (StoredLayer(kSpeechSense, memory) == nullptr) {
      weak.emplace_back(
          "it has sound but no lines; put subtitles beside it, or use the profile standard");
    } else if (const double heard = SecondsOfSpeech(memory); heard >= kNoticeableSeconds) {
      weak.push_back(fmt::format("it has {} of speech but no lines; put subtitles beside it",
                                 FormatDuration(heard)));
    }
  }
  const int64_t unknown = std::ranges::count(memory.lines(), -1, &Line::character);
  if (lines >= kEnoughLinesToJudge && 2 * unknown > lines)
    weak.push_back(fmt::format("{} of its {} lines have no speaker", unknown, lines));
}

void AddWeakPeople(const Memory& memory, std::vector<std::string>& weak) {
  const auto seen = [](const Character& one) { return one.screen_ticks() > 0; };
  const auto named = [&](const Character& one) {
    return seen(one) && one.origin() == Character::LISTED;
  };
  const bool has_cast =
      std::ranges::count(memory.characters(), Character::LISTED, &Character::origin) > 0;
  if (has_cast && std::ranges::any_of(memory.characters(), seen) &&
      std::ranges::none_of(memory.characters(), named)) {
    weak.emplace_back(
        "none of its cast was recognised; add their pictures, or use `cineloom name`");
  }
}

void AddWeakNarrative(const Memory& memory, std::vector<std::string>& weak) {
  if (memory.shots(0).author() == Narration::NOBODY)
    weak.emplace_back("it has no narrative; analyse it again");
  if (!memory.narration().described_by().empty() && memory.narration().narrated_by().empty() &&
      !memory.events().empty()) {
    weak.emplace_back("a model described its shots, but has not told its story");
  }
}

}  // namespace

std::set<std::string> LayersOf(const Memory& memory) {
  std::set<std::string> layers;
  for (const Layer& layer : memory.provenance()) {
    if (!layer.sense().empty()) layers.insert(layer.sense());
  }
  if (!memory.narration().described_by().empty()) layers.emplace(kDescribeStage);
  if (!memory.narration().narrated_by().empty()) layers.emplace(kNarrateStage);
  return layers;
}

// Only films without subtitles are transcribed.
bool IsMissedLayer(const std::string& layer) { return layer != kTranscriptSense; }

std::vector<std::string> WeakLayersOf(const Memory& memory) {
  constexpr double kSuspectShotSeconds = 600;
  std::vector<std::string> weak;
  if (!HasLayer(memory, WatchLayer(memory.film().fingerprint())))
    weak.emplace_back("another release found its shots; the next analysis decodes it again");
  const Shot& longest = *std::ranges::max_element(
      memory.shots(), {}, [](const Shot& shot) { return shot.end_ticks() - shot.start_ticks(); });
  const double seconds = SecondsOf(memory.film(), longest.end_ticks() - longest.start_ticks());
  if (seconds >= kSuspectShotSeconds) {
    weak.push_back(fmt::format("no cut was found in {} from {}", FormatDuration(seconds),
                               FormatClock(SecondsOf(memory.film(), longest.start_ticks()))));
  }
  AddWeakDialogue(memory, weak);
  AddWeakPeople(memory, weak);
  AddWeakNarrative(memory, weak);
  return weak;
}

}  // namespace cineloom
