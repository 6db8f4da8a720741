#include "report/folder_page.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "base/signals.h"
#include "base/time.h"
#include "memory/archive_corpus.h"
#include "report/film_page.h"
#include "report/page.h"
#include "report/score_section.h"
#include "text/strings.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

bool IsEdit(const fs::path& folder) { return FileExists(folder / "result.json"); }

// Whether `a` comes first when numbers count by their value, so that q2 is ahead of q10.
bool InCountingOrder(const fs::path& a, const fs::path& b) {
  return strverscmp(a.c_str(), b.c_str()) < 0;
}

std::vector<fs::path> SubfoldersOf(const fs::path& folder) {
  std::vector<fs::path> paths = ListFolder(folder);
  std::erase_if(paths, [](const fs::path& path) {
    return path.filename().native().starts_with('.') || !IsFolder(path);
  });
  std::ranges::sort(paths, InCountingOrder);
  return paths;
}

// NOLINTBEGIN(misc-no-recursion): the folder of each run gets a page like this one.
class FolderPage {
 public:
  FolderPage(const fs::path& folder, const RunFolders& others, const ArchivesOfEdit& archives_of)
      : folder_(fs::weakly_canonical(fs::absolute(folder))),
        archives_of_(archives_of),
        status_(ReadJsonObject(folder / "status.json")),
        card_(ReadCard(folder / kReportName)) {
    const auto settle = [&](const char* key, const fs::path& given) {
      if (!given.empty()) card_[key] = fs::relative(fs::absolute(given), folder_).native();
      return fs::path(TextAt(card_, key));
    };
    archives_ = settle("archives", others.archives);
    scores_ = settle("scores", others.scores);
    if (scores_.empty()) scores_ = IsFolder(folder_ / "scores") ? "scores" : ".";
  }

  std::vector<std::string> Write(std::string_view up) && {
    Attempt(folder_ / scores_, [&] { score_views_ = ShowScores(folder_ / scores_); });
    const Html films = Films();
    const Html edits = Edits();
    const Html runs = Runs();
    Html failures;
    Attempt(folder_ / "status.json", [&] { failures = Failures(); });
    const std::string name = folder_.filename();
    WritePage(folder_ / kReportName, card_, name, up,
              Head(name) + Section("Failures", failures) + Section("Scores", score_views_.tables) +
                  Section("Variants", runs) + Section("Films", films) + Section("Edits", edits) +
                  Section("Notes", Notes()));
    return std::move(problems_);
  }

