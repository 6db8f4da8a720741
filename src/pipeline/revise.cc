#include "pipeline/revise.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "agents/archive_aids.h"
#include "agents/revision.h"
#include "agents/thinker.h"
#include "base/error.h"
#include "base/files.h"
#include "base/progress.h"
#include "base/signals.h"
#include "inputs/json_input.h"
#include "memory/archive_corpus.h"
#include "pipeline/edit_exports.h"
#include "pipeline/edit_reasoner.h"
#include "pipeline/lone_unit.h"
#include "pipeline/output_folder.h"
#include "pipeline/pages.h"
#include "pipeline/render_unit.h"
#include "pipeline/spending.h"
#include "pipeline/toolkit_check.h"
#include "report/edit_page.h"
#include "report/page.h"
#include "text/strings.h"
#include "text/text_file.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

Json ReadPatchFile(const fs::path& path) {
  const TextFile file(path, ErrorKind::kUsage);
  file.RequireKnownEncoding();
  try {
    Json patch = Json::parse(PlainJsonOf(file));
    return patch.contains("op") ? Json::array({patch}) : patch;
  } catch (const Json::exception& error) {
    const std::string_view text = error.what();
    file.Fail(0, text.substr(text.find(' ') + 1));  // Without the library's own code for it.
  }
}

// timeline.json shows its version, so a patch may test that.
Json WithoutVersionTests(Json patch, int version) {
  if (!patch.is_array()) return patch;
  for (Json& operation : patch) {
    if (TextAt(operation, "op") != "test" || TextAt(operation, "path") != "/version") continue;
    if (operation.value("value", Json()) != version)
      throw Error(ErrorKind::kBadInput, fmt::format("the edit is now at version {}", version));
    // In place, so that the other operations keep their numbers.
    operation = {{"op", "copy"}, {"from", "/format_version"}, {"path", "/format_version"}};
  }
  return patch;
}

// The folder of the job that made the edit. That of a job with variants is two further up.
fs::path JobFolderOf(const fs::path& edit) {
  const fs::path above = edit.parent_path().parent_path().parent_path();
  const bool of_a_variant = edit.parent_path().filename().native().starts_with("run-") &&
                            !FileExists(edit.parent_path() / "status.json") &&
                            FileExists(above / "status.json");
  return of_a_variant ? above : edit.parent_path();
}

// Removes a folder when it goes.
class StagingFolder : public EditFolder {
 public:
  explicit StagingFolder(const fs::path& folder) : EditFolder(folder) {
    RemoveTree(path());
    MakeFolders(path());
  }
  StagingFolder(const StagingFolder&) = delete;
  StagingFolder& operator=(const StagingFolder&) = delete;
  ~StagingFolder() {
    std::error_code ignored;
    fs::remove_all(path().parent_path(), ignored);
  }
};

class Reviser {
 public:
  explicit Reviser(RevisionRequest request)
      : request_(std::move(request)),
        spec_(request_.spec),
        folder_(fs::canonical(request_.edit)),
        job_folder_(JobFolderOf(folder_.path())),
        lock_(job_folder_) {}

  std::string Run() {
    last_ = folder_.LastVersion().value_or(EditVersion());
    TakeChangeByHand();
    EditVersion next = request_.restore ? Restored(*request_.restore) : Revised();
    if (next.plan.refusal && !request_.restore) {
      return fmt::format("refused: {}\n{} stays as it was.\n", *next.plan.refusal,
                         Printable(request_.edit));
    }
    next.number = last_.number + 1;
    next.author = kUserAuthor;
    next.archives = spec_.archives;
    const StagingFolder staged(WorkFolder(job_folder_) / "revising" / folder_.path().filename());
    const EditVersion shown = Stage(staged, next);
    for (EditVersion& version : unsaved_) folder_.Append(version);
    folder_.Append(next);
    folder_.TakeFilesOf(staged);
    WritePages();
    return Summary(shown);
  }

