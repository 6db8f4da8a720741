#include "pipeline/asked_tracks.h"

#include <fmt/format.h>

#include <algorithm>

#include "memory/link_text.h"
#include "memory/picture_subtitles.h"
#include "pipeline/senses.h"
#include "schema/stages.h"
#include "schema/unit.pb.h"

namespace cineloom {

Asked AskedOf(const FilmUnit& unit, const Memory& memory) {
  const TrackChoices& choices = unit.film().tracks();
  Asked asked = memory.film().asked();
  if (choices.has_audio_language()) asked.set_audio_language(choices.audio_language());
  if (choices.has_subtitle_language()) asked.set_subtitle_language(choices.subtitle_language());
  if (choices.has_subtitle_offset_ms()) asked.set_subtitle_offset_ms(choices.subtitle_offset_ms());
  return asked;
}

std::string AskedSettings(const Asked& asked) {
  std::string settings;
  if (!asked.audio_language().empty()) settings += " audio_lang=" + asked.audio_language();
  if (!asked.subtitle_language().empty()) settings += " subtitle_lang=" + asked.subtitle_language();
  if (asked.subtitle_offset_ms() != 0)
    settings += fmt::format(" subtitle_offset_ms={}", asked.subtitle_offset_ms());
  return settings;
}

bool NeedsNewProbe(const Asked& asked, const Memory& memory) {
  const Asked& before = memory.film().asked();
  // The stored cues are clipped to the film, so they cannot be shifted back.
  return asked.audio_language() != before.audio_language() ||
         (asked.subtitle_offset_ms() != before.subtitle_offset_ms() &&
          std::ranges::any_of(memory.tracks(), IsFromProbe));
}

void AdoptProbe(const Memory& probed, Memory& memory) {
  if (probed.media().audio_stream() != memory.media().audio_stream()) ForgetSound(memory);
  *memory.mutable_media() = probed.media();
  *memory.mutable_tracks() = probed.tracks();
  *memory.mutable_cues() = probed.cues();
  auto notices = probed.notices();
  for (const Notice& notice : memory.notices()) {
    if (notice.stage() != kProbeStage) *notices.Add() = notice;
  }
  memory.mutable_notices()->Swap(&notices);
}

bool HasWrittenDialogue(const FilmUnit& unit, const Sidecars& sidecars, const Memory& memory) {
  if (!TextSubtitleLanguages(sidecars, memory).empty()) return true;
  const std::optional<BitmapTrack> track = ChoosePictureTrack(sidecars, memory);
  if (!track || track->tags.forced || track->tags.commentary) return false;
  const Model* recognizer = SubtitleRecognizerOf(unit);
  return HasReading(*track, recognizer, memory)
             ? !memory.observed().picture_subtitles().cues().empty()
             : recognizer != nullptr;
}

const Model* SubtitleRecognizerOf(const FilmUnit& unit) {
  return unit.toolkit().has_text_recognition() ? &unit.toolkit().text_recognition() : nullptr;
}

}  // namespace cineloom
