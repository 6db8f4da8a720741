#include "pipeline/story_units.h"

#include <fmt/format.h>

#include <algorithm>

#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "llm/reply_cache.h"
#include "media/image_file.h"
#include "memory/archive_corpus.h"
#include "memory/extractive.h"
#include "narrative/describe.h"
#include "narrative/narrate.h"
#include "pipeline/archived.h"
#include "pipeline/output_folder.h"
#include "pipeline/provenance.h"
#include "pipeline/unit_files.h"
#include "schema/stages.h"
#include "schema/unit.pb.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

fs::path RepliesOf(const StoryUnit& unit) {
  return RepliesFolder(unit.archives()) / (unit.film_id() + ".jsonl");
}

// What describe units leave there is good for one run. The next takes it from the replies again.
fs::path UnitFolder(const StoryUnit& unit) {
  return WorkFolder(unit.archives()) / "described" / unit.film_id();
}

const Server& ServerFor(const StoryUnit& unit, std::string_view stage) {
  return unit.reasoner().servers().at(std::string(stage));
}

// An archive's memory, in which all that the job's models should write is pending.
class Story {
 public:
  explicit Story(const StoryUnit& unit)
      : unit_(unit),
        path_(ArchivePath(unit.archives(), unit.film_id())),
        archive_(path_),
        memory_(archive_.ReadAll()) {
    CheckMemory(memory_, path_);
    EnsureNarrative(memory_);
    const bool other_describer = unit.describes() && !HasLayer(memory_, LayerFor(kDescribeStage));
    const bool other_narrator = unit.narrates() && !HasLayer(memory_, LayerFor(kNarrateStage));
    if (other_describer) {
      for (Shot& shot : *memory_.mutable_shots()) shot.clear_author();
    }
    if (other_narrator) {
      for (Event& event : *memory_.mutable_events()) event.clear_author();
      memory_.clear_acts();
      memory_.clear_statements();
    }
    if (other_describer || other_narrator) NarrateExtractively(memory_);
  }

  Memory& memory() { return memory_; }

  std::vector<Batch> ToDescribe() const {
    if (!unit_.describes()) return {};
    return ShotsToDescribe(memory_, ServerFor(unit_, kDescribeStage).pictures_per_request() > 0);
  }

  bool IsTold() const {
    return ToDescribe().empty() && !(unit_.narrates() && NeedsNarrating(memory_));
  }

  PictureSource Pictures() const {
    return
        [this](int key_frame, int side) { return ShrinkJpeg(archive_.ReadJpeg(key_frame), side); };
  }

  // Records that the job's model for this stage has been at work.
  void Sign(std::string_view stage) {
    auto& layers = *memory_.mutable_provenance();
    layers.erase(std::ranges::remove(layers, stage, &Layer::stage).begin(), layers.end());
    *layers.Add() = LayerFor(stage);
    Narration& narration = *memory_.mutable_narration();
    *(stage == kDescribeStage ? narration.mutable_described_by()
                              : narration.mutable_narrated_by()) = ServerFor(unit_, stage).model();
  }

  void Write() {
    if (std::ranges::count(memory_.shots(), Narration::MODEL, &Shot::author) == 0)
      memory_.mutable_narration()->clear_described_by();
    if (std::ranges::count(memory_.events(), Narration::MODEL, &Event::author) == 0)
      memory_.mutable_narration()->clear_narrated_by();
    WriteArchive(path_, memory_, [this](int key_frame) { return archive_.ReadJpeg(key_frame); });
  }

 private:
  // The evidence is no part of the key: the link stage makes pending whatever has lost its own.
  Layer LayerFor(std::string_view stage) const {
    const Server& server = ServerFor(unit_, stage);
    const bool describes = stage == kDescribeStage;
    const auto& prompts = unit_.reasoner().prompts();
    KeyBuilder key;
    if (describes) {
      key.Add(prompts.at("describe"));
    } else {
      for (const char* name : {"events", "acts", "story", "character", "condense"})
        key.Add(prompts.at(name));
    }
    std::string settings = "model=" + server.model();
    if (describes) settings += server.pictures_per_request() > 0 ? " pictures=yes" : " pictures=no";
    return MakeLayer(stage, describes ? kDescribeVersion : kNarrateVersion, settings, key);
  }