 private:
  // One damaged file costs only its own part of the page. Returns the cause, if it fails.
  template <typename Work>
  std::string Attempt(const fs::path& subject, const Work& work) {
    if (StopSignalled()) throw Error(ErrorKind::kStopped, "stopped by a signal");
    try {
      work();
      return "";
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::kStopped) throw;
      return problems_.emplace_back(error.what());
    } catch (const std::exception& error) {
      return problems_.emplace_back(fmt::format("{}: {}", Printable(subject), error.what()));
    }
  }

  Html FilmTile(const std::string& id) {
    const fs::path archive = ArchivePath(folder_, id);
    Json card;
    if (const std::string cause = Attempt(archive, [&] { card = RefreshFilmPage(archive); });
        !cause.empty()) {
      return Markup(R"(<div class="card item"><div class="words"><h3>{}</h3>{}</div></div>)", id,
                    Callouts("bad", {cause}));
    }
    const double seconds = card.value("seconds", 0.0);
    film_seconds_ += seconds;
    const int notices = card.value("notices", 0);
    // Only a picture from the card itself is shown.
    const std::string poster = TextAt(card, "poster");
    return Markup(
        R"(<div class="card item"><a href="{0}" tabindex="-1">{1}</a><div class="words">)"
        R"(<h3><a href="{0}">{2}</a> {3}</h3><small>{4} · {5} · {6} · {7}</small></div></div>)"
        "\n",
        EscapeUrlPath(FilmPagePath(archive).filename()),
        poster.starts_with("data:image/jpeg")
            ? Markup(R"(<img class="still" alt="" loading="lazy" src="{}">)", poster)
            : Html(),
        TextAt(card, "title"),
        notices == 0 ? Html()
                     : Markup(R"(<span class="badge warn">{}</span>)", Counted(notices, "warning")),
        FormatDuration(seconds), Counted(card.value("shots", 0), "shot"),
        Counted(card.value("lines", 0), "line"), Counted(card.value("characters", 0), "character"));
  }

  Html Films() {
    Html tiles;
    for (const std::string& id : ArchiveCorpus(folder_).FilmIds()) {
      tiles += FilmTile(id);
      ++films_;
    }
    if (films_ == 0) return {};
    return Markup("{}<div class=\"grid\">{}</div>\n",
                  films_ > kFewItems ? FilterBox("Find a film") : Html(), tiles);
  }

  Json CardOfEdit(const fs::path& edit) {
    Json card;
    const std::string cause =
        Attempt(edit, [&] { card = RefreshEditPage(edit, archives_of_, PageFor::kCompiled); });
    if (cause.empty()) return card;
    try {
      return EditCard(ReadJsonObject(edit / "result.json"));
    } catch (const Json::exception&) {
      return {{"status", "failed"}, {"reason", cause}};
    }
  }

  Html EditRow(const fs::path& edit) {
    const Json card = CardOfEdit(edit);
    const std::string id = edit.filename();
    const std::string status = TextAt(card, "status");
    ++edits_[status];
    std::vector<std::string> facts;
    if (status == "compiled") {
      facts = {fmt::format("{:.1f} s", card.value("seconds", 0.0)),
               Counted(card.value("clips", 0), "clip")};
    }
    if (const double usd = card.value("usd", 0.0); usd > 0)
      facts.push_back(fmt::format("${:.2f}", usd));
    if (const std::string& score = score_views_.of_edits[id]; !score.empty())
      facts.push_back(score);
    const int warnings = card.value("warnings", 0);
    return Markup(
        R"(<div class="row item {}"><div><span class="badge">{}</span></div> <div><h3>{}</h3> )"
        R"(<p class="prose">{}</p> <p class="why">{}</p></div> <div><small>{}</small><br>{}</div>)"
        "</div>\n",
        ToneOfStatus(status), status,
        card.contains("key")
            ? Markup("<a href=\"{}\">{}</a>", EscapeUrlPath(fs::path(id) / kReportName), id)
            : Markup("{}", id),
        TextAt(card, "instruction"), TextAt(card, "reason"),
        fmt::to_string(fmt::join(facts, " · ")),
        warnings == 0
            ? Html()
            : Markup(R"(<span class="badge warn">{}</span>)", Counted(warnings, "warning")));
  }

  Html Edits() {
    Html rows;
    int count = 0;
    for (const fs::path& path : SubfoldersOf(folder_)) {
      if (!IsEdit(path)) continue;
      rows += EditRow(path);
      ++count;
    }
    if (count == 0) return {};
    return Markup("{}<div class=\"card\">\n{}</div>\n",
                  count > kFewItems ? FilterBox("Find an edit by its words or status") : Html(),
                  rows);
  }

  // A job with variants keeps its edits in VARIANT/run-N, and their scores likewise.
  Html Runs() {
    Html links;
    for (const fs::path& variant : SubfoldersOf(folder_)) {
      if (!IsFolder(variant / "run-1")) continue;
      for (const fs::path& run : SubfoldersOf(variant)) {
        if (std::ranges::none_of(SubfoldersOf(run), IsEdit)) continue;
        const fs::path name = run.lexically_relative(folder_);
        Attempt(run, [&] {
          std::ranges::move(FolderPage(run, {{}, folder_ / scores_ / name}, archives_of_)
                                .Write(fmt::format("../../{}", kReportName)),
                            std::back_inserter(problems_));
          links +=
              Markup("<a href=\"{}\">{}</a>", EscapeUrlPath(name / kReportName), name.native());
        });
      }
    }
    return links.empty() ? links : Markup("<p class=\"files\">{}</p>\n", links);
  }

  Html Head(const std::string& name) const {
    std::vector<std::pair<std::string, std::string>> figures;
    if (films_ > 0)
      figures = {{std::to_string(films_), "Films"}, {FormatDuration(film_seconds_), "Footage"}};
    for (const auto& [status, label] :
         {std::pair("compiled", "Compiled"), {"refused", "Refused"}, {"failed", "Failed"}}) {
      const auto count = edits_.find(status);
      if (!edits_.empty())
        figures.emplace_back(std::to_string(count == edits_.end() ? 0 : count->second), label);
    }
    const Json cost = status_.value("cost", Json());
    for (const auto& [key, label] : {std::pair("usd", "Spent"), {"budget_usd", "Budget"}}) {
      if (cost.contains(key) && cost.at(key).is_number())
        figures.emplace_back(fmt::format("${:.2f}", cost.at(key).get<double>()), label);
    }
    Html head = Markup("<h1>{}</h1>\n", name) + FigureRow(figures);
    if (const std::string state = TextAt(status_, "state"); !state.empty() && state != "done") {
      head += Callouts("warn", {fmt::format("The last job did not finish ({}). Run the same "
                                            "command to go on.",
                                            state)});
    }
    if (!archives_.empty() && archives_ != "." && FileExists(folder_ / archives_ / kReportName)) {
      head += Markup("<p><a href=\"{}\">The films of this run</a></p>\n",
                     EscapeUrlPath(archives_ / kReportName));
    }
    return head;
  }

  // Of the last job.
  Html Failures() const {
    constexpr size_t kMostShown = 50;
    std::vector<std::string> causes;
    if (status_.contains("fault")) causes.push_back(TextAt(status_, "fault"));
    Json phases = status_.value("parts", Json::object());
    for (const char* key : {"films", "edits"}) phases[key] = status_.value(key, Json::object());
    for (const Json& phase : phases) {
      for (const Json& failure : phase.value("failures", Json::array()))
        causes.push_back(fmt::format("{}: {}", TextAt(failure, "id"), TextAt(failure, "cause")));
    }
    if (const size_t count = causes.size(); count > kMostShown) {
      causes.resize(kMostShown);
      causes.push_back(fmt::format("and {} more in status.json", count - kMostShown));
    }
    return Callouts("bad", causes);
  }

  Html Notes() const {
    Html notes;
    for (const Json& note : status_.value("notes", Json::array())) {
      if (note.is_string()) notes += Markup("<p class=\"soft\">{}</p>\n", note.get<std::string>());
    }
    return notes;
  }

  // Up to so many are taken in at a glance.
  static constexpr int kFewItems = 6;

  fs::path folder_;
  const ArchivesOfEdit& archives_of_;
  Json status_;
  Json card_;
  // From the folder.
  fs::path archives_;
  fs::path scores_;
  ScoreViews score_views_;
  int films_ = 0;
  double film_seconds_ = 0;
  // By status.
  std::map<std::string, int> edits_;
  std::vector<std::string> problems_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

bool HasSomethingToReport(const fs::path& folder) {
  return FileExists(folder / "status.json") || FileExists(folder / "scores.json") ||
         !ArchiveCorpus(folder).FilmIds().empty() ||
         std::ranges::any_of(SubfoldersOf(folder), IsEdit);
}

std::vector<std::string> WriteFolderPage(const fs::path& folder, const RunFolders& others,
                                         const ArchivesOfEdit& archives_of) {
  return FolderPage(folder, others, archives_of).Write("");
}

}  // namespace cineloom
