#include "bench/ave_result.h"

#include <fmt/format.h>

#include <utility>

#include "base/files.h"
#include "bench/ave_checklist.h"
#include "bench/judge_media.h"

namespace cineloom::judging::ave {
namespace {

Json DisabledPart() { return {{"enabled", false}, {"score", nullptr}, {"raw_score", nullptr}}; }

Json FailedPart(const Json& cause) {
  return {{"enabled", true},
          {"success", false},
          {"score", nullptr},
          {"raw_score", nullptr},
          {"warning", cause}};
}

Json AsShare(const Json& percent) {
  return percent.is_number() ? Json(percent.get<double>() / 100) : Json();
}

bool IsFinishedPart(const Json& part, const char* scores) {
  return Member(part, "enabled") == true && Member(part, "success") == true &&
         Member(part, scores).is_object();
}

}  // namespace

SampleResult::SampleResult(const Sample& sample, std::filesystem::path folder)
    : sample_(sample),
      folder_(std::move(folder)),
      checklist_(DisabledPart()),
      realism_(DisabledPart()) {}

void SampleResult::Resume(const ResultKeys& keys, const Json& judge) {
  const std::filesystem::path file = folder_ / "eval_result.json";
  // A damaged one is made again, from the kept replies.
  const Json row = FileExists(file) ? ParseStrictly(ReadFile(file)).value_or(Json()) : Json();
  const Json earlier = ReadProvenance(folder_ / "judged.json");
  const auto agrees = [&](const char* name, const std::string& key) {
    const std::string old = MemberText(earlier, name);
    provenance_[name] = key.empty() ? old : key;
    return old.empty() || key.empty() || old == key;
  };
  const bool same_videos = agrees("videos", keys.videos);
  const bool same_weights = agrees("weights", keys.weights);
  const bool same_judge = agrees("judge", keys.judge);
  if (agrees("texts", keys.texts) && same_judge && same_videos) {
    if (IsFinishedPart(Member(row, "checklist"), "metrics")) checklist_ = row["checklist"];
    const Json& realism = Member(row, "realism");
    // The judge may hear by now. If not, its kept reply is read again.
    const bool unheard = !judge.is_null() && !earlier.empty() && realism.contains("warning") &&
                         HasSoundTrack(sample_.edited);
    if (IsFinishedPart(realism, "scores") && !unheard) realism_ = realism;
  }
  const bool resumed = HasChecklist() || HasRealism();
  provenance_["on_trust"] = resumed && (earlier.empty() || IsTruthy(Member(earlier, "on_trust")));
  provenance_["judge_record"] =
      judge.is_null() && resumed ? Member(earlier, "judge_record") : judge;

  for (const std::string_view metric : kObjectiveMetrics) {
    const Json& detail = Member(Member(row, "objective_metric_details"), metric);
    const bool imported = Member(detail, "details").contains("imported_from");
    if (same_videos && same_weights && Member(detail, "score").is_number() && !imported)
      details_[metric] = detail;
  }
}

void SampleResult::NoteUnanswered(std::string question, std::string text, std::string cause) {
  unanswered_.push_back(
      {sample_.identity.at("id"), std::move(question), std::move(text), std::move(cause)});
}

void SampleResult::WithholdChecklist(const std::string& cause) {
  checklist_ = FailedPart(cause);
  NoteUnanswered("checklist", "", cause);
}

void SampleResult::SetChecklist(const Json& questions, const Json& output) {
  const std::string edit_type = MemberText(sample_.checklist, "edit_type");
  checklist_file_ = {{"video_name", sample_.stem},
                     {"source_video", sample_.source.native()},
                     {"edited_video", sample_.edited.native()},
                     {"checklist_used", sample_.checklist_file.native()},
                     {"edit_type", edit_type},
                     {"edit_category", EditCategory(sample_.checklist)},
                     {"timestamp", TimeNow("%Y%m%d_%H%M%S")}};
  Json error = Member(output, "error");
  const bool failed = !error.is_null();
  if (!failed)
    checklist_file_["evaluation"] = EvaluateChecklist(questions, output.at("replies"), edit_type);
  for (const Json& question : questions) {
    const Json cause =
        failed ? error : Member(output.at("beyond"), MemberText(question, "modality_tag"));
    if (cause.is_null()) continue;
    NoteUnanswered(MemberText(question, "question_id"), MemberText(question, "question"), cause);
    error = cause;
  }
  checklist_file_["success"] = error.is_null();
  if (!error.is_null()) checklist_file_["error"] = error;

  const Json metrics = ChecklistMetrics(Member(checklist_file_, "evaluation"));
  const Json& intent = metrics.at("editing_intent").at("overall");
  checklist_ = {{"enabled", true},
                {"success", error.is_null()},
                {"score", AsShare(intent)},
                {"raw_score", intent},
                {"score_source", "checklist_summary.editing_intent"},
                {"metrics", metrics},
                {"checklist_path", sample_.checklist_file.native()},
                {"evaluation_path", ChecklistFile().native()}};
}

void SampleResult::SetRealism(const Json& output) {
  if (output.contains("error")) {
    realism_ = FailedPart(output["error"]);
    NoteUnanswered("realism", "", output["error"]);
    return;
  }
  realism_file_ = output.at("evaluation");
  const Json overall = realism_file_.at("scores").at("overall");
  realism_ = {{"enabled", true}};
  realism_.update(realism_file_);
  realism_.update({{"score", AsShare(overall)},
                   {"raw_score", overall},
                   {"evaluation_path", RealismFile().native()}});
}

void SampleResult::SetMetric(std::string_view metric, const Json& detail) {
  details_[metric] = {{"metric", metric}};
  details_[metric].update(detail);
}

Json SampleResult::Row() const {
  Json row = sample_.identity;
  const Json& active = Routing().at(sample_.category);
  Json scores;
  for (const std::string_view metric : kObjectiveMetrics) scores[metric] = nullptr;
  Json details = Json::object();
  Json warnings = Json::array();
  const auto warn = [&](const std::string& name, const Json& part) {
    if (IsTruthy(Member(part, "warning")))
      warnings.push_back(fmt::format("{}: {}", name, AsText(part["warning"])));
  };
  for (const std::string metric : active) {
    if (!HasMetric(metric)) continue;
    scores[metric] = details_[metric].at("score");
    warn(metric, details[metric] = details_[metric]);
  }
  warn("checklist", checklist_);
  warn("realism", realism_);
  row.update({{"active_metrics", active},
              {"objective_scores", scores},
              {"objective_metric_details", details},
              {"checklist", checklist_},
              {"realism", realism_},
              {"warnings", warnings},
              {"output_dir", folder_.native()},
              {"scores",
               {{"objective_score", nullptr},
                {"checklist_score", Member(checklist_, "score")},
                {"checklist_raw_score", Member(checklist_, "raw_score")},
                {"realism_score", Member(realism_, "score")},
                {"realism_raw_score", Member(realism_, "raw_score")}}}});
  return row;
}

void SampleResult::Write() const {
  const std::filesystem::path file = folder_ / "eval_result.json";
  // What an earlier run paid for outlasts a video that has gone missing.
  if (sample_.is_twin || (!sample_.fault.empty() && FileExists(file))) return;
  const std::string text = Indented(Row()) + "\n";
  // No crash may leave the old result under the new keys.
  if (FileExists(file) && ReadFile(file) != text) RemoveTree(file);
  WriteProvenance(folder_ / "judged.json", provenance_);
  if (!checklist_file_.is_null()) PublishJson(ChecklistFile(), checklist_file_);
  if (!realism_file_.is_null()) PublishJson(RealismFile(), realism_file_);
  if (!FileExists(file)) PublishFile(file, text);
}

}  // namespace cineloom::judging::ave
