#include "report/edit_page.h"

#include <map>
#include <memory>
#include <nlohmann/json.hpp>

#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "report/page.h"
#include "report/stills.h"
#include "schema/film_time.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr std::array<std::pair<const char*, const char*>, 8> kEditFiles{
    {{"video.mp4", "Video"},
     {"video.srt", "Subtitles"},
     {"cover.jpg", "Cover"},
     {"timeline.otio", "OTIO"},
     {"timeline.edl", "EDL"},
     {"timeline.fcpxml", "FCPXML"},
     {"timeline.json", "Timeline"},
     {"result.json", "Result"}}};

// The clips' pictures. A clip whose archive cannot be read goes without.
class ClipStills {
 public:
  ClipStills(fs::path archives, int count) : archives_(std::move(archives)), count_(count) {}

  Html Of(const std::string& id, double seconds) {
    try {
      const auto [entry, is_new] = films_.try_emplace(id);
      OpenFilm& film = entry->second;
      if (is_new && !archives_.empty()) {
        auto reader = std::make_unique<ArchiveReader>(ArchivePath(archives_, id));
        film.memory = reader->ReadOnly(
            {Memory::kFilmFieldNumber, Memory::kShotsFieldNumber, Memory::kKeyFramesFieldNumber});
        film.reader = std::move(reader);
      }
      if (film.reader) {
        const auto rate = static_cast<double>(film.memory.film().ticks_per_second());
        return StillAt(film.memory, *film.reader, std::llround(seconds * rate), count_);
      }
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::kSystem) throw;
    }
    complete_ = false;
    return Markup(R"(<div class="still"></div>)");
  }

  bool complete() const { return complete_; }

 private:
  struct OpenFilm {
    std::unique_ptr<ArchiveReader> reader;
    Memory memory;
  };

  fs::path archives_;
  int count_;
  std::map<std::string, OpenFilm> films_;
  bool complete_ = true;
};

Html LinksToFiles(const fs::path& edit) {
  Html links;
  for (const auto& [name, label] : kEditFiles) {
    if (FileExists(edit / name)) links += Markup("<a href=\"{}\">{}</a>", name, label);
  }
  return Markup("<p class=\"files\">{}</p>\n", links);
}

Html EditHead(const fs::path& edit, const Json& result) {
  const std::string status = TextAt(result, "status");
  Html head =
      Markup(R"(<h1>{} <span class="badge {}">{}</span></h1><p class="prose lead">{}</p>)",
             edit.filename().native(), ToneOfStatus(status), status, TextAt(result, "instruction"));
  for (const std::string change : result.value("changes", Json::array()))
    head += Markup("<p class=\"prose\"><span class=\"soft\">Then:</span> {}</p>\n", change);
  if (status != "compiled")
    return head + Callouts(ToneOfStatus(status), {TextAt(result, "reason")});
  return head +
         FigureRow({{fmt::format("{:.1f} s", result.value("duration", 0.0)), "Length"},
                    {std::to_string(result.at("clips").size()), "Clips"},
                    {result.value("version", Json(1)).dump(), "Version"},
                    {fmt::format("${:.2f}", result.value("cost_usd", 0.0)), "Cost"}}) +
         Callouts("warn", result.value("warnings", std::vector<std::string>()));
}

Html EditPlayer(const fs::path& edit, const Json& result) {
  if (result.at("clips").empty()) return {};
  if (!FileExists(edit / "video.mp4"))
    return Markup("<p class=\"callout\">This edit is planned, and not rendered yet.</p>\n");
  return Markup("<video controls preload=\"metadata\" src=\"video.mp4\"{}></video>\n",
                FileExists(edit / "cover.jpg") ? Markup(" poster=\"cover.jpg\"") : Html());
}

struct ClipViews {
  Html bar;
  Html list;
};

