#include "bench/coinve_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/files.h"
#include "bench/coinve_marks.h"
#include "text/strings.h"

namespace cineloom::judging::coinve {
namespace {

bool KeysAgree(const Json& before, const Json& now) {
  return std::ranges::all_of(std::array{"judge", "videos"}, [&](const char* key) {
    return !IsTruthy(Member(before, key)) || !IsTruthy(Member(now, key)) || before[key] == now[key];
  });
}

bool IsSameQuestion(const Entry& a, const Entry& b) {
  return a.group == b.group && a.index == b.index && a.type == b.type &&
         a["question"] == b["question"] && a["options"] == b["options"];
}

Json PlaceOfError(const Json& error) {
  return {Member(error, "case_idx"), Member(error, "group_idx"), Member(error, "q_idx")};
}

Json WithTime(const Json& content) {
  Json json{{"generated_at", TimeNow("%Y-%m-%d %H:%M:%S")}};
  json.update(content);
  return json;
}

Json OfficialBesideStrict(const Json& official, const Json& strict) {
  Json rows = Json::array();
  const auto add = [&](const std::string& name, const Json& score, const Json& strict_score,
                       const Json& scored, const Json& all) {
    rows.push_back({{"Metric", name},
                    {"Official", score},
                    {"Strict", strict_score},
                    {"Scored", scored},
                    {"Questions", all}});
  };
  for (const auto& [name, metric] : official.at("metrics").items()) {
    const Json& other = strict.at("metrics").at(name);
    add(name, metric.at("score_100"), other.at("score_100"), metric.at("num_questions"),
        other.at("num_questions"));
  }
  for (const auto& [name, dimension] : official.at("dimensions").items()) {
    add(name + " (mean)", dimension.at("score_100"),
        strict.at("dimensions").at(name).at("score_100"), "", "");
  }
  add("Cases all correct", official.at("case_all_correct").at("ratio_100"),
      strict.at("case_all_correct").at("ratio_100"), "", "");
  return rows;
}

}  // namespace

std::string BatchName(const Case& one, const QuestionType& type) {
  return fmt::format("{}.{}", one.name, type.name);
}

ResultFolder::ResultFolder(std::filesystem::path out, const std::filesystem::path& input,
                           Checklist& checklist)
    : out_(std::move(out)), stem_(input.stem()), checklist_(checklist) {}

std::filesystem::path ResultFolder::File(std::string_view suffix) const {
  return out_ / (stem_ + std::string(suffix));
}

std::filesystem::path ResultFolder::EvaluatedFile() const {
  return File(checklist_.is_json_lines() ? "_evaluated.jsonl" : "_evaluated.json");
}

void ResultFolder::ResumeCase(int index, const Case& earlier, const Json& earlier_keys) {
  const Case& one = checklist_.cases()[index];
  for (const Entry& old : earlier.entries) {
    if (!old.IsAnswered()) continue;
    const std::string batch = BatchName(one, *old.type);
    const auto same = std::ranges::find_if(
        one.entries, [&](const Entry& entry) { return IsSameQuestion(entry, old); });
    if (same != one.entries.end() && same->IsAnswered()) continue;
    if (same == one.entries.end() ||
        !KeysAgree(Member(earlier_keys, batch), Member(provenance_["batches"], batch))) {
      ++dropped_;
      continue;
    }
    for (const char* key : {"model_answer", "model_reasoning"}) {
      if (old.json->contains(key)) (*same->json)[key] = old[key];
    }
    resumed_.push_back({index, old.group, old.index});
  }
}

// Those of questions that are asked again are made anew.
void ResultFolder::KeepEarlierErrors() {
  const std::filesystem::path path = File("_eval.errors.json");
  if (!FileExists(path)) return;
  const std::set<Json> resumed(resumed_.begin(), resumed_.end());
  for (const Json& error : ParseStrictly(ReadFile(path)).value_or(Json())) {
    if (resumed.contains(PlaceOfError(error))) earlier_errors_.push_back(error);
  }
}

std::vector<std::string> ResultFolder::Resume(const std::map<std::string, BatchKeys>& keys) {
  const bool resumes = FileExists(EvaluatedFile());
  const Json earlier = resumes ? ReadProvenance(File("_judged.json")) : Json();
  const Json& earlier_keys = Member(earlier, "batches");
  provenance_ = {{"judge", Member(earlier, "judge")}, {"batches", Json::object()}};
  for (const auto& [batch, now] : keys) {
    const Json& old = Member(earlier_keys, batch);
    provenance_["batches"][batch] = {
        {"judge", now.judge.empty() ? MemberText(old, "judge") : now.judge},
        {"videos", now.videos.empty() ? MemberText(old, "videos") : now.videos}};
  }
  if (!resumes) return {};

  std::optional<Checklist> evaluated;
  try {
    evaluated.emplace(EvaluatedFile(), "");
  } catch (const Error& error) {
    throw Error(ErrorKind::kUsage,
                fmt::format("{}; mend or remove it, and the kept replies will be read again",
                            error.what()));
  }
  const std::vector<Case>& cases = checklist_.cases();
  for (const Case& old : evaluated->cases()) {
    const auto same = std::ranges::find(cases, old.name, &Case::name);
    if (same != cases.end()) {
      ResumeCase(static_cast<int>(same - cases.begin()), old, earlier_keys);
    } else {
      dropped_ += static_cast<int>(std::ranges::count_if(old.entries, &Entry::IsAnswered));
    }
  }
  KeepEarlierErrors();

  const std::string name = Printable(EvaluatedFile().filename());
  const bool on_trust =
      !resumed_.empty() && (earlier.empty() || IsTruthy(Member(earlier, "on_trust")));
  provenance_["on_trust"] = on_trust;
  std::vector<std::string> notes;
  if (on_trust) notes.push_back(name + " came with answers whose judge and prompts are not known");
  if (dropped_ > 0) {
    notes.push_back(
        fmt::format("the question, video, judge or prompts of {} in {} have changed; {}.old will "
                    "keep that file",
                    Counted(dropped_, "answer"), name, name));
  }
  return notes;
}

std::string ResultFolder::Write(const Json& judge, std::vector<Json> errors,
                                std::vector<Unanswered> unscored) {
  if (!judge.is_null()) provenance_["judge"] = judge;
  if (dropped_ > 0) PublishFile(EvaluatedFile().native() + ".old", ReadFile(EvaluatedFile()));
  // The two files must agree. A crash before the last step leaves no answers to resume from, and
  // the reply cache gives them again.
  if (dropped_ > 0) RemoveTree(EvaluatedFile());
  WriteProvenance(File("_judged.json"), provenance_);
  PublishFile(EvaluatedFile(), checklist_.Print());

  errors.insert(errors.begin(), earlier_errors_.begin(), earlier_errors_.end());
  std::ranges::stable_sort(errors, std::less<>(), [](const Json& error) {
    return Json::array({Member(error, "round"), PlaceOfError(error)});
  });
  if (errors.empty()) {
    RemoveTree(File("_eval.errors.json"));
  } else {
    PublishJson(File("_eval.errors.json"), errors);
  }

  const Json official = Statistics(checklist_, Unscored::kLeftOut);
  const Json strict = Statistics(checklist_, Unscored::kCountedAsZero);
  PublishJson(File("_stats.json"), WithTime(official));
  PublishJson(File("_per_case.json"), WithTime(PerCase(checklist_)));
  return WriteScoreSheet({"coinve",
                          provenance_["judge"],
                          {{"CoinVE-Bench; the strict figure counts unscored questions as 0",
                            OfficialBesideStrict(official, strict)}},
                          {{"checklist", stem_}, {"official", official}, {"strict", strict}},
                          std::move(unscored)},
                         1, out_);
}

}  // namespace cineloom::judging::coinve
