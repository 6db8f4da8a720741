#include "pipeline/edit_units.h"

#include <fmt/format.h>

#include <algorithm>

#include "agents/archive_aids.h"
#include "agents/planner.h"
#include "agents/thinker.h"
#include "base/error.h"
#include "base/files.h"
#include "memory/archive_corpus.h"
#include "pipeline/edit_exports.h"
#include "pipeline/edit_folder.h"
#include "pipeline/edit_reasoner.h"
#include "pipeline/render_unit.h"
#include "schema/unit.pb.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void Fail(const std::string& cause) { throw Error(ErrorKind::kBadInput, cause); }

FilmFolders FilmFoldersOf(const EditUnit& unit) {
  return {unit.film_folders().begin(), unit.film_folders().end()};
}

Outcome Describe(const EditVersion& version, bool kept, bool rendered) {
  Outcome outcome;
  Edited& edited = *outcome.mutable_edited();
  edited.set_kept(kept);
  edited.set_refusal(CleanText(version.plan.refusal.value_or("")));
  edited.set_rendered(rendered);
  edited.set_seconds(version.plan.timeline.Seconds());
  edited.set_clips(static_cast<int>(version.plan.timeline.clips.size()));
  for (const std::string& warning : version.plan.warnings) edited.add_warnings(CleanText(warning));
  return outcome;
}

// Runs `work`. If it fails, says so in result.json, unless `keep_result` or the edit is not ours to
// touch. `reasoner` may be null.
template <typename Work>
Outcome RecordingFailure(const EditUnit& unit, bool keep_result, const EditReasoner* reasoner,
                         const Work& work) {
  try {
    return work();
  } catch (const std::exception& error) {
    const ErrorKind kind = KindOf(error);
    if (!keep_result && kind != ErrorKind::kStopped && kind != ErrorKind::kNewerFormat) {
      EditFolder(unit.folder())
          .WriteFailure(unit.instruction().text(), error.what(),
                        reasoner != nullptr ? reasoner->Dollars() : 0);
    }
    throw;
  }
}

// The last version, after a timeline.json that was changed by hand has become one.
std::optional<EditVersion> CurrentVersion(const EditFolder& folder, bool replan) {
  try {
    std::optional<EditVersion> version = folder.LastVersion();
    if (!version) return version;
    if (std::optional<EditVersion> by_hand = folder.ChangedByHand(*version)) {
      folder.Append(*by_hand);
      return by_hand;
    }
    return version;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kBadInput) throw;
    if (replan) return std::nullopt;
    Fail(fmt::format("{}; mend it, or use --replan", error.what()));
  }
}

bool SameRequest(const EditVersion& a, const EditVersion& b) {
  return a.instruction == b.instruction && a.sources == b.sources;
}

// A setting that is left out is no change: it is in the timeline already.
std::optional<std::string> ChangedSetting(const EditVersion& last, const EditVersion& wanted) {
  for (const auto& [name, value] : wanted.settings) {
    const auto found = last.settings.find(name);
    if (found == last.settings.end() || found->second != value) return name;
  }
  return std::nullopt;
}

// `wanted` is the version that planning would start from now.
bool NeedsPlan(const EditFolder& folder, const std::optional<EditVersion>& last,
               const EditVersion& wanted, bool finished) {
  if (!last) {
    if (!FileExists(folder.video())) return true;
    Fail(Printable(folder.video()) + " is in the way; use another id, or --replan to replace it");
  }
  if (last->author != kUserAuthor && (last->plan.refusal || !finished)) {
    return !SameRequest(*last, wanted) || last->author != wanted.author ||
           last->corpus != wanted.corpus || ChangedSetting(*last, wanted);
  }
  if (SameRequest(*last, wanted)) {
    const std::optional<std::string> changed = ChangedSetting(*last, wanted);
    if (!changed || last->author == kUserAuthor) return false;
    Fail(fmt::format("{} was not made with this --{}; use another id, or --replan to replace it",
                     Printable(folder.path()), *changed));
  }
  Fail(fmt::format("{} holds the edit for {}; use another id, or --replan to replace it",
                   Printable(folder.path()), QuoteValue(last->instruction)));
}

// An edit that is finished stays so, even if its archives have gone.
std::optional<std::string> KeepExports(const EditUnit& unit, const Timeline& timeline) {
  const EditFolder folder(unit.folder());
  try {
    if (!HasCurrentExports(folder, timeline, unit.archives(), FilmFoldersOf(unit)))
      WriteExports(folder, timeline, unit.archives(), FilmFoldersOf(unit));
    return std::nullopt;
  } catch (const Error& error) {
    return CleanText(fmt::format("its exports were not written: {}", error.what()));
  }
}

