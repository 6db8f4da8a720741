#include "memory/sensed_text.h"

#include <algorithm>
#include <map>

#include "memory/burnt_in.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

void AddSensedTrack(Track::Origin origin, std::string_view source, const std::string& language,
                    std::vector<Cue> cues, Memory& memory) {
  for (Cue& cue : cues) {
    cue.set_track(memory.tracks_size());
    *memory.add_cues() = std::move(cue);
  }
  Track& track = *memory.add_tracks();
  track.set_origin(origin);
  track.set_source(source);
  track.set_language(language);
}

template <typename Texts>
int64_t TotalLength(const Texts& rows) {
  int64_t ticks = 0;
  for (const auto& row : rows) ticks += row.end_ticks() - row.start_ticks();
  return ticks;
}

}  // namespace

std::optional<int> AddSensedText(Memory& memory) {
  int64_t burnt_in_ticks = 0;
  for (BurntInTrack& track : MergeBurntInText(memory)) {
    burnt_in_ticks = std::max(burnt_in_ticks, TotalLength(track.cues));
    AddSensedTrack(Track::PICTURE, "burnt-in text", track.language, std::move(track.cues), memory);
  }
  const auto& transcript = memory.observed().transcript();
  if (transcript.empty()) return std::nullopt;
  std::vector<Cue> cues;
  std::map<std::string, int> languages;
  for (const Utterance& utterance : transcript) {
    Cue& cue = cues.emplace_back();
    cue.set_start_ticks(utterance.start_ticks());
    cue.set_end_ticks(utterance.end_ticks());
    cue.set_text(utterance.text());
    ++languages[utterance.language()];
  }
  const auto usual =
      std::ranges::max_element(languages, {}, &std::pair<const std::string, int>::second);
  AddSensedTrack(Track::SPEECH, "speech to text", usual->first, std::move(cues), memory);
  // Subtitles are more exact, unless they are only for the few lines in a foreign language.
  if (2 * burnt_in_ticks >= TotalLength(transcript)) return std::nullopt;
  return memory.tracks_size() - 1;
}

}  // namespace cineloom
