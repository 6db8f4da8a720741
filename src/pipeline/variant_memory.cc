#include "pipeline/variant_memory.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "inputs/job_study.h"
#include "memory/archive_corpus.h"
#include "memory/carry_narrative.h"
#include "memory/events.h"
#include "memory/extractive.h"
#include "pipeline/archived.h"
#include "pipeline/output_folder.h"
#include "pipeline/provenance.h"
#include "schema/stages.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

// Raise it when the same archive would give another variant.
constexpr int kDeriveVersion = 1;

// Those who are in the memory only because they speak: found by voice, or named by a subtitle.
void RemoveMereSpeakers(Memory& memory) {
  std::set<std::string> tagged;
  for (const Cue& cue : memory.cues()) tagged.insert(NameKey(cue.voice()));
  std::set<int> seen;
  for (const Appearance& one : memory.appearances()) seen.insert(one.character());
  google::protobuf::RepeatedPtrField<Character> kept;
  std::vector<int> new_rows;
  for (const Character& one : memory.characters()) {
    const bool bare = one.aliases().empty() && one.actor().empty() && one.description().empty() &&
                      one.faces().empty();
    const bool by_speech =
        one.origin() == Character::FOUND || (bare && tagged.contains(NameKey(one.name())));
    const bool stays = seen.contains(static_cast<int>(new_rows.size())) || !by_speech;
    new_rows.push_back(kept.size());
    if (stays) *kept.Add() = one;
  }
  memory.mutable_characters()->Swap(&kept);
  for (Appearance& one : *memory.mutable_appearances()) {
    if (one.character() >= 0) one.set_character(new_rows[one.character()]);
  }
}

void RemoveSpeakers(Memory& memory) {
  RemoveMereSpeakers(memory);
  for (Line& line : *memory.mutable_lines()) {
    line.set_character(-1);
    line.clear_basis();
    line.clear_voice();
  }
  for (Cue& cue : *memory.mutable_cues()) cue.clear_voice();
  for (Character& one : *memory.mutable_characters()) one.clear_voice_print();
  memory.mutable_observed()->clear_voices();
  memory.mutable_observed()->clear_lips();
  // Who speaks has had a say in their boundaries.
  memory.clear_events();
  GroupEvents(memory);
}

void RemoveAllButShots(Memory& memory) {
  memory.clear_events();
  for (Character& one : *memory.mutable_characters()) one.clear_description();
}

// The source's narrative is no part of the key, as none of it is kept.
Layer VariantLayer(const Memory& source, const Method& method) {
  KeyBuilder inputs;
  for (const Layer& layer : source.provenance()) {
    if (layer.stage() != kDescribeStage && layer.stage() != kNarrateStage) inputs.Add(layer.key());
  }
  for (const Character& one : source.characters()) inputs.Add(one.name());
  return MakeLayer("variant", kDeriveVersion,
                   fmt::format("no_dialogue_matching={} shots_only={}",
                               method.no_dialogue_matching(), method.shots_only()),
                   inputs);
}

bool IsDerived(const fs::path& archive, const Layer& layer) {
  try {
    return FileExists(archive) &&
           HasLayer(ArchiveReader(archive).ReadOnly({Memory::kProvenanceFieldNumber}), layer);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kNewerFormat) throw;
    return false;
  }
}

// An index finds its vectors by the content that they stand for, so with the source's at hand no
// key frame is embedded again. Without them it only takes longer.
void ShareVectors(const DeriveUnit& unit) {
  const fs::path from = WorkFolder(unit.source()) / "index" / unit.film_id();
  const fs::path to = WorkFolder(unit.archives()) / "index" / unit.film_id();
  if (!IsFolder(from)) return;
  MakeFolders(to);
  for (const fs::path& file : ListFolder(from)) {
    std::error_code ignored;
    if (file.filename().native().starts_with("vectors-"))
      fs::copy_file(file, to / file.filename(), ignored);
  }
}

}  // namespace

fs::path VariantArchives(const fs::path& archives, const MethodVariant& variant) {
  return variant.HasOwnMemory() ? archives / "variants" / variant.name : archives;
}

Outcome RunDerive(const DeriveUnit& unit) {
  const fs::path from = ArchivePath(unit.source(), unit.film_id());
  const fs::path to = ArchivePath(unit.archives(), unit.film_id());
  const ArchiveReader source(from);
  const Memory head =
      source.ReadOnly({Memory::kFilmFieldNumber, Memory::kProvenanceFieldNumber,
                       Memory::kCharactersFieldNumber, Memory::kNarrationFieldNumber});
  const Layer layer = VariantLayer(head, unit.method());
  const bool kept = IsDerived(to, layer);
  if (!kept) {
    Memory memory = source.ReadAll();
    CheckMemory(memory, from);
    ForgetNarrative(memory);
    if (unit.method().no_dialogue_matching()) RemoveSpeakers(memory);
    if (unit.method().shots_only()) RemoveAllButShots(memory);
    NarrateExtractively(memory);
    *memory.add_provenance() = layer;
    ShareVectors(unit);
    WriteArchive(to, memory, [&](int key_frame) { return source.ReadJpeg(key_frame); });
  }
  return ArchivedOutcome(head, kept);
}

DerivePhase::DerivePhase(const fs::path& archives, const MethodVariant& variant)
    : DerivePhase(archives, variant, ArchiveCorpus(archives).FilmIds()) {}

DerivePhase::DerivePhase(const fs::path& archives, const MethodVariant& variant,
                         const std::vector<std::string>& ids)
    : Phase("archive", VariantArchives(archives, variant), std::vector<double>(ids.size(), 1)),
      told_(ids.size()) {
  const fs::path own = VariantArchives(archives, variant);
  common_.set_source(fs::absolute(archives).native());
  common_.set_archives(fs::absolute(own).native());
  *common_.mutable_method() = variant.method;
  for (int index = 0; index < std::ssize(ids); ++index) item(index).id = ids[index];
  for (const std::string& id : ArchiveCorpus(own).FilmIds()) {
    if (!std::ranges::binary_search(ids, id)) RemoveTree(ArchivePath(own, id));
  }
}

std::optional<Unit> DerivePhase::Take() {
  if (next_ == std::ssize(told_)) return std::nullopt;
  Unit unit;
  unit.set_item(next_++);
  *unit.mutable_derive() = common_;
  unit.mutable_derive()->set_film_id(item(unit.item()).id);
  return unit;
}

void DerivePhase::Continue(const Unit& unit, const Outcome& outcome) {
  ItemReport& report = item(unit.item());
  report.state = outcome.archived().kept() ? ItemReport::State::kKept : ItemReport::State::kMade;
  report.detail = "derived";
  told_[unit.item()] = !outcome.archived().model().empty();
  End(unit.item());
}

}  // namespace cineloom