// Makes the folder's other files agree with `version`. result.json goes first and comes back last,
// so it never speaks for files of another version.
Outcome BringUpToDate(const EditUnit& unit, const EditVersion& version, const EditResult& result) {
  const EditFolder folder(unit.folder());
  const bool current = result.version == version.number && !unit.replan();
  const bool outgrown = result.preview && unit.will_render() && !unit.preview();
  const bool has_video = current && result.rendered && !outgrown && FileExists(folder.video()) &&
                         FileExists(folder.captions());
  const bool kept = current && result.rendered == has_video;
  if (!kept) folder.RemoveResult();
  if (version.plan.refusal) {
    folder.RemoveTimeline();
  } else {
    if (!kept || !folder.ReadTimeline(version.number)) folder.WriteTimeline(version);
    if (unit.will_render() && !has_video) {
      Outcome outcome;
      outcome.set_needs_render(true);
      return outcome;
    }
  }
  Outcome outcome = Describe(version, kept, has_video);
  if (!kept) {
    folder.RemoveVideo();
    if (!version.plan.refusal)
      WriteExports(folder, version.plan.timeline, unit.archives(), FilmFoldersOf(unit));
    folder.WriteResult(version, /*rendered=*/false);
  } else if (!version.plan.refusal) {
    if (const std::optional<std::string> warning = KeepExports(unit, version.plan.timeline))
      outcome.mutable_edited()->add_warnings(*warning);
  }
  return outcome;
}

}  // namespace

EditUnits::EditUnits() = default;

EditUnits::~EditUnits() = default;

EditUnits::OpenArchives EditUnits::OpenCorpus(const EditUnit& unit) {
  const std::scoped_lock lock(mutex_);
  if (open_.catalogue && open_.folder == unit.archives()) return open_;
  const auto corpus = std::make_shared<const ArchiveCorpus>(unit.archives());
  open_ = {unit.archives(), corpus->Key(),
           std::make_shared<Catalogue>(corpus, AidsFor(corpus, unit.toolkit()))};
  return open_;
}

Outcome EditUnits::RunPlan(const EditUnit& unit, const Purse& purse) {
  const EditFolder folder(unit.folder());
  const EditResult result = folder.ReadResult();
  const bool finished = result.status == "compiled";
  EditReasoner reasoner(unit, purse);
  return RecordingFailure(unit, /*keep_result=*/finished || unit.estimate(), &reasoner, [&] {
    const OpenArchives archives = OpenCorpus(unit);
    const Instruction& instruction = unit.instruction();
    const std::unique_ptr<Thinker> thinker = reasoner.MakeThinker(*archives.catalogue);
    EditVersion wanted{0,
                       instruction.text(),
                       {instruction.sources().begin(), instruction.sources().end()},
                       thinker->Version(),
                       archives.key,
                       {}};
    wanted.archives = unit.archives();
    wanted.settings = {unit.editor().begin(), unit.editor().end()};
    if (unit.estimate()) {
      if (unit.replan() || NeedsPlan(folder, folder.LastVersion(), wanted, finished))
        MakePlan(*archives.catalogue, instruction, *thinker);
      return reasoner.Estimated();
    }
    folder.Tidy();
    const std::optional<EditVersion> last = CurrentVersion(folder, unit.replan());
    // A job that only renders has no reasoner of its own to prefer.
    if (last && !unit.may_plan()) wanted.author = last->author;
    const bool needs_plan = unit.replan() || NeedsPlan(folder, last, wanted, finished);
    if (last && !needs_plan) return BringUpToDate(unit, *last, result);
    if (!unit.may_plan()) Fail("it needs the stage plan, which this job leaves out");
    wanted.plan = MakePlan(*archives.catalogue, instruction, *thinker, wanted.settings);
    wanted.cost_usd = reasoner.Dollars();
    reasoner.MergeKeptReplies();
    const bool unchanged = last && SameRequest(*last, wanted) && last->author == wanted.author &&
                           last->corpus == wanted.corpus && last->settings == wanted.settings &&
                           last->plan.timeline.dressing == wanted.plan.timeline.dressing;
    if (unchanged) return BringUpToDate(unit, *last, result);
    folder.Append(wanted);
    return BringUpToDate(unit, wanted, {});
  });
}

Outcome EditUnits::RunRender(const EditUnit& unit, const Checkpoint& checkpoint) {
  return RecordingFailure(unit, /*keep_result=*/false, nullptr, [&] {
    const EditFolder folder(unit.folder());
    const std::optional<EditVersion> version = folder.LastVersion();
    if (!version) Fail(Printable(folder.path()) + " has lost its history; run the command again");
    const FilmFolders films = FilmFoldersOf(unit);
    WriteExports(folder, version->plan.timeline, unit.archives(), films);
    return Describe(
        RenderEdit(folder, *version, unit.archives(), films, unit.preview(), checkpoint),
        /*kept=*/false, /*rendered=*/true);
  });
}

}  // namespace cineloom
