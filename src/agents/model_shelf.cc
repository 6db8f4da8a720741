#include "agents/model_shelf.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "agents/catalogue.h"
#include "agents/film_choice.h"
#include "agents/model_cast.h"
#include "agents/model_counsel.h"
#include "agents/model_leads.h"
#include "base/time.h"
#include "llm/tokens.h"
#include "memory/corpus.h"
#include "memory/statements.h"
#include "schema/memory.pb.h"
#include "text/strings.h"

namespace cineloom::consult {
namespace {

constexpr size_t kMostTitles = 8;
constexpr int kLeastTitleTokens = 100;
constexpr int kMostTitleTokens = 900;

// How strongly the words name each film. A name that few films have counts for more.
std::map<std::string, double> NamedIn(const Keys& words, const Names& names,
                                      std::vector<std::string>& people) {
  constexpr double kTitleWeight = 4;
  std::map<std::string, double> scores;
  for (auto first = words.begin(); first != words.end(); ++first) {
    Keys run;
    for (auto last = first; last != words.end(); ++last) {
      run.push_back(*last);
      if (!names.Starts(run)) break;
      const Names::Bearers* bearers = names.Find(run);
      if (bearers == nullptr) continue;
      for (const std::string& id : bearers->films) scores[id] += kTitleWeight;
      for (const std::string& id : bearers->casts)
        scores[id] += 1 + 1 / static_cast<double>(bearers->casts.size());
      if (!bearers->casts.empty()) people.push_back(fmt::to_string(fmt::join(run, " ")));
    }
  }
  return scores;
}

}  // namespace

TitleShelf::TitleShelf(const Catalogue& catalogue, const std::string& instruction,
                       std::vector<std::string> allowed)
    : catalogue_(catalogue), allowed_(std::move(allowed)) {
  std::ranges::sort(allowed_);
  const std::map<std::string, double> scores =
      NamedIn(NameWords(instruction), catalogue.names(), people_);
  std::vector<std::string> ids;
  for (const auto& [id, score] : scores) {
    if (Allows(id)) ids.push_back(id);
  }
  std::ranges::stable_sort(ids, {}, [&](const std::string& id) { return -scores.at(id); });
  if (allowed_.size() > kMostTitles) {
    SearchQuery query{.text = instruction, .limit = 5 * kMostTitles};
    if (allowed_.size() < catalogue.film_ids().size()) query.films = allowed_;
    for (const SearchHit& hit : SearchLoosely(catalogue, std::move(query))) ids.push_back(hit.film);
  }
  const size_t likely = ids.size();
  ids.insert(ids.end(), allowed_.begin(), allowed_.end());

  std::optional<Error> unreadable;
  for (size_t place = 0; const std::string& id : ids) {
    const bool needless = place++ >= likely && HasEnoughOfItsSeries(id);
    try {
      if (Allows(id) && !partial_ && !needless) Place(id, scores.contains(id));
    } catch (const Error& error) {
      // The loop reports it to the stages that need this film.
      if (error.kind() == ErrorKind::kStopped) throw;
      unreadable = error;
    }
  }
  if (titles_.empty()) {
    throw unreadable.value_or(
        Error(ErrorKind::kBadInput, "there are no films to edit; analyse some first"));
  }
}

// In a large corpus, a few long series would otherwise have every archive opened.
bool TitleShelf::HasEnoughOfItsSeries(const std::string& id) const {
  if (allowed_.size() <= kMostFilmsSearchedWhole || partial_) return false;
  return std::ranges::any_of(titles_, [&](const Title& title) {
    if (title.films.size() < kShortlistFilms) return false;
    const Names::Bearers* series = catalogue_.names().Find(NameWords(title.handle));
    return series != nullptr && series->films.contains(id);
  });
}

void TitleShelf::Place(const std::string& id, bool named) {
  const FilmIndex* film = &catalogue_.Index(id);
  const std::string& series = film->memory().film().series();
  const std::string& handle = series.empty() ? id : series;
  const auto title = std::ranges::find(titles_, handle, &Title::handle);
  if (title != titles_.end()) {
    if (std::ranges::count(title->films, film) == 0) title->films.push_back(film);
  } else if (titles_.size() < kMostTitles) {
    titles_.push_back({handle, {film}, named});
  } else {
    partial_ = true;
  }
}

bool TitleShelf::Allows(const std::string& id) const {
  return std::ranges::binary_search(allowed_, id);
}

std::string TitleShelf::Print(int tokens, bool with_stories) const {
  constexpr int kMostAliases = 3;
  const auto count = std::clamp<size_t>(tokens / kLeastTitleTokens, 1, titles_.size());
  const int each = std::min(tokens / static_cast<int>(count), kMostTitleTokens);
  // Half of a title's tokens.
  const size_t story_bytes = 2 * static_cast<size_t>(each);
  std::string text = partial_ || count < titles_.size()
                         ? "The likeliest titles of the library, which holds others too:\n"
                         : "All the titles that this instruction may use:\n";
  for (const Title& title : std::span(titles_).first(count)) {
    const FilmIndex& film = *title.films.front();
    const Film& facts = film.memory().film();
    std::string head = fmt::format("\nTitle {}: ", AsData(title.handle));
    if (facts.series().empty()) {
      head += fmt::format("the film {}, {}", Quoted(TitleOf(film), 100),
                          FormatDuration(film.Seconds(film.Whole().end)));
    } else {
      head += "a series of " + Counted(std::ssize(Resolve(title.handle)), "episode");
    }
    for (int i = 0; i < std::min(facts.aliases_size(), kMostAliases); ++i)
      head += ", also " + Quoted(facts.aliases(i), 100);
    const auto dialogue = std::ranges::find(film.memory().tracks(), Track::DIALOGUE, &Track::role);
    if (dialogue != film.memory().tracks().end() && !dialogue->language().empty())
      head += ". Language of its dialogue: " + Quoted(dialogue->language(), 12);
    head += "\n";
    if (with_stories && AuthorOf(film.memory(), -1) == Narration::MODEL)
      head +=
          "Story: " + Abridged(Told(film.memory(), Statement::SYNOPSIS, -1), story_bytes) + "\n";
    text += head + PrintCast(film, people_, each - static_cast<int>(LikelyTokens(head)));
  }
  return text;
}

std::vector<std::string> TitleShelf::Resolve(const std::string& title) const {
  if (std::ranges::count(catalogue_.film_ids(), title) > 0) return {title};
  const Names::Bearers* bearers = catalogue_.names().Find(NameWords(title));
  if (bearers == nullptr) return {};
  std::vector<std::string> ids(bearers->films.begin(), bearers->films.end());
  const auto barred = [&](const std::string& id) { return !Allows(id); };
  if (!std::ranges::all_of(ids, barred)) std::erase_if(ids, barred);
  if (ids.size() == 1) return ids;
  std::map<std::string, std::tuple<std::string, int, int>> places;
  for (const std::string& id : ids) {
    const Film& facts = catalogue_.Index(id).memory().film();
    places[id] = {facts.series(), facts.season(), facts.episode()};
  }
  std::ranges::stable_sort(ids, {}, [&](const std::string& id) { return places.at(id); });
  return ids;
}

std::vector<const FilmIndex*> TitleShelf::Likeliest() const {
  std::vector<const FilmIndex*> films;
  for (const Title& title : titles_) {
    if (title.named || !titles_.front().named)
      films.insert(films.end(), title.films.begin(), title.films.end());
  }
  return films;
}

std::vector<std::string> TitleShelf::Ids() const {
  std::vector<std::string> ids;
  for (const Title& title : titles_) {
    for (const FilmIndex* film : title.films) ids.push_back(film->id());
  }
  return ids;
}

std::string TitleShelf::Lacks(const std::string& title) const {
  std::vector<std::string> names;
  for (const Title& other : titles_) {
    const FilmIndex& film = *other.films.front();
    names.push_back(film.memory().film().series().empty() ? TitleOf(film) : other.handle);
  }
  const bool all = Ids().size() == catalogue_.film_ids().size();
  return fmt::format("{} is not among the analysed films ({}{})", title, all ? "" : "such as ",
                     fmt::join(names, ", "));
}

}  // namespace cineloom::consult