  const StoryUnit& unit_;
  fs::path path_;
  ArchiveReader archive_;
  Memory memory_;
};

// A model that wrote nothing has not upgraded the archive, and must not replace another's text.
void RequireSomeSummary(const Memory& memory) {
  const auto shots_by = [&](Narration::Author author) {
    return std::ranges::count(memory.shots(), author, &Shot::author);
  };
  if (shots_by(Narration::MODEL) > 0 || shots_by(Narration::FAILED) == 0) return;
  throw Error(ErrorKind::kBadInput, memory.notices().rbegin()->text());
}

}  // namespace

Outcome RunDescribe(const StoryUnit& unit, const Checkpoint& checkpoint, const Purse& purse) {
  Story story(unit);
  Outcome outcome;
  if (!unit.has_shots()) {
    if (story.IsTold()) {
      // A kill just after the archive was written leaves these undone.
      RemoveTree(UnitFolder(unit));
      MergeReplies(RepliesOf(unit));
      return ArchivedOutcome(story.memory(), /*kept=*/true);
    }
    Untold& untold = *outcome.mutable_untold();
    for (const Batch range : story.ToDescribe()) {
      ShotRange& shots = *untold.add_to_describe();
      shots.set_first(range.first);
      shots.set_count(range.count);
    }
    return outcome;
  }
  ReplyCache cache(RepliesOf(unit));
  const auto model = MakeClient(ServerFor(unit, kDescribeStage), cache, purse, unit.film_id(),
                                std::string(kDescribeStage));
  const Memory result =
      DescribeShots(std::move(story.memory()), {unit.shots().first(), unit.shots().count()},
                    {*model, unit.reasoner(), checkpoint}, story.Pictures());
  MakeFolders(UnitFolder(unit));
  WriteMessage(UnitFolder(unit) / std::to_string(unit.shots().first()), result);
  outcome.set_range_done(std::ranges::count(result.shots(), Narration::MODEL, &Shot::author) > 0);
  return outcome;
}

Outcome RunNarrate(const StoryUnit& unit, const Checkpoint& checkpoint, const Purse& purse) {
  Story story(unit);
  std::vector<Memory> results;
  for (const Batch range : story.ToDescribe())
    results.push_back(ReadMessage<Memory>(UnitFolder(unit) / std::to_string(range.first)));
  if (!results.empty()) {
    AddDescriptions(story.ToDescribe(), results, story.memory());
    RequireSomeSummary(story.memory());
    story.Sign(kDescribeStage);
    story.Write();  // Whatever becomes of the rest.
  }
  if (unit.narrates()) {
    ReplyCache cache(RepliesOf(unit));
    const auto model = MakeClient(ServerFor(unit, kNarrateStage), cache, purse, unit.film_id(),
                                  std::string(kNarrateStage));
    Narrate({*model, unit.reasoner(), checkpoint}, story.memory());
    story.Sign(kNarrateStage);
    story.Write();
  }
  RemoveTree(UnitFolder(unit));
  MergeReplies(RepliesOf(unit));
  return ArchivedOutcome(story.memory(), /*kept=*/false);
}

Outcome RunEstimate(const StoryUnit& unit, const Checkpoint& checkpoint) {
  Story story(unit);
  ReplyCache cache(RepliesOf(unit));
  Outcome outcome;
  Usage& total = *outcome.mutable_estimated();
  std::vector<Memory> results;
  for (const Batch range : story.ToDescribe()) {
    const auto model = MakeEstimator(ServerFor(unit, kDescribeStage), cache, total);
    results.push_back(DescribeShots(story.memory(), range, {*model, unit.reasoner(), checkpoint},
                                    story.Pictures()));
  }
  if (!results.empty()) AddDescriptions(story.ToDescribe(), results, story.memory());
  if (unit.narrates()) {
    const auto model = MakeEstimator(ServerFor(unit, kNarrateStage), cache, total);
    Narrate({*model, unit.reasoner(), checkpoint}, story.memory());
  }
  return outcome;
}

}  // namespace cineloom
