#include "wikidata/cast.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "wikidata/parts.h"
#include "wikidata/portraits.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using OrderedJson = nlohmann::ordered_json;

OrderedJson TextOrNull(const std::string& text) {
  return text.empty() ? OrderedJson() : OrderedJson(text);
}

OrderedJson Aliases(const std::vector<std::string>& names) {
  return std::vector(names.begin() + (names.empty() ? 0 : 1), names.end());
}

OrderedJson PartJson(const Part& part, const Portraits& portraits, const fs::path& folder_name) {
  OrderedJson faces = OrderedJson::array();
  OrderedJson credits = OrderedJson::array();
  for (const Item& actor : part.seen_as) {
    const auto found = portraits.by_actor_id.find(actor.id);
    if (found == portraits.by_actor_id.end()) continue;
    const SavedPortrait& portrait = found->second;
    faces.push_back((folder_name / portrait.file).string());
    credits.push_back({{"file", faces.back()},
                       {"source", TextOrNull(portrait.source)},
                       {"author", TextOrNull(portrait.author)},
                       {"licence", TextOrNull(portrait.licence)},
                       {"licence_url", TextOrNull(portrait.licence_url)}});
  }
  return {{"name", part.names.front()},
          {"aliases", Aliases(part.names)},
          {"actor", TextOrNull(fmt::format("{}", fmt::join(part.actors, ", ")))},
          {"description", TextOrNull(part.description)},
          {"faces", faces},
          {"face_credits", credits}};
}

}  // namespace

CastReport WriteCast(const CastRequest& request) {
  HttpClient client(request.contact.empty() ? "looks up one film's cast for its user"
                                            : request.contact);
  WikiApi wikidata(client, request.wikidata_url);
  const Item work = FindWork(wikidata, request.work);
  const std::vector<Part> parts =
      PartsOf(work, FetchItems(wikidata, CreditedIds(work), NameLanguages(request.work.language)));
  if (parts.empty()) {
    throw Error(ErrorKind::kBadInput, fmt::format("Wikidata lists no cast for {}; write {} by hand",
                                                  DescribeWork(work), Printable(request.out)));
  }

  std::vector<Item> actors;
  for (const Part& part : parts) {
    if (request.portraits) actors.insert(actors.end(), part.seen_as.begin(), part.seen_as.end());
  }
  // JSON must hold its name, so that must be valid UTF-8.
  const fs::path folder_name = Printable(request.out.stem()) + ".faces";
  const fs::path parent = fs::absolute(request.out).parent_path();
  MakeFolders(parent);
  WikiApi commons(client, request.commons_url);
  const Portraits portraits = SavePortraits(commons, actors, parent / folder_name);

  OrderedJson cast{{"title", TextOrNull(work.Name())},
                   {"aliases", Aliases(work.names)},
                   {"year", work.years.empty() ? OrderedJson() : OrderedJson(*work.years.begin())},
                   {"wikidata", work.id},
                   {"characters", OrderedJson::array()}};
  for (const Part& part : parts) {
    cast["characters"].push_back(PartJson(part, portraits, folder_name));
  }
  PublishFile(request.out, cast.dump(2) + "\n");
  return {DescribeWork(work), static_cast<int>(parts.size()),
          static_cast<int>(portraits.by_actor_id.size()), portraits.failures};
}

}  // namespace cineloom
