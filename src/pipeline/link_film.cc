#include "pipeline/link_film.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "memory/burnt_in.h"
#include "memory/carry_narrative.h"
#include "memory/cast_pictures.h"
#include "memory/corrections_file.h"
#include "memory/events.h"
#include "memory/extractive.h"
#include "memory/link_people.h"
#include "memory/link_shots.h"
#include "memory/link_text.h"
#include "memory/picture_subtitles.h"
#include "memory/series_cast.h"
#include "perceive/listen.h"
#include "perceive/ranges.h"
#include "pipeline/archive_size.h"
#include "pipeline/asked_tracks.h"
#include "pipeline/provenance.h"
#include "pipeline/senses.h"
#include "pipeline/unit_files.h"
#include "schema/notices.h"
#include "schema/stages.h"
#include "text/utf8.h"
#include "weights/profiles.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

// What the link stage reads, besides the memory's observations.
class LinkInputs {
 public:
  LinkInputs(const FilmUnit& unit, const Sidecars& sidecars, const Memory& memory)
      : unit_(unit),
        sidecars_(sidecars),
        corrections_(CorrectionsPath(UnitFiles(unit).Archive())),
        picture_track_(ChoosePictureTrack(sidecars, memory)) {
    if (HasUsedRole("face_recognition", memory)) pictures_ = FindCastPictures(sidecars.cast);
    const Layer* faces = StoredLayer(kFacesSense, memory);
    if (faces != nullptr && unit.toolkit().has_face_recognition() &&
        faces->weights().ends_with(unit.toolkit().face_recognition().digest())) {
      face_models_ = &unit.toolkit();
    }
    for (const Lack& lack : unit.toolkit().lacks()) {
      // What search or planning lacks changes nothing that is linked.
      if (RoleNamed(lack.role()).search || !RoleNamed(lack.role()).analyses) continue;
      if (!HasUsedRole(lack.role(), memory)) lacks_.push_back(&lack);
    }
  }

  bool AreIn(const Memory& memory) const {
    return HasLayer(memory, MakeLayer(memory)) && !CanReadPictureTrack(memory) &&
           (face_models_ == nullptr || HasPortraits(pictures_, memory));
  }

  void Link(Memory& memory, const Checkpoint& checkpoint) const {
    const FilmEntry& entry = unit_.film();
    Film& film = *memory.mutable_film();
    film.set_id(entry.id());
    film.set_path(entry.path());
    film.set_title(entry.title());
    film.set_year(entry.year());
    film.set_series(entry.series());
    film.set_season(entry.season());
    film.set_episode(entry.episode());
    const BitmapTrack* picture_track = UpdateReading(memory, checkpoint);
    SortLayers(memory);
    const Layer layer = MakeLayer(memory);
    *memory.add_provenance() = layer;
    for (const Lack* lack : lacks_) AddWarning(memory, kLinkStage, lack->text());
    LinkText(sidecars_, memory, picture_track);
    // Bodies are matched within an event, so events are found first without people, then with them.
    if (!memory.observed().objects().empty()) GroupEvents(memory);
    LinkPeople(EmbedCast(pictures_, face_models_, memory), memory);
    // Before the corrections, which `cineloom name` applies without moving a boundary.
    GroupEvents(memory);
    Correct(memory);
    NarrateExtractively(memory);
  }

 private:
  bool CanReadPictureTrack(const Memory& memory) const {
    const Model* recognizer = SubtitleRecognizerOf(unit_);
    return picture_track_ && recognizer != nullptr &&
           !HasReading(*picture_track_, recognizer, memory);
  }

