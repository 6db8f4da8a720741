#include "report/film_page.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "archive/archive.h"
#include "media/image_file.h"
#include "memory/archive_corpus.h"
#include "memory/extractive.h"
#include "memory/name_tokens.h"
#include "memory/shot_times.h"
#include "memory/statements.h"
#include "report/faces.h"
#include "report/page.h"
#include "report/stills.h"
#include "schema/film_time.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

class FilmPage {
 public:
  explicit FilmPage(const fs::path& path) : archive_(path), memory_(archive_.ReadAll()) {
    CheckMemory(memory_, path);
    EnsureNarrative(memory_);
    title_ = memory_.film().title().empty() ? path.stem().native() : memory_.film().title();
    lines_.resize(memory_.shots_size());
    for (const Line& line : memory_.lines())
      lines_[ShotAt(memory_, std::midpoint(line.start_ticks(), line.end_ticks()))].push_back(&line);
  }

  const std::string& title() const { return title_; }

  Json Card() const {
    constexpr int kPosterSide = 320;
    Json card{{"title", title_},
              {"seconds", Seconds(memory_.film().duration_ticks())},
              {"shots", memory_.shots_size()},
              {"lines", memory_.lines_size()},
              {"characters", memory_.characters_size()},
              {"notices", memory_.notices_size()}};
    if (memory_.key_frames().empty()) return card;
    // The largest of a few is seldom black or a title.
    std::string poster;
    for (const int tenth : {3, 4, 5, 6}) {
      std::string jpeg = archive_.ReadJpeg(memory_.key_frames_size() * tenth / 10);
      if (jpeg.size() > poster.size()) poster = std::move(jpeg);
    }
    card["poster"] = JpegSource(ShrinkJpeg(std::move(poster), kPosterSide)).source();
    return card;
  }

  Html Body() const {
    return Head() + Section("Story", Story()) + Section("Characters", People()) +
           Section("Scenes and shots", Events());
  }

 private:
  double Seconds(int64_t ticks) const { return SecondsOf(memory_.film(), ticks); }
  std::string Clock(int64_t ticks) const { return ShortClock(Seconds(ticks)); }

  Html Head() const {
    const Film& film = memory_.film();
    std::vector<std::string> facts = {film.id()};
    if (film.year() > 0) facts.push_back(std::to_string(film.year()));
    if (!film.series().empty()) {
      facts.push_back(
          fmt::format("{}, season {}, episode {}", film.series(), film.season(), film.episode()));
    }
    facts.push_back(fmt::format("{}×{}", film.display_width(), film.display_height()));
    Html head = Markup("<h1>{}</h1><p class=\"soft\">{}</p>\n", title_,
                       fmt::to_string(fmt::join(facts, " · "))) +
                FigureRow({{Clock(film.duration_ticks()), "Length"},
                           {std::to_string(memory_.events_size()), "Scenes"},
                           {std::to_string(memory_.shots_size()), "Shots"},
                           {std::to_string(memory_.lines_size()), "Lines"},
                           {std::to_string(memory_.characters_size()), "Characters"}});
    for (const Notice& notice : memory_.notices())
      head += Callouts(notice.severity() == Notice::ERROR ? "bad" : "warn", {notice.text()});
    return head;
  }

  Html Story() const {
    const std::string story = Told(memory_, Statement::SYNOPSIS, -1);
    if (story.empty()) return {};
    const std::string& model = memory_.narration().narrated_by();
    return Markup("<p class=\"prose\">{}</p><p><small>{}</small></p>\n", story,
                  model.empty() ? "Drawn from the film's own text, without a language model."
                                : "Told by " + model + ".");
  }

  Html Person(int row, const Html& face) const {
    const Character& character = memory_.characters(row);
    std::vector<std::string> facts;
    if (!character.actor().empty()) facts.push_back(character.actor());
    if (character.screen_ticks() > 0)
      facts.push_back(FormatDuration(Seconds(character.screen_ticks())) + " on screen");
    if (const int64_t lines = std::ranges::count(memory_.lines(), row, &Line::character); lines > 0)
      facts.push_back(Counted(lines, "line"));
    Html profile;
    for (const auto kind : {Statement::DESCRIPTION, Statement::ARC, Statement::RELATIONSHIP}) {
      const std::string told = Told(memory_, kind, row);
      if (told.empty()) continue;
      profile += kind == Statement::DESCRIPTION
                     ? Markup("<p>{}</p>", told)
                     : Markup("<details><summary class=\"soft\">{}</summary>{}</details>",
                              kind == Statement::ARC ? "Arc" : "Relationships", told);
    }
    std::string_view rest = character.name();
    if (!rest.empty()) TakeCodePoint(rest);
    const std::string initial = character.name().substr(0, character.name().size() - rest.size());
    return Markup(R"(<div class="card person"><div class="face">{}</div>)"
                  "<div><h3>{}</h3><small>{}</small>{}</div></div>\n",
                  face.empty() ? Markup("{}", initial) : face, character.name(),
                  fmt::to_string(fmt::join(facts, " · ")), profile);
  }

