#include "memory/burnt_in.h"

#include <algorithm>
#include <array>
#include <functional>

#include "memory/subtitle_band.h"
#include "text/language.h"
#include "text/scan.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

using CuesByLanguage = std::array<BurntInTrack, 2>;
// Whether a row of a block belongs to the second track.
using Parting = std::function<bool(const TextBlock&, size_t row)>;

std::string LanguageOf(const std::vector<Cue>& cues) {
  std::string text;
  size_t east_asian = 0;
  for (const Cue& cue : cues) {
    text += cue.text() + " ";
    east_asian += HasEastAsianText(cue.text()) ? 1 : 0;
  }
  // A few names in Latin letters could outnumber the ideographs.
  if (2 * east_asian > cues.size()) std::erase_if(text, IsAsciiLetter);
  return GuessLanguage(text);
}

CuesByLanguage Part(const std::vector<TextBlock>& blocks, const Parting& is_second) {
  CuesByLanguage tracks;
  for (const TextBlock& block : blocks) {
    std::array<std::string, 2> texts;
    for (size_t row = 0; row < block.rows.size(); ++row)
      texts[is_second(block, row) ? 1 : 0] += block.rows[row].text + "\n";
    for (size_t track = 0; track < tracks.size(); ++track) {
      if (texts[track].empty()) continue;
      Cue& cue = tracks[track].cues.emplace_back();
      cue.set_start_ticks(block.start_ticks);
      cue.set_end_ticks(block.end_ticks);
      cue.set_text(OneLine(texts[track]));
    }
  }
  for (BurntInTrack& track : tracks) track.language = LanguageOf(track.cues);
  return tracks;
}

// Whether the tracks say the same twice, rather than taking turns or sharing one sentence.
bool RunInParallel(const CuesByLanguage& tracks) {
  const std::vector<Cue>& others = tracks[1].cues;
  size_t together = 0;
  auto other = others.begin();
  for (const Cue& cue : tracks[0].cues) {
    while (other != others.end() && other->end_ticks() <= cue.start_ticks()) ++other;
    if (other != others.end() && other->start_ticks() < cue.end_ticks()) ++together;
  }
  return 2 * together > std::max(tracks[0].cues.size(), others.size());
}

}  // namespace

std::vector<BurntInTrack> MergeBurntInText(const Memory& memory) {
  const std::vector<TextBlock> blocks = KeepSubtitles(GroupRows(PassingRows(memory)), memory);
  if (blocks.empty()) return {};

  const CuesByLanguage by_script = Part(blocks, [](const TextBlock& block, size_t row) {
    return !HasEastAsianText(block.rows[row].text);
  });
  if (RunInParallel(by_script)) return {by_script.begin(), by_script.end()};

  const CuesByLanguage by_half =
      Part(blocks, [](const TextBlock& block, size_t row) { return 2 * row >= block.rows.size(); });
  const auto& [upper, lower] = by_half;
  if (RunInParallel(by_half) && !upper.language.empty() && !lower.language.empty() &&
      upper.language != lower.language) {
    return {upper, lower};
  }
  return {Part(blocks, [](const TextBlock&, size_t) { return false; })[0]};
}

}  // namespace cineloom
