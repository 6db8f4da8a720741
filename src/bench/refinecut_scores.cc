#include "bench/refinecut_scores.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <map>

#include "base/files.h"
#include "bench/judging_outputs.h"
#include "bench/score_tables.h"
#include "refinecut/task.h"
#include "text/strings.h"

namespace cineloom::refinecut {
namespace {

using judging::Json;

struct Term {
  const char* key;
  const char* title;
};

constexpr auto kTerms = std::to_array<Term>({{"ves", "VES"},
                                             {"ves_zero", "VES zero"},
                                             {"final_csr", "CSR"},
                                             {"hard_pass", "Hard pass"},
                                             {"pasr", "PASR"},
                                             {"req_clip_recall", "Recall"},
                                             {"duration_pass", "Duration"},
                                             {"timeline_validity", "Valid"},
                                             {"no_regression", "No regression"},
                                             {"converged_at_3", "Converged"}});

Json MeansOf(const std::vector<const Json*>& records) {
  Json means{{"tasks", records.size()}};
  for (const Term& term : kTerms) {
    std::vector<Json> values;
    values.reserve(records.size());
    for (const Json* record : records) values.push_back(record->at(term.key));
    means[term.key] = judging::MeanOfNumbers(values);
  }
  return means;
}

Json RowOfMeans(const std::string& name, const Json& means) {
  Json row{{"Type", name}, {"Tasks", means.at("tasks")}};
  for (const Term& term : kTerms) {
    const Json& mean = means.at(term.key);
    row[term.title] = mean.is_null() ? mean : Json(fmt::format("{:.3f}", mean.get<double>()));
  }
  return row;
}

Json RowOfTask(const Json& record) {
  Json row{{"task_id", record.at("task_id")}, {"task_type", record.at("task_type")}};
  for (const Term& term : kTerms) row[term.key] = record.at(term.key);
  row["steps"] = record.at("steps").size();
  row["placeholders"] = PlaceholderIds(record.at("timeline")).size();
  return row;
}

}  // namespace

std::string Shortfall(const Json& record) {
  const Json& last = record.at("steps").back();
  if (const Json& conflict = record.at("conflict"); !conflict.is_null()) {
    return fmt::format("conflict of {}: {}",
                       fmt::join(conflict.at("item_ids").get<std::vector<std::string>>(), ", "),
                       judging::MemberText(conflict, "reason"));
  }
  if (record.at("timeline_validity") == 0)
    return "no patch was applied: " + judging::MemberText(last, "error");
  std::vector<std::string> faults;
  for (const Json& entry : record.at("ledger")) {
    if (entry.at("satisfied") == true) continue;
    faults.push_back(fmt::format("{} fails: {}", judging::MemberText(entry, "item_id"),
                                 judging::MemberText(entry, "evidence")));
  }
  if (record.at("duration_pass") == 0)
    faults.emplace_back("its length misses the target by over 2 s");
  return fmt::to_string(fmt::join(faults, "; "));
}

std::string WriteTaskScores(const Json& planner, const Json& records, const Json& failed,
                            const std::filesystem::path& folder) {
  std::vector<const Json*> all;
  std::map<std::string, std::vector<const Json*>> of_type;
  Json csv = Json::array();
  Json shortfalls = Json::array();
  Json unfilmed = Json::array();
  for (const Json& record : records) {
    all.push_back(&record);
    if (const Json& type = record.at("task_type"); !type.is_null())
      of_type[judging::AsText(type)].push_back(&record);
    csv.push_back(RowOfTask(record));
    const std::string why = Shortfall(record);
    const Json& count = csv.back().at("placeholders");
    if (count > 0)
      unfilmed.push_back({{"Task", record.at("task_id")}, {"Placeholders", count}, {"Why", why}});
    if (!why.empty() && (record.at("hard_pass") == 0 || record.at("duration_pass") == 0))
      shortfalls.push_back(
          {{"Task", record.at("task_id")}, {"VES", record.at("ves")}, {"Why", why}});
  }
  const Json summary = MeansOf(all);
  Json by_type = Json::object();
  Json rows = Json::array({RowOfMeans("All", summary)});
  for (const auto& [type, members] : of_type)
    rows.push_back(RowOfMeans(type, by_type[type] = MeansOf(members)));
  Json who = planner;
  who.erase("prompt_hashes");
  who["verifier"] = "Cineloom's own, so the scores cannot be compared with published ones";

  judging::ScoreSheet sheet;
  sheet.benchmark = "refinecut";
  sheet.tables = {{"RefineCut-Bench, by Cineloom's own verifier", rows},
                  {"Planner", Json::array({who})},
                  {"Tasks that fall short", shortfalls},
                  {"Tasks with placeholders, which no footage fills", unfilmed},
                  {"Tasks that are left out", failed}};
  sheet.more = {{"planner", planner},
                {"summary", summary},
                {"by_type", by_type},
                {"failed_tasks", failed},
                {"tasks", records}};
  PublishFile(folder / "tasks.csv", FormatCsvTable(csv));
  std::string text = judging::WriteScoreSheet(sheet, 1, folder);
  if (!shortfalls.empty())
    text += fmt::format("\n\nreport.html says why {} fell short.",
                        Counted(std::ssize(shortfalls), "task"));
  if (!unfilmed.empty())
    text += fmt::format("\n\nPlaceholders stand for footage in {}.",
                        Counted(std::ssize(unfilmed), "task"));
  return text;
}

}  // namespace cineloom::refinecut