  Html People() const {
    std::vector<int> rows(memory_.characters_size());
    std::iota(rows.begin(), rows.end(), 0);
    std::ranges::stable_sort(rows, std::greater(),
                             [&](int row) { return memory_.characters(row).screen_ticks(); });
    std::map<int, Html> faces = FindFaces(memory_, archive_);
    Html people;
    for (const int row : rows) people += Person(row, faces[row]);
    return rows.empty() ? people : Markup("<div class=\"grid people\">{}</div>\n", people);
  }

  Html ShotFigure(int row) const {
    const Shot& shot = memory_.shots(row);
    Html words;
    // An extractive summary would only repeat the lines.
    if (shot.author() == Narration::MODEL || lines_[row].empty())
      words += Markup("<p class=\"soft\">{}</p>", Spell(memory_, shot.summary()));
    for (const Line* line : lines_[row]) {
      words += line->character() < 0
                   ? Markup("<p>{}</p>", line->text())
                   : Markup("<p><b>{}</b> {}</p>", memory_.characters(line->character()).name(),
                            line->text());
    }
    return Markup(
        "<figure>{}<figcaption><small>Shot {} · <time>{}</time></small>{}</figcaption></figure>\n",
        StillAt(memory_, archive_, std::midpoint(shot.start_ticks(), shot.end_ticks()),
                memory_.shots_size()),
        row + 1, Clock(shot.start_ticks()), words);
  }

  Html EventCard(int row) const {
    const Event& event = memory_.events(row);
    Html shots;
    for (int i = 0; i < event.shot_count(); ++i) shots += ShotFigure(event.first_shot() + i);
    return Markup(
        R"(<article class="card event item" id="scene-{0}"><div class="words">)"
        R"(<h3>Scene {0} <small><time>{1} – {2}</time> · {3}</small></h3><p>{4}</p></div>)"
        "<div class=\"strip\">\n{5}</div></article>\n",
        row + 1, Clock(event.start_ticks()), Clock(event.end_ticks()),
        Counted(event.shot_count(), "shot"), Spell(memory_, event.summary()), shots);
  }

  Html Events() const {
    Html bar;
    Html cards;
    for (int row = 0; row < memory_.events_size(); ++row) {
      const Event& event = memory_.events(row);
      bar += Markup(R"(<a href="#scene-{0}" title="Scene {0}" style="--length:{1:.2f};--turn:{2}">)"
                    "</a>",
                    row + 1, Seconds(event.end_ticks() - event.start_ticks()), row);
      const auto act = std::ranges::find(memory_.acts(), row, &Act::first_event);
      if (act != memory_.acts().end() && act->author() == Narration::MODEL) {
        cards += Markup(R"(<div class="act item"><h3>{}</h3><p class="prose soft">{}</p></div>)",
                        Spell(memory_, act->title()), Spell(memory_, act->summary()));
      }
      cards += EventCard(row);
    }
    return Markup("<div class=\"bar\">{}</div>{}\n<div style=\"--shape:{}/{}\">{}</div>", bar,
                  FilterBox("Find words or a name"), memory_.film().display_width(),
                  memory_.film().display_height(), cards);
  }

  ArchiveReader archive_;
  Memory memory_;
  std::string title_;
  // By shot.
  std::vector<std::vector<const Line*>> lines_;
};

}  // namespace

fs::path FilmPagePath(const fs::path& archive) {
  return fs::path(archive).replace_extension(kReportName);
}

Json RefreshFilmPage(const fs::path& archive) {
  std::error_code ignored;  // Reading it tells the cause.
  const std::string key =
      PageKey(fmt::format("{} {}", fs::file_size(archive, ignored),
                          fs::last_write_time(archive, ignored).time_since_epoch().count()));
  Json card = ReadCard(FilmPagePath(archive));
  if (TextAt(card, "key") == key) return card;
  const FilmPage page(archive);
  card = page.Card();
  card["key"] = key;
  WritePage(FilmPagePath(archive), card, page.title(), kReportName, page.Body());
  return card;
}

}  // namespace cineloom
