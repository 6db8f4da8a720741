#include "wikidata/items.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "text/scan.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

using Json = nlohmann::json;

constexpr const char* kPicture = "P18";
constexpr const char* kInstanceOf = "P31";
constexpr const char* kDirector = "P57";
constexpr const char* kCastMember = "P161";
constexpr const char* kPerformer = "P175";
constexpr const char* kRole = "P453";
constexpr const char* kPublished = "P577";
constexpr const char* kStarted = "P580";
constexpr const char* kCharacters = "P674";
constexpr const char* kVoiceActor = "P725";
constexpr const char* kRoleName = "P4633";

// Film, short film, television film and television series.
constexpr std::array kFilmClasses{"Q11424", "Q24862", "Q506240", "Q5398426"};
// Animated film, feature film, short film, series and television series; anime film and series.
constexpr std::array kAnimatedClasses{"Q202866",    "Q29168811", "Q17517379", "Q581714",
                                      "Q117467246", "Q20650540", "Q63952888"};

// The preferred ones first, and none that is deprecated.
std::vector<const Json*> Statements(const Json& entity, const char* property) {
  std::vector<const Json*> statements;
  for (const Json& statement : At(entity, {"claims", property})) {
    if (TextAt(statement, {"rank"}) != "deprecated") statements.push_back(&statement);
  }
  std::ranges::stable_partition(statements, [](const Json* statement) {
    return TextAt(*statement, {"rank"}) == "preferred";
  });
  return statements;
}

// An item's id, a time or a text; empty for "unknown value".
std::string ValueOf(const Json& snak) {
  const Json& value = At(snak, {"datavalue", "value"});
  return value.is_string() ? value.get<std::string>()
                           : TextAt(value, {"id"}) + TextAt(value, {"time"});
}

std::string MainValue(const Json& statement) { return ValueOf(At(statement, {"mainsnak"})); }

std::vector<std::string> Qualifiers(const Json& statement, const char* property) {
  std::vector<std::string> values;
  for (const Json& snak : At(statement, {"qualifiers", property})) values.push_back(ValueOf(snak));
  std::erase(values, "");
  return values;
}

bool IsOneOf(const Json& entity, const auto& classes) {
  return std::ranges::any_of(Statements(entity, kInstanceOf), [&](const Json* statement) {
    return std::ranges::count(classes, MainValue(*statement)) > 0;
  });
}

std::vector<Credit> ReadCredits(const Json& entity) {
  const bool animated = IsOneOf(entity, kAnimatedClasses);
  std::vector<Credit> credits;
  const auto add = [&](const char* property, bool voice_only) {
    for (const Json* statement : Statements(entity, property)) {
      credits.push_back({MainValue(*statement), Qualifiers(*statement, kRole),
                         Qualifiers(*statement, kRoleName), voice_only});
    }
  };
  add(kCastMember, animated);
  add(kVoiceActor, true);
  for (const Json* statement : Statements(entity, kCharacters)) {
    const std::vector<std::string> actors = Qualifiers(*statement, kPerformer);
    credits.push_back(
        {actors.empty() ? "" : actors.front(), {MainValue(*statement)}, {}, animated});
  }
  return credits;
}

std::set<int> ReadYears(const Json& entity) {
  std::set<int> years;
  for (const char* property : {kPublished, kStarted}) {
    for (const Json* statement : Statements(entity, property)) {
      const std::string time = MainValue(*statement);  // As "+2012-09-26T00:00:00Z".
      std::string_view rest = time;
      if (!TakePrefix(rest, "+")) continue;
      if (const int year = DigitsValue(TakeDigits(rest)); year <= 9999) years.insert(year);
    }
  }
  return years;
}

Item ReadItem(const Json& entity, const std::vector<std::string>& languages) {
  Item item;
  item.id = TextAt(entity, {"id"});
  for (const std::string& language : languages) {
    AddName(TextAt(entity, {"labels", language.c_str(), "value"}), item.names);
    if (item.description.empty()) {
      item.description = TextAt(entity, {"descriptions", language.c_str(), "value"});
    }
  }
  for (const std::string& language : languages) {
    for (const Json& alias : At(entity, {"aliases", language.c_str()})) {
      AddName(TextAt(alias, {"value"}), item.names);
    }
  }
  for (const Json* statement : Statements(entity, kPicture)) {
    if (item.picture.empty()) item.picture = MainValue(*statement);
  }
  // A novel has characters too, so they alone do not make a work.
  item.is_work = IsOneOf(entity, kFilmClasses) || IsOneOf(entity, kAnimatedClasses) ||
                 std::ranges::any_of(std::array{kCastMember, kDirector}, [&](const char* property) {
                   return !Statements(entity, property).empty();
                 });
  item.years = ReadYears(entity);
  item.credits = ReadCredits(entity);
  return item;
}

}  // namespace

bool IsItemId(std::string_view text) {
  return TakePrefix(text, "Q") && !TakeDigits(text).empty() && text.empty();
}

void AddName(const std::string& name, std::vector<std::string>& names) {
  if (!name.empty() && std::ranges::count(names, NameKey(name), NameKey) == 0) {
    names.push_back(name);
  }
}

std::vector<std::string> NameLanguages(const std::string& first) {
  const std::vector<std::string> chinese{"zh-hans", "zh-cn", "zh", "zh-hant", "zh-tw", "zh-hk"};
  std::vector<std::string> languages;
  // A label under plain "zh" may be in either script, so the simplified ones go before it.
  if (first != "zh") languages.push_back(first);
  if (first.starts_with("zh")) {
    for (const std::string& language : chinese) AddName(language, languages);
  }
  // Many names are stored only once, under "mul", for all languages.
  for (const char* language : {"mul", "en"}) AddName(language, languages);
  for (const std::string& language : chinese) AddName(language, languages);
  return languages;
}

std::map<std::string, Item> FetchItems(WikiApi& wikidata, const std::set<std::string>& ids,
                                       const std::vector<std::string>& languages) {
  constexpr ptrdiff_t kIdsPerCall = 50;
  std::vector<std::string> valid;
  std::ranges::copy_if(ids, std::back_inserter(valid), IsItemId);
  std::map<std::string, Item> items;
  for (auto first = valid.begin(); first != valid.end();) {
    const auto last = first + std::min(kIdsPerCall, valid.end() - first);
    const Json answer = wikidata.Ask({{"action", "wbgetentities"},
                                      {"ids", fmt::format("{}", fmt::join(first, last, "|"))},
                                      {"props", "labels|aliases|descriptions|claims"},
                                      {"languages", fmt::format("{}", fmt::join(languages, "|"))}});
    // An item that was merged into another comes under the old id, with the new one inside.
    for (; first != last; ++first) {
      const Json& entity = At(answer, {"entities", first->c_str()});
      if (IsItemId(TextAt(entity, {"id"})) && !entity.contains("missing")) {
        items[*first] = ReadItem(entity, languages);
      }
    }
  }
  return items;
}

}  // namespace cineloom
