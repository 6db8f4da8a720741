#include "bench/judging_outputs.h"

#include <fmt/format.h>

#include <array>
#include <ctime>
#include <map>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "bench/score_tables.h"
#include "text/strings.h"

namespace cineloom::judging {
namespace {

constexpr int kProvenanceVersion = 1;
constexpr int kScoreSheetVersion = 1;

std::string TableForTerminal(const Json& records) {
  std::vector<std::vector<std::string>> rows(1);
  for (const auto& column : records.front().items()) rows.front().push_back(column.key());
  for (const Json& record : records) {
    std::vector<std::string>& row = rows.emplace_back();
    for (const Json& cell : record) {
      if (cell.is_number_float()) {
        row.push_back(fmt::format("{:.2f}", cell.get<double>()));
      } else {
        row.push_back(cell.is_null() ? "-" : AsText(cell));
      }
    }
  }
  return FormatTextTable(rows);
}

std::string JudgeInWords(const Json& judge) {
  if (judge.is_null()) return "";
  const std::string prompts = MemberText(judge, "prompts");
  return fmt::format(
      "Judged by {}, which was shown {}, with {}. Only scores from the official judge and "
      "prompts can be compared with the leaderboard.",
      MemberText(judge, "model"), MemberText(judge, "shown"),
      prompts == "built-in" ? "Cineloom's own prompts" : "the prompts in " + prompts);
}

}  // namespace

std::string TimeNow(const char* pattern) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), pattern, &local)};
}

void PublishJson(const std::filesystem::path& path, const Json& value) {
  MakeFolders(path.parent_path());
  PublishFile(path, FormatJsonFile(value));
}

std::string KeyOfFiles(std::initializer_list<std::filesystem::path> files) {
  KeyBuilder key;
  try {
    for (const std::filesystem::path& file : files) key.Add(FingerprintFile(file));
  } catch (const Error&) {
    return "";
  }
  return key.Finish();
}

Json ReadProvenance(const std::filesystem::path& path) {
  if (!FileExists(path)) return Json::object();
  Json provenance = ParseStrictly(ReadFile(path)).value_or(Json());
  const Json& version = Member(provenance, "format_version");
  if (!version.is_number_integer()) {
    throw Error(ErrorKind::kUsage,
                Printable(path) + " is damaged; remove it to take the answers beside it on trust");
  }
  if (version > kProvenanceVersion) {
    throw Error(ErrorKind::kUsage,
                NewerFormatError(Printable(path), version.get<int>(), kProvenanceVersion).what());
  }
  return provenance;
}

void WriteProvenance(const std::filesystem::path& path, const Json& provenance) {
  Json stored{{"format_version", kProvenanceVersion}};
  stored.update(provenance);
  PublishJson(path, stored);
}

std::vector<std::string> CountCauses(const std::vector<Unanswered>& questions) {
  std::map<std::string, int> counts;
  for (const Unanswered& question : questions) ++counts[question.cause];
  std::vector<std::string> lines;
  lines.reserve(counts.size());
  for (const auto& [cause, count] : counts)
    lines.push_back(fmt::format("{} not scored: {}", Counted(count, "question"), cause));
  return lines;
}

std::string WriteScoreSheet(const ScoreSheet& sheet, int tables_shown,
                            const std::filesystem::path& folder) {
  const std::string judged_by = JudgeInWords(sheet.judge);
  Json json{{"format_version", kScoreSheetVersion},
            {"benchmark", sheet.benchmark},
            {"judge", sheet.judge},
            {"judged_by", judged_by},
            {"tables", sheet.tables}};
  json.update(sheet.more);
  Json& unanswered = json["unanswered"] = Json::array();
  for (const Unanswered& one : sheet.unanswered) {
    unanswered.push_back(
        {{"item", one.item}, {"question", one.question}, {"text", one.text}, {"cause", one.cause}});
  }
  PublishJson(folder / "scores.json", json);

  std::string text;
  for (const auto& [title, records] : sheet.tables.items()) {
    if (tables_shown-- > 0) text += fmt::format("{}\n{}\n", title, TableForTerminal(records));
  }
  if (!judged_by.empty()) text += judged_by + "\n";
  if (!sheet.unanswered.empty()) {
    text += fmt::format("report.html says why {} went unscored.\n",
                        Counted(std::ssize(sheet.unanswered), "question"));
  }
  return text.substr(0, text.find_last_not_of('\n') + 1);
}

}  // namespace cineloom::judging