 private:
  void TakeChangeByHand() {
    try {
      if (std::optional<EditVersion> by_hand = folder_.ChangedByHand(last_))
        last_ = unsaved_.emplace_back(std::move(*by_hand));
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kBadInput) throw;
      if (!request_.restore)
        throw Error(error.kind(), fmt::format("{}; mend it, or use --restore", error.what()));
    }
  }

  void FindArchives() {
    if (spec_.archives.empty()) spec_.archives = last_.archives;
    if (IsFolder(spec_.archives)) return;
    throw Error(
        ErrorKind::kUsage,
        spec_.archives.empty()
            ? "this edit does not say where its archives are; give their folder to --archives"
            : fmt::format("the archives are not in {}; give their folder to --archives",
                          Printable(spec_.archives)));
  }

  EditVersion Restored(int number) {
    if (number > last_.number) {
      throw Error(ErrorKind::kUsage, fmt::format("there is no version {}; the edit has {}", number,
                                                 Counted(last_.number, "version")));
    }
    EditVersion version = number == last_.number ? last_ : folder_.Version(number);
    FindArchives();
    version.change = fmt::format("restore version {}", number);
    version.cost_usd = last_.cost_usd;
    // What later revisions need of the old messages stays with them.
    version.plan.history.insert(version.plan.history.begin(), {Agent::kUser, Agent::kManager,
                                                               MessageKind::kNote, version.change});
    return version;
  }

  EditVersion Revised() {
    const std::optional<Json> patch =
        request_.patch.empty() ? std::nullopt : std::optional(ReadPatchFile(request_.patch));
    if (last_.plan.refusal) {
      throw Error(
          ErrorKind::kUsage,
          fmt::format("{} was refused, so it has nothing to revise; compile another "
                      "instruction{}",
                      Printable(request_.edit), last_.number > 1 ? ", or use --restore" : ""));
    }
    FindArchives();
    spec_.edits = folder_.path().parent_path();
    Spending spending(spec_.budget_usd);
    spending.Include(spec_.edits);
    const bool asks = spec_.AsksModelTo(kPlanStage);
    if (asks) spending.CheckServers({kPlanStage}, spec_.edits, spec_);
    AddPlanningModels(spec_);

    EditVersion next = last_;
    next.change = Describe();
    next.changes.push_back(next.change);
    for (const auto& [name, value] : spec_.editor) next.settings[name] = value;
    const auto plan = [&](const Checkpoint& /*checkpoint*/, const Purse& purse) {
      Think(patch ? &*patch : nullptr, purse, next);
    };
    RunLoneUnit("revising", plan, asks ? &spending.TreasuryOf(spec_.edits) : nullptr);
    if (asks) {
      JobReport report;
      spending.AddTo(report);
      costs_ = FormatCosts(report.costs);
    }
    return next;
  }

  std::string Describe() const {
    if (!request_.patch.empty()) return "the patch " + Printable(request_.patch.filename());
    std::vector<std::string> words = {request_.follow_up};
    std::erase(words, "");
    for (const auto& [name, value] : spec_.editor)
      words.push_back(fmt::format("--{} {}", name, value));
    return fmt::to_string(fmt::join(words, " "));
  }

  void Think(const Json* patch, const Purse& purse, EditVersion& next) const {
    EditUnit unit;
    Instruction& instruction = *unit.mutable_instruction();
    instruction.set_id(folder_.path().filename());
    instruction.set_text(last_.instruction);
    instruction.mutable_sources()->Add(last_.sources.begin(), last_.sources.end());
    unit.set_folder(folder_.path());
    *unit.mutable_reasoner() = spec_.reasoner;
    const auto corpus = std::make_shared<const ArchiveCorpus>(spec_.archives);
    const Catalogue catalogue(corpus, AidsFor(corpus, spec_.toolkit));
    EditReasoner reasoner(unit, purse);
    const std::unique_ptr<Thinker> thinker = reasoner.MakeThinker(catalogue);
    if (patch != nullptr) {
      next.plan = PatchPlan(catalogue, *thinker, instruction, last_.plan,
                            WithoutVersionTests(*patch, last_.number));
    } else {
      const auto music = next.settings.find("music");
      next.plan = RevisePlan(
          catalogue, *thinker, instruction, last_.plan,
          {request_.follow_up, spec_.editor, music == next.settings.end() ? "" : music->second});
    }
    next.cost_usd += reasoner.Dollars();
    reasoner.MergeKeptReplies();
  }

  // Gives the version with what rendering has to add.
  EditVersion Stage(const EditFolder& staged, EditVersion version) const {
    if (!version.plan.refusal) {
      staged.WriteTimeline(version);
      WriteExports(staged, version.plan.timeline, spec_.archives, spec_.film_folders);
    }
    if (version.plan.refusal || !spec_.stages.contains(kRenderStage)) {
      staged.WriteResult(version, /*rendered=*/false);
      return version;
    }
    RunLoneUnit("rendering", [&](const Checkpoint& checkpoint, const Purse& /*purse*/) {
      version = RenderEdit(staged, version, spec_.archives, spec_.film_folders, spec_.preview,
                           checkpoint);
    });
    return version;
  }

  void WritePages() const {
    try {
      RefreshEditPage(
          folder_.path(), [&](const fs::path&) { return spec_.archives; }, PageFor::kCompiled);
    } catch (const std::exception& error) {
      Log(fmt::format("warning: the edit's report was not written: {}", error.what()));
    }
    if (FileExists(job_folder_ / kReportName)) RefreshFolderPage(job_folder_);
  }

  std::string Summary(const EditVersion& version) const {
    const Plan& plan = version.plan;
    if (plan.refusal)
      return fmt::format("Version {} is refused: {}\n", version.number, *plan.refusal);
    const fs::path made = FileExists(folder_.video()) ? folder_.video() : folder_.timeline();
    std::string text =
        fmt::format("Version {}: {}  ({:.1f} s, {})\n", version.number,
                    Printable((request_.edit / made.filename()).lexically_normal()),
                    plan.timeline.Seconds(), Counted(std::ssize(plan.timeline.clips), "clip"));
    for (const AgentMessage& message : plan.history) {
      if (!request_.restore && message.sender == Agent::kEditor && message.receiver == Agent::kUser)
        text += fmt::format("  {}\n", message.text);
    }
    for (const std::string& warning : plan.warnings)
      text += fmt::format("  warning: {}\n", warning);
    return text + costs_;
  }

  RevisionRequest request_;
  JobSpec& spec_;
  EditFolder folder_;
  fs::path job_folder_;
  OutputFolder lock_;
  EditVersion last_;
  // A timeline.json that was changed by hand becomes a version only if the revision does.
  std::vector<EditVersion> unsaved_;
  std::string costs_;
};

}  // namespace

std::string ReviseEdit(RevisionRequest request) {
  RequireEdit(request.edit);
  CatchStopSignals();
  const fs::path edit = request.edit;
  try {
    return Reviser(std::move(request)).Run();
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kUsage) throw;
    throw Error(error.kind(), fmt::format("{} was not revised: {}", Printable(edit), error.what()));
  }
}

}  // namespace cineloom
