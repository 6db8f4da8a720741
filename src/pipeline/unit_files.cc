#include "pipeline/unit_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "base/record_file.h"
#include "pipeline/output_folder.h"
#include "pipeline/provenance.h"
#include "pipeline/senses.h"
#include "schema/stages.h"
#include "schema/watch.pb.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

std::string KeyOf(const FilmUnit& unit) {
  KeyBuilder key;
  key.Add(WatchLayer(unit.fingerprint()).key());
  const TrackChoices& tracks = unit.film().tracks();
  if (tracks.has_audio_language()) key.Add("audio").Add(tracks.audio_language());
  if (tracks.has_subtitle_offset_ms()) key.Add("offset").Add(tracks.subtitle_offset_ms());
  for (const std::string& sense : unit.senses()) {
    key.Add(sense);
    if (sense != kShotsSense)
      key.Add(SenseLayer(sense, unit.fingerprint(), unit.toolkit()).value_or(Layer()).key());
  }
  return key.Finish();
}

}  // namespace

UnitFiles::UnitFiles(const FilmUnit& unit)
    : unit_(unit),
      top_(WorkFolder(unit.archives()) / "units" / unit.film().id()),
      folder_(top_ / KeyOf(unit)) {}

fs::path UnitFiles::Archive() const { return ArchivePath(unit_.archives(), unit_.film().id()); }

bool UnitFiles::Runs(std::string_view sense) const {
  return std::ranges::count(unit_.senses(), sense) > 0;
}

bool UnitFiles::HasProbe() const { return IsWholeRecordFile(folder_ / kProbeStage); }

Memory UnitFiles::ReadProbe() const {
  auto memory = ReadMessage<Memory>(folder_ / kProbeStage);
  memory.mutable_film()->set_path(unit_.film().path());  // It may have moved since.
  return memory;
}

void UnitFiles::StartWith(const Memory& probed) const {
  Remove();
  MakeFolders(folder_);
  WriteMessage(folder_ / kProbeStage, probed);
}

fs::path UnitFiles::Speech() const { return folder_ / kSpeechSense; }

fs::path UnitFiles::Ambience() const { return folder_ / kAmbienceSense; }

fs::path UnitFiles::Heard(const Range& range) const {
  return folder_ / fmt::format("{}-{}", kListenStage, range.start_ticks());
}

fs::path UnitFiles::Watched(const Range& range) const {
  return folder_ / fmt::format("{}-{}", kWatchStage, range.start_ticks());
}

bool UnitFiles::AreWhole() const {
  return !IsFolder(folder_) || std::ranges::all_of(ListFolder(folder_), IsWholeRecordFile);
}

void UnitFiles::Remove() const { RemoveTree(top_); }

void WriteMessage(const fs::path& file, const google::protobuf::MessageLite& message) {
  RecordWriter writer(file);
  writer.Add(message.SerializeAsString());
  writer.Publish();
}

void ReadMessageInto(const fs::path& file, google::protobuf::MessageLite& message) {
  if (!message.ParseFromString(RecordReader(file).Next().value_or("")))
    throw Error(ErrorKind::kSystem, Printable(file) + " has the wrong layout");
}

void WriteObserved(const fs::path& file, const Observed& observed) {
  Observation record;  // Unlike `observed`, it never serialises to nothing.
  *record.mutable_sensed() = observed;
  WriteMessage(file, record);
}

Observed ReadObserved(const fs::path& file) {
  return std::move(*ReadMessage<Observation>(file).mutable_sensed());
}

}  // namespace cineloom