  // Gives the track of picture subtitles whose text the memory then holds, or null.
  const BitmapTrack* UpdateReading(Memory& memory, const Checkpoint& checkpoint) const {
    if (!picture_track_ || !HasReading(*picture_track_, SubtitleRecognizerOf(unit_), memory))
      memory.mutable_observed()->clear_picture_subtitles();
    if (!picture_track_) return nullptr;
    try {
      if (CanReadPictureTrack(memory))
        ReadPictureTrack(*picture_track_, *SubtitleRecognizerOf(unit_), memory, checkpoint);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kBadInput) throw;
      AddNotice(memory, Notice::ERROR, kLinkStage, error.what());
      return nullptr;
    }
    if (HasReading(*picture_track_, nullptr, memory)) return &*picture_track_;
    AddWarning(memory, kLinkStage,
               fmt::format("the subtitles of {} are pictures; analyse it with --ocr to read them",
                           picture_track_->source));
    return nullptr;
  }

  Layer MakeLayer(const Memory& memory) const {
    std::vector<std::string> inputs;
    for (const Layer& layer : memory.provenance()) {
      if (!layer.sense().empty()) inputs.push_back(layer.key());
    }
    for (const CastPicture& picture : pictures_) inputs.push_back(picture.hash);
    for (const Lack* lack : lacks_) inputs.push_back(lack->role());
    if (FileExists(corrections_)) inputs.push_back(ContentKey(corrections_));
    std::string settings =
        inputs.empty() ? ""
                       : fmt::format(" people={} burnt_in={}", kLinkPeopleVersion, kBurntInVersion);
    settings += AskedSettings(memory.film().asked());
    if (picture_track_) {
      inputs.insert(inputs.end(), {picture_track_->key, picture_track_->source,
                                   memory.observed().picture_subtitles().weights()});
    }
    return LinkLayer(unit_.fingerprint(), unit_.film(), sidecars_, inputs, settings);
  }

  void Correct(Memory& memory) const {
    try {
      for (const Correction& correction : ReadCorrections(corrections_)) {
        if (const std::optional<std::string> reason = ApplyCorrection(correction, memory)) {
          AddWarning(
              memory, kLinkStage,
              fmt::format("{}: {} was not renamed {}: {}", Printable(corrections_.filename()),
                          QuoteValue(correction.from.name), QuoteValue(correction.to.name),
                          *reason));
        }
      }
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kBadInput) throw;
      AddNotice(memory, Notice::ERROR, kLinkStage, error.what());
    }
  }

  const FilmUnit& unit_;
  const Sidecars& sidecars_;
  fs::path corrections_;
  std::optional<BitmapTrack> picture_track_;
  std::vector<CastPicture> pictures_;
  // Null unless it has the model that embedded the memory's faces.
  const Toolkit* face_models_ = nullptr;
  std::vector<const Lack*> lacks_;
};

// Leaves only what came from the film's own file.
void ForgetLinkLayer(Memory& memory) {
  const auto erase_if = [](auto* list, const auto& unwanted) {
    list->erase(std::remove_if(list->begin(), list->end(), unwanted), list->end());
  };
  // Embedded tracks come first, so they keep their numbers.
  erase_if(memory.mutable_cues(),
           [&](const Cue& cue) { return !IsFromProbe(memory.tracks(cue.track())); });
  erase_if(memory.mutable_tracks(), [](const Track& track) { return !IsFromProbe(track); });
  for (Track& track : *memory.mutable_tracks()) {
    if (track.role() == Track::DIALOGUE) track.set_role(Track::ALTERNATE);
  }
  erase_if(memory.mutable_notices(),
           [](const Notice& notice) { return notice.stage() == kLinkStage; });
  erase_if(memory.mutable_provenance(),
           [](const Layer& layer) { return layer.stage() == kLinkStage; });
  memory.mutable_film()->clear_aliases();
  memory.clear_lines();
  memory.clear_characters();
  memory.clear_events();
  ForgetNarrative(memory);
  memory.clear_appearances();
  for (Shot& shot : *memory.mutable_shots()) shot.clear_objects();
}

