#include "wikidata/find_work.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "text/utf8.h"

namespace cineloom {
namespace {

using Json = nlohmann::json;

// The search is by prefix, over items of every kind.
struct Hits {
  std::set<std::string> exact;
  std::set<std::string> near;
};

// Leaves out punctuation, which people type in many ways.
std::string TitleKey(const std::string& title) {
  const std::string name = NameKey(title);
  std::string key;
  for (std::string_view rest = name; !rest.empty();) {
    const char32_t code = TakeCodePoint(rest).value_or(0);
    if (IsLetterOrDigit(code)) AppendCodePoint(code, key);
  }
  return key.empty() ? name : key;
}

Hits Search(WikiApi& wikidata, const WorkQuery& query) {
  constexpr int kPageSize = 50;
  constexpr int kMostPages = 6;
  Hits hits;
  for (int page = 0; page < kMostPages; ++page) {
    const Json answer = wikidata.Ask({{"action", "wbsearchentities"},
                                      {"type", "item"},
                                      {"search", query.title},
                                      {"language", query.language},
                                      {"limit", std::to_string(kPageSize)},
                                      {"continue", std::to_string(page * kPageSize)}});
    const size_t before = hits.exact.size();
    for (const Json& hit : At(answer, {"search"})) {
      if (TitleKey(TextAt(hit, {"match", "text"})) == TitleKey(query.title) ||
          TitleKey(TextAt(hit, {"label"})) == TitleKey(query.title)) {
        hits.exact.insert(TextAt(hit, {"id"}));
      } else if (page == 0) {
        hits.near.insert(TextAt(hit, {"id"}));
      }
    }
    if (hits.exact.size() == before || !answer.contains("search-continue")) break;
  }
  return hits;
}

int FirstYear(const Item& work) { return work.years.empty() ? 0 : *work.years.begin(); }

std::vector<Item> WorksAmong(WikiApi& wikidata, const std::set<std::string>& ids,
                             const WorkQuery& query) {
  std::vector<Item> works;
  for (auto& [id, item] : FetchItems(wikidata, ids, NameLanguages(query.language))) {
    if (item.is_work) works.push_back(std::move(item));
  }
  std::ranges::stable_sort(works, {}, FirstYear);
  return works;
}

// A later release in another country counts only if no work first came out in that year.
std::vector<Item> OfYear(std::vector<Item> works, int year) {
  const bool any_first = std::ranges::count(works, year, FirstYear) > 0;
  std::erase_if(works, [&](const Item& work) {
    return any_first ? FirstYear(work) != year : !work.years.contains(year);
  });
  return works;
}

[[noreturn]] void FailWithChoices(const std::string& problem, const std::vector<Item>& works,
                                  std::string_view remedy) {
  std::string text = problem + ":\n";
  for (const Item& work : works) text += fmt::format("  {}\n", DescribeWork(work));
  throw Error(ErrorKind::kUsage, fmt::format("{}Pick one {}, as in `cineloom cast {}`", text,
                                             remedy, works.front().id));
}

}  // namespace

std::string LanguageOfTitle(const std::string& title) {
  bool han = false;
  for (std::string_view rest = title; !rest.empty();) {
    const char32_t code = TakeCodePoint(rest).value_or(0);
    // Kana, short of the middle dot, which Chinese titles borrow.
    if (code >= 0x3041 && code <= 0x30FA) return "ja";
    if (code >= 0xAC00 && code <= 0xD7A3) return "ko";
    han = han || (code >= 0x3400 && code <= 0x9FFF);
  }
  return han ? "zh" : "en";
}

Item FindWork(WikiApi& wikidata, const WorkQuery& query) {
  if (IsItemId(query.title)) {
    const auto items = FetchItems(wikidata, {query.title}, NameLanguages(query.language));
    if (items.empty()) throw Error(ErrorKind::kBadInput, "Wikidata has no item " + query.title);
    return items.begin()->second;
  }
  const Hits hits = Search(wikidata, query);
  const std::vector<Item> works = WorksAmong(wikidata, hits.exact, query);
  const std::string title = QuoteValue(query.title);
  if (works.empty()) {
    const std::string problem = "Wikidata has no film or series called " + title;
    const std::vector<Item> near = WorksAmong(wikidata, hits.near, query);
    if (!near.empty()) FailWithChoices(problem + ", but it has these", near, "by its id");
    throw Error(ErrorKind::kBadInput,
                problem + "; try its original title with --language, or give its id, such as Q42");
  }
  const std::vector<Item> chosen = query.year ? OfYear(works, *query.year) : works;
  if (chosen.size() == 1) return chosen.front();
  if (chosen.empty()) {
    FailWithChoices(
        fmt::format("no work called {} is from {}; there are", title, query.year.value_or(0)),
        works, "with another --year or by its id");
  }
  FailWithChoices(fmt::format("{} works are called {}", chosen.size(), title), chosen,
                  query.year ? "by its id" : "with --year or by its id");
}

std::string DescribeWork(const Item& work) {
  std::string text = fmt::format("{}  {}", work.id, work.Name());
  if (!work.years.empty()) text += fmt::format(" ({})", FirstYear(work));
  return work.description.empty() ? text : text + ": " + work.description;
}

}  // namespace cineloom