ClipViews ShowClips(const Json& result, ClipStills& stills) {
  const Json& clips = result.at("clips");
  const auto length_of = [](const Json& clip) {
    return clip.at("end").get<double>() - clip.at("start").get<double>();
  };
  // What the clips do not fill is the cover's card.
  double at = result.value("duration", 0.0);
  for (const Json& clip : clips) at -= length_of(clip);
  at = std::max(at, 0.0);
  ClipViews views;
  int stages = 0;
  for (size_t i = 0; i < clips.size(); ++i) {
    const Json& clip = clips[i];
    const std::string stage = TextAt(clip, "stage");
    if (i == 0 || stage != TextAt(clips[i - 1], "stage"))
      views.list += Markup("<h3 class=\"stage\"><small>{}.</small> {}</h3>\n", ++stages, stage);
    const double start = clip.at("start");
    const double length = length_of(clip);
    const Html times = Markup(R"(data-from="{:.3f}" data-to="{:.3f}")", at, at + length);
    views.bar += Markup(
        R"(<a href="#clip-{0}" title="Clip {0}" {1} style="--length:{2:.3f};--turn:{3}"></a>)",
        i + 1, times, 100 * length, stages - 1);
    views.list +=
        Markup(R"(<article class="card clip" id="clip-{0}" {1}>{2}<div class="words">)"
               R"(<h3>Clip {0} <small>at <time>{3}</time> · {4:.1f} s</small></h3><p>{5}</p>)"
               "<small>{6} · shot {7} · <time>{8} – {9}</time></small></div></article>\n",
               i + 1, times, stills.Of(TextAt(clip, "film"), start + length / 2), ShortClock(at),
               length, TextAt(clip, "evidence"), TextAt(clip, "film"), clip.value("shot", 0) + 1,
               FormatClock(start), FormatClock(start + length));
    at += length;
  }
  if (!clips.empty()) views.bar = Markup("<div class=\"bar\">{}</div>\n", views.bar);
  return views;
}

Html LedgerTable(const Json& result) {
  Html rows;
  for (const Json& entry : result.value("ledger", Json::array())) {
    const bool holds = entry.value("satisfied", false);
    rows += Markup(R"(<tr><td><span class="badge {}">{}</span><td>{} <small>{}</small><td>{})"
                   "\n",
                   holds ? "good" : "bad", holds ? "holds" : "fails", TextAt(entry, "demand"),
                   TextAt(entry, "type"), TextAt(entry, "evidence"));
  }
  if (rows.empty()) return {};
  return Markup(R"(<div class="card table"><table><tr><th><th>Demand<th>Found{}</table></div>)",
                rows);
}

}  // namespace

std::string_view ToneOfStatus(std::string_view status) {
  if (status == "compiled") return "good";
  return status == "refused" ? "warn" : "bad";
}

Json EditCard(const Json& result) {
  return {{"status", result.at("status")},
          {"instruction", TextAt(result, "instruction")},
          {"reason", TextAt(result, "reason")},
          {"seconds", result.value("duration", 0.0)},
          {"clips", result.at("clips").size()},
          {"warnings", result.value("warnings", Json::array()).size()},
          {"usd", result.value("cost_usd", 0.0)}};
}

Json RefreshEditPage(const fs::path& edit, const ArchivesOfEdit& archives_of, PageFor which) {
  const fs::path path = edit / kReportName;
  const std::string text = ReadFile(edit / "result.json");
  const Html links = LinksToFiles(edit);
  const std::string key = PageKey(edit.filename().native() + text + links.source());
  Json card = ReadCard(path);
  const bool current = TextAt(card, "key") == key;
  if (current && card.value("pictures", false)) return card;
  const Json result = Json::parse(text);
  if (!current && which == PageFor::kCompiled && result.at("status") != "compiled") {
    if (!card.empty()) RemoveTree(path);
    return EditCard(result);
  }
  ClipStills stills(archives_of(edit), static_cast<int>(result.at("clips").size()));
  const ClipViews clips = ShowClips(result, stills);
  card = EditCard(result);
  card["key"] = key;
  card["pictures"] = stills.complete();
  WritePage(path, card, edit.filename().native(), fmt::format("../{}", kReportName),
            EditHead(edit, result) + EditPlayer(edit, result) + clips.bar + links +
                Section("Clips", clips.list) + Section("Ledger", LedgerTable(result)));
  return card;
}

}  // namespace cineloom
