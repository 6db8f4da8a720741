#include "report/judged_section.h"

#include <map>
#include <nlohmann/json.hpp>

#include "report/page.h"
#include "text/strings.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;

Html JudgedCell(const Json& value) {
  if (value.is_number_float()) return Markup("<td class=\"number\">{:.2f}", value.get<double>());
  if (value.is_string()) return Markup("<td>{}", value.get<std::string>());
  return Markup("<td class=\"number\">{}", value.is_null() ? "–" : value.dump());
}

Html JudgedTable(const std::string& title, const Json& records) {
  if (records.empty()) return {};
  Html head;
  for (const auto& column : records.front().items()) head += Markup("<th>{}", column.key());
  Html body;
  for (const Json& record : records) {
    body += Markup("<tr>");
    for (const Json& value : record) body += JudgedCell(value);
    body += Markup("\n");
  }
  return Markup(R"(<h3 class="stage">{}</h3><div class="card table"><table><tr>{}{}</table></div>)"
                "\n",
                title, head, body);
}

Html WhoJudged(const Json& scores) {
  const Json& judge = scores.at("judge");
  if (!judge.is_object()) return {};
  Html hashes;
  for (const auto& [file, hash] : judge.at("prompt_hashes").items())
    hashes += Markup("<span>{} {}</span>", file, hash.get<std::string>().substr(0, 8));
  return Callouts(TextAt(judge, "prompts") == "built-in" ? "warn" : "good",
                  {TextAt(scores, "judged_by")}) +
         Markup("<p class=\"files soft\">{}</p>\n", hashes);
}

// The questions of one item that share a cause share a row.
Json UnscoredRows(const Json& unanswered) {
  Json rows = Json::array();
  std::map<std::pair<std::string, std::string>, size_t> row_of;
  for (const Json& one : unanswered) {
    const std::string item = TextAt(one, "item");
    const std::string cause = TextAt(one, "cause");
    const auto [place, added] = row_of.try_emplace({item, cause}, rows.size());
    if (added) rows.push_back({{"Of", item}, {"Questions", ""}, {"Why", cause}});
    Json& names = rows[place->second]["Questions"];
    names = names.get<std::string>() + (added ? "" : ", ") + TextAt(one, "question");
  }
  return rows;
}

}  // namespace

Html ShowJudgedScores(const Json& scores) {
  Html html = WhoJudged(scores);
  for (const auto& [title, records] : scores.at("tables").items())
    html += JudgedTable(title, records);
  Json missing = Json::array();
  for (const Json& one : scores.value("missing_metrics", Json::array())) {
    missing.push_back(
        {{"Metric", one.at("metric")}, {"Samples", one.at("samples")}, {"Why", one.at("cause")}});
  }
  const Json& unanswered = scores.at("unanswered");
  return html + JudgedTable("Missing metrics", missing) +
         JudgedTable(Counted(std::ssize(unanswered), "unscored question"),
                     UnscoredRows(unanswered));
}

}  // namespace cineloom
