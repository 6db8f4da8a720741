#include "wikidata/portraits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>

#include "base/files.h"
#include "base/hash.h"
#include "base/progress.h"
#include "subtitles/entities.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

using Json = nlohmann::json;

std::string TitleOf(const Item& actor) { return "File:" + actor.picture; }

Json AskAbout(WikiApi& commons, std::span<const Item> actors) {
  std::vector<std::string> titles;
  for (const Item& actor : actors) titles.push_back(TitleOf(actor));
  return commons.Ask({{"action", "query"},
                      {"formatversion", "2"},
                      {"prop", "imageinfo"},
                      {"titles", fmt::format("{}", fmt::join(titles, "|"))},
                      {"redirects", "1"},
                      {"iiprop", "url|extmetadata"},
                      {"iiextmetadatafilter", "Artist|LicenseShortName|LicenseUrl"},
                      // Commons serves thumbnails of a few widths only, and this is one.
                      {"iiurlwidth", "500"}});
}

// Null if the file has been deleted.
Json ImageInfo(const Json& answer, std::string title) {
  title = OneLine(title);
  for (const char* renamings : {"normalized", "redirects"}) {
    for (const Json& renaming : At(answer, {"query", renamings})) {
      if (TextAt(renaming, {"from"}) == title) title = TextAt(renaming, {"to"});
    }
  }
  for (const Json& page : At(answer, {"query", "pages"})) {
    const Json& versions = At(page, {"imageinfo"});
    if (TextAt(page, {"title"}) == title && !versions.empty()) return versions.front();
  }
  return {};
}

// Commons gives it as HTML.
std::string Metadata(const Json& info, const char* name) {
  std::string text;
  bool in_tag = false;
  for (const char c : TextAt(info, {"extmetadata", name, "value"})) {
    in_tag = in_tag || c == '<';
    if (!in_tag) text += c;
    in_tag = in_tag && c != '>';
  }
  return OneLine(DecodeEntities(text));
}

std::string_view ExtensionFor(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xD8\xFF")) return "jpg";
  if (bytes.starts_with("\x89PNG")) return "png";
  throw Error(ErrorKind::kBadInput, "what came is neither JPEG nor PNG");
}

SavedPortrait Save(WikiApi& commons, const Item& actor, const Json& info,
                   const std::filesystem::path& folder) {
  std::string url = TextAt(info, {"thumburl"});
  if (url.empty()) url = TextAt(info, {"url"});
  if (HostOf(url).empty()) throw Error(ErrorKind::kBadInput, "Commons gives no address for it");
  const std::string bytes = commons.Fetch(url);
  SavedPortrait portrait{
      fmt::format("{}-{:.8}.{}", actor.id, HashBytes(bytes), ExtensionFor(bytes)),
      TextAt(info, {"descriptionurl"}), Metadata(info, "Artist"),
      Metadata(info, "LicenseShortName"), Metadata(info, "LicenseUrl")};
  MakeFolders(folder);
  if (!FileExists(folder / portrait.file)) PublishFile(folder / portrait.file, bytes);
  return portrait;
}

void SaveOrNote(WikiApi& commons, const Item& actor, const Json& info,
                const std::filesystem::path& folder, Portraits& portraits) {
  try {
    if (!info.is_null()) portraits.by_actor_id[actor.id] = Save(commons, actor, info, folder);
  } catch (const HttpError&) {
    throw;
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kStopped) throw;
    portraits.failures.push_back(fmt::format("no portrait of {}: {}", actor.Name(), error.what()));
  }
}

}  // namespace

Portraits SavePortraits(WikiApi& commons, const std::vector<Item>& actors,
                        const std::filesystem::path& folder) {
  // Fewer than the API allows, since long names in other scripts would overflow a URL.
  constexpr size_t kTitlesPerCall = 10;
  Portraits portraits;
  Progress progress(static_cast<double>(actors.size()));
  Json answer;
  for (size_t i = 0; i < actors.size(); ++i) {
    try {
      if (i % kTitlesPerCall == 0) {
        answer = AskAbout(
            commons, std::span(actors).subspan(i, std::min(kTitlesPerCall, actors.size() - i)));
      }
      SaveOrNote(commons, actors[i], ImageInfo(answer, TitleOf(actors[i])), folder, portraits);
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::kStopped) throw;
      portraits.failures.push_back(fmt::format(
          "gave up on {}: {}", Counted(std::ssize(actors) - i, "portrait"), error.what()));
      break;
    }
    progress.Add(1);
    progress.Show("portraits");
  }
  return portraits;
}

}  // namespace cineloom