// The probe, with the old archive's observations if they are of the same film.
Memory StartFromProbe(const UnitFiles& files) {
  Memory memory = files.ReadProbe();
  if (!FileExists(files.Archive())) return memory;
  const ArchiveReader archive(files.Archive());
  const Memory old = archive.ReadOnly({Memory::kProvenanceFieldNumber, Memory::kMediaFieldNumber});
  if (!HasLayer(old, ProbeLayer(memory.film().fingerprint()))) return memory;
  *memory.mutable_observed() =
      std::move(*archive.ReadOnly({Memory::kObservedFieldNumber}).mutable_observed());
  for (const Layer& layer : old.provenance()) {
    if (!layer.sense().empty()) *memory.add_provenance() = layer;
  }
  if (old.media().audio_stream() != memory.media().audio_stream()) ForgetSound(memory);
  return memory;
}

// What a model wrote was paid for, so it outlives the link wherever it still holds.
void KeepNarrative(const fs::path& old_archive, Memory& memory) {
  if (!FileExists(old_archive)) return;
  const Memory old =
      ArchiveReader(old_archive)
          .ReadAllBut({Memory::kFrameTicksFieldNumber, Memory::kObservedFieldNumber});
  if (old.film().fingerprint() != memory.film().fingerprint()) return;
  CarryLoans(old, memory);
  CarryNarrative(old, memory);
}

void AddHeard(const UnitFiles& files, Memory& memory) {
  Observed& observed = *memory.mutable_observed();
  if (files.Runs(kSpeechSense)) observed.MergeFrom(ReadObserved(files.Speech()));
  if (!files.Runs(kVoicesSense) && !files.Runs(kTranscriptSense)) return;
  for (const Range& range : SplitSpeech(memory.film(), observed))
    observed.MergeFrom(ReadObserved(files.Heard(range)));
}

}  // namespace

bool IsLinked(const FilmUnit& unit, const Sidecars& sidecars, const Memory& memory) {
  return LinkInputs(unit, sidecars, memory).AreIn(memory);
}

Memory LinkFilm(const FilmUnit& unit, const Checkpoint& checkpoint) {
  const UnitFiles files(unit);
  Memory memory;
  std::optional<ArchiveReader> old;
  KeyFramePictures pictures;
  if (files.Runs(kShotsSense)) {
    memory = StartFromProbe(files);
  } else {
    const ArchiveReader& archive = old.emplace(files.Archive());
    memory = archive.ReadAll();
    ForgetLinkLayer(memory);
    if (NeedsNewProbe(AskedOf(unit, memory), memory)) AdoptProbe(files.ReadProbe(), memory);
    pictures = [&archive](int key_frame) { return archive.ReadJpeg(key_frame); };
  }
  *memory.mutable_film()->mutable_asked() = AskedOf(unit, memory);
  for (const std::string& sense : unit.senses()) {
    if (sense != kAmbienceSense) RestartSense(sense, unit.toolkit(), memory);
  }
  AddHeard(files, memory);
  // A job without the stage `listen` leaves it to a later one.
  if (files.Runs(kAmbienceSense) && FileExists(files.Ambience())) {
    RestartSense(kAmbienceSense, unit.toolkit(), memory);
    memory.mutable_observed()->MergeFrom(ReadObserved(files.Ambience()));
  }
  if (files.Runs(kShotsSense)) {
    std::vector<fs::path> watched;
    for (const Range& range : SplitIntoRanges(memory)) watched.push_back(files.Watched(range));
    const bool by_network = StoredLayer(kCutsSense, memory) != nullptr;
    pictures = LinkShots(std::move(watched), by_network, memory, checkpoint);
    pictures = FitKeyFrames(std::move(pictures), memory, checkpoint);
    *memory.add_provenance() = WatchLayer(unit.fingerprint());
  }
  FitEmbeddings(memory);
  const Sidecars sidecars =
      FindSidecars(unit.film().path(), {unit.subtitles().begin(), unit.subtitles().end()});
  LinkInputs(unit, sidecars, memory).Link(memory, checkpoint);
  KeepNarrative(files.Archive(), memory);
  WriteArchive(files.Archive(), memory, pictures);
  return memory;
}

}  // namespace cineloom
