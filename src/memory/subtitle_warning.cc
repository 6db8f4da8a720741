#include "memory/subtitle_warning.h"

#include <fmt/format.h>

#include <cmath>
#include <vector>

#include "memory/subtitle_fit.h"
#include "schema/film_time.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

// Such as "[door slams]" and lyrics.
bool IsUnspoken(std::string_view text) {
  return (text.starts_with('[') && text.ends_with(']')) ||
         (text.starts_with('(') && text.ends_with(')')) || text.starts_with("♪") ||
         text.starts_with("♫");
}

}  // namespace

std::string SubtitleFitWarning(const Memory& memory, int track) {
  const Film& film = memory.film();
  const auto span_of = [&](const auto& row) {
    return SecondsSpan{SecondsOf(film, row.start_ticks()), SecondsOf(film, row.end_ticks())};
  };
  if (memory.observed().speech().empty()) return {};
  std::vector<SecondsSpan> cues;
  for (const Cue& cue : memory.cues()) {
    if (cue.track() == track && !IsUnspoken(cue.text())) cues.push_back(span_of(cue));
  }
  std::vector<SecondsSpan> speech;
  speech.reserve(memory.observed().speech_size());
  for (const Speech& heard : memory.observed().speech()) speech.push_back(span_of(heard));

  const SubtitleFit fit = JudgeSubtitleFit(cues, speech, SecondsOf(film, film.duration_ticks()));
  const std::string misfit =
      fmt::format("the subtitles of {} do not fit the speech", memory.tracks(track).source());
  switch (fit.verdict) {
    case SubtitleFit::Verdict::kShifted:
      return fmt::format(
          "{}: they come {:.1f} s too {}; --subtitle-offset {:.1f} would fit", misfit,
          std::abs(fit.offset), fit.offset < 0 ? "late" : "early",
          fit.offset + Time{film.asked().subtitle_offset_ms(), kMilliseconds}.Seconds());
    case SubtitleFit::Verdict::kDrifts:
      return fmt::format(
          "{}: they drift by {:.1f} s an hour, so no offset helps; they may be for another frame "
          "rate",
          misfit, std::abs(fit.speed - 1) * 3600);
    case SubtitleFit::Verdict::kUnrelated:
      return misfit + ", and no offset was found that helps; they may be for another film or cut";
    case SubtitleFit::Verdict::kFits:
      break;
  }
  return {};
}

}  // namespace cineloom
