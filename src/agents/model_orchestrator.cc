#include "agents/model_orchestrator.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "agents/catalogue.h"
#include "agents/model_cast.h"
#include "base/time.h"

namespace cineloom::consult {
namespace {

using Films = std::vector<const FilmIndex*>;
using Verdict = FootageReading::Verdict;

constexpr size_t kMostOutlinedFilms = 10;
constexpr size_t kMostReadings = 3;
constexpr int kLeadsForEachQuery = 6;
constexpr size_t kMostQuotationLeads = 12;
constexpr int kMostCastTokens = 700;

// Those that have the most of the wish's people in their casts.
Films WithItsPeople(const StageWish& wish, Films films) {
  const auto cast = [&](const FilmIndex* film) {
    return std::ranges::count_if(wish.people, [&](const std::string& name) {
      return CharacterCalled(*film, name).has_value();
    });
  };
  const int64_t most = cast(*std::ranges::max_element(films, {}, cast));
  std::erase_if(films, [&](const FilmIndex* film) { return cast(film) < most; });
  return films;
}

std::string_view ExtentOf(const StageWish& wish) {
  if (wish.excluded)
    return "The user wants this left out of the edit. Find all of it, and no more.";
  switch (wish.kind) {
    case StageWish::Kind::kMoment:
      return "It is one moment.";
    case StageWish::Kind::kLine:
      return "It is one line: take only the sentence or two that say it.";
    case StageWish::Kind::kArc:
      return "It is a development: take its turning points from beginning to end, each a short "
             "passage.";
    default:
      return "Find every occurrence, each as a passage of its own.";
  }
}

// Adds `more` if they then still fit in `tokens`, or are alone.
bool AddIfRoom(const Pages& more, int tokens, std::vector<Pages>& batch) {
  std::vector<Pages> grown = batch;
  grown.push_back(more);
  grown = Merged(std::move(grown));
  if (!batch.empty() && TokensOf(grown) > tokens) return false;
  batch = std::move(grown);
  return true;
}

void AddLeads(const Quest& quest, std::span<const Lead> leads, int margin, int tokens,
              std::vector<Pages>& batch) {
  for (const Lead& lead : leads) {
    for (const Screenplay* script : quest.scripts) {
      if (&script->film() == lead.film && !lead.text.empty())
        AddIfRoom(Pages::At(*script, lead.ticks).Widened(margin), tokens, batch);
    }
  }
}

void Combine(FootageReading more, FootageReading& all) {
  if (more.verdict == Verdict::kFound && all.verdict == Verdict::kFound) {
    std::ranges::move(more.passages, std::back_inserter(all.passages));
  } else if (all.finding.empty() || more.verdict < all.verdict) {
    all = std::move(more);
  }
}

void PutInFilmOrder(const Films& films, std::vector<Passage>& passages) {
  std::ranges::stable_sort(passages, {}, [&](const Passage& passage) {
    return std::pair(std::ranges::find(films, passage.film), passage.span.start);
  });
  // Excerpts of different questions may overlap.
  const auto repeats = std::ranges::unique(passages, [](const Passage& a, const Passage& b) {
    return a.film == b.film && 2 * a.span.Overlap(b.span) > b.span.Length();
  });
  passages.erase(repeats.begin(), repeats.end());
}

[[noreturn]] void FailBlind(const StageWish& wish, const std::vector<Pages>& read,
                            const std::string& finding) {
  std::string causes;
  for (const Pages& pages : read) {
    const FilmIndex& film = pages.script->film();
    for (const Blindness& blindness : BlindnessOf(film))
      causes += fmt::format("; {}: {}, so {}", film.id(), blindness.fact, blindness.remedy);
    if (!causes.empty()) break;
  }
  throw Error(ErrorKind::kBadInput, fmt::format("cannot tell whether the footage has \"{}\" ({}){}",
                                                wish.what, finding, causes));
}

// "4 min 10 s of 2 h 05 min"; empty if that is all.
std::string ShareRead(const std::vector<Pages>& read, const Films& films) {
  double seconds = 0;
  double total = 0;
  for (const Pages& pages : read) seconds += pages.script->film().Seconds(pages.Times().Length());
  for (const FilmIndex* film : films) total += film->Seconds(film->Whole().Length());
  if (seconds + 1 > total) return "";
  return fmt::format("{} of {}", FormatDuration(seconds), FormatDuration(total));
}

// Whether a film that was not searched has all of the wish's people.
bool MayBeElsewhere(const StageWish& wish, const Films& searched, const Scope& scope) {
  return !wish.named && std::ranges::any_of(scope.films, [&](const FilmIndex* film) {
    return std::ranges::count(searched, film) == 0 && StrangersIn(wish, {film}).empty();
  });
}

std::string ExplainMiss(const StageWish& wish, FootageReading reading, const Films& films,
                        const std::string& share) {
  const bool otherwise = reading.verdict == Verdict::kOtherwise;
  std::string text = fmt::format(
      "{} {}", otherwise ? "it happens otherwise in" : "it was not found in", TitlesOf(films));
  if (!otherwise && !share.empty())
    text += fmt::format(" (all was searched, and the likeliest {} read)", share);
  if (reading.finding.ends_with('.')) reading.finding.pop_back();
  text += fmt::format(". Asked for: {}. In the footage: {}", wish.what, reading.finding);
  if (!reading.nearest.empty()) text += ". The nearest is in " + reading.nearest;
  return text;
}

}  // namespace

ModelOrchestrator::ModelOrchestrator(Counsel& counsel, const Catalogue& catalogue,
                                     std::string instruction, bool shots_only)
    : counsel_(counsel),
      catalogue_(catalogue),
      instruction_(std::move(instruction)),
      shots_only_(shots_only) {}

std::string ModelOrchestrator::Statement(const StageWish& wish, const Films& films) const {
  std::string text =
      fmt::format("The user's whole instruction: {}\nThe stage to find now: {}\n{}\n",
                  AsData(instruction_), AsData(wish.what), ExtentOf(wish));
  if (wish.length.target)
    text += fmt::format("It should last about {:g} s.\n", *wish.length.target);
  if (wish.length.min) text += fmt::format("It should last at least {:g} s.\n", *wish.length.min);
  if (wish.length.max) text += fmt::format("It may last at most {:g} s.\n", *wish.length.max);
  for (const std::string& name : StrangersIn(wish, films))
    text += fmt::format("Neither the cast nor any line or note has the name {}.\n", AsData(name));
  const Keys quotation = NameKeys(wish.quotation);
  const auto has_it = [&](const FilmIndex* film) { return !film->Find(quotation).empty(); };
  if (!quotation.empty() && std::ranges::none_of(films, has_it)) {
    text += fmt::format("A search of the whole text found {} nowhere word for word.\n",
                        AsData(wish.quotation));
  }
  return text;
}

std::vector<std::vector<Pages>> ModelOrchestrator::ChooseExcerpts(const Quest& quest,
                                                                  std::vector<Lead> leads,
                                                                  int outline_tokens, int tokens,
                                                                  History& history) {
  const int part_tokens = std::max(tokens / 9, std::min(tokens / 2, 350));
  std::vector<std::vector<Pages>> batches(1);
  Films films;
  for (const Screenplay* script : quest.scripts) films.push_back(&script->film());
  if (shots_only_) {
    AddLeads(quest, leads, part_tokens / 2, tokens, batches[0]);
    if (batches[0].empty()) batches[0] = {Pages::Whole(*quest.scripts[0]).Divided(tokens).front()};
    return batches;
  }
  const std::vector<Pages> read = quest.wish.revised ? read_in_vain_ : std::vector<Pages>();
  const OutlineChoice choice =
      ChooseFromOutline(quest, leads, read, outline_tokens, part_tokens, history);
  AddLeads(quest, FindVerbatim(quest.wish.quotation, films, kMostQuotationLeads), part_tokens / 3,
           tokens / 3, batches[0]);
  for (const Pages& part : choice.parts) {
    const Pages wide = part.Widened(part_tokens / 5);
    const bool placed = std::ranges::any_of(
        batches, [&](std::vector<Pages>& batch) { return AddIfRoom(wide, tokens, batch); });
    if (!placed && batches.size() < kMostReadings) batches.push_back({wide});
  }
  // The outline may have misled the model, so the best matches get what room is left.
  constexpr size_t kMostUnchosen = 3;
  leads.resize(std::min(leads.size(), kMostUnchosen));
  std::ranges::copy(FindLeads(catalogue_, choice.search, films, 1, false),
                    std::back_inserter(leads));
  AddLeads(quest, leads, part_tokens / 4, tokens, batches[0]);
  return batches;
}

ModelOrchestrator::Study ModelOrchestrator::Descend(const Quest& quest, const Scope& scope,
                                                    const std::vector<Lead>& leads, int tokens,
                                                    int room, History& history) {
  const int cast_tokens = std::min(room / 8, kMostCastTokens);
  const int most_read = room - cast_tokens;
  std::vector<std::vector<Pages>> batches(1);
  for (const Screenplay* script : quest.scripts) batches[0].push_back(Pages::Whole(*script));
  if (TokensOf(batches[0]) > most_read) {
    batches =
        ChooseExcerpts(quest, leads, std::min(room, tokens * 11 / 20),
                       shots_only_ ? most_read : std::min(most_read, tokens * 9 / 20), history);
  } else if (!shots_only_) {
    history.Confirm(Level::kEvents, "the footage is short enough for every event to be read");
  }
  const bool several = quest.wish.WantsSeveral();
  Study study;
  for (const std::vector<Pages>& batch : batches) {
    if (!several && study.reading.verdict == Verdict::kFound) break;
    Combine(ReadFootage(quest, batch, scope.used, cast_tokens), study.reading);
    study.read.insert(study.read.end(), batch.begin(), batch.end());
  }
  study.read = Merged(std::move(study.read));
  if (study.reading.truncated && !several) {
    constexpr int kMostMarginTokens = 900;
    std::vector<Pages> around = study.reading.pages;
    const int margin = (most_read - TokensOf(around)) / (2 * static_cast<int>(around.size()));
    for (Pages& pages : around) pages = pages.Widened(std::min(margin, kMostMarginTokens));
    FootageReading wider = ReadFootage(quest, Merged(std::move(around)), scope.used, cast_tokens);
    if (wider.verdict != Verdict::kCannotTell) study.reading = std::move(wider);
  }
  return study;
}

Grounding ModelOrchestrator::Ground(const StageWish& wish, const Scope& scope, int tokens,
                                    History& history) {
  Films films = scope.films;
  std::erase_if(films, [&](const FilmIndex* film) {
    return !wish.films.empty() && std::ranges::count(wish.films, film->id()) == 0;
  });
  Grounding grounding;
  // No stage draws on these films.
  if (films.empty() && wish.excluded) return grounding;
  if (films.empty()) films = scope.films;
  for (const std::string& name : StrangersIn(wish, films)) {
    // Any other name is the model's own spelling, which proves nothing.
    if (!HoldsWords(instruction_, name) && catalogue_.names().Find(NameWords(name)) == nullptr)
      continue;
    grounding.missing = ExplainStranger(name, films, catalogue_);
    grounding.level = Level::kStory;
    return grounding;
  }
  if (std::optional<Grounding> gathered = GatherByPerson(wish, films)) return *std::move(gathered);
  if (wish.films.empty()) films = WithItsPeople(wish, films);
  RequireText(films, wish.what);

  std::vector<std::string> queries = wish.search;
  queries.push_back(wish.what);
  std::vector<Lead> leads = FindVerbatim(wish.quotation, films, kMostQuotationLeads);
  std::ranges::move(FindLeads(catalogue_, queries, films, kLeadsForEachQuery, !shots_only_),
                    std::back_inserter(leads));
  Study study = counsel_.WithinContext(tokens, [&](int room) {
    constexpr int kLeastFilmTokens = 500;
    Quest quest{counsel_, wish, Statement(wish, films), {}};
    const auto most = std::clamp<size_t>(room / kLeastFilmTokens, 1, kMostOutlinedFilms);
    for (const FilmIndex* film : MostPromising(films, leads, most))
      quest.scripts.push_back(&scripts_.try_emplace(film, *film).first->second);
    return Descend(quest, scope, leads, tokens, room, history);
  });

  FootageReading& reading = study.reading;
  if (reading.verdict == Verdict::kCannotTell) FailBlind(wish, study.read, reading.finding);
  const std::string share = ShareRead(study.read, films);
  if (reading.verdict == Verdict::kFound) {
    history.Say("orchestrator", "shots", reading.finding);
    grounding.passages = std::move(reading.passages);
    PutInFilmOrder(films, grounding.passages);
    if (!share.empty() && wish.WantsSeveral() && wish.kind != StageWish::Kind::kArc) {
      grounding.warnings.push_back(fmt::format(
          "for \"{}\" only the likeliest {} were read, so there may be more", wish.what, share));
    }
    return grounding;
  }
  read_in_vain_ = std::move(study.read);
  if (reading.verdict == Verdict::kOtherwise && !MayBeElsewhere(wish, films, scope))
    disproved_.insert(wish.what);
  grounding.missing = ExplainMiss(wish, std::move(reading), films, share);
  return grounding;
}

}  // namespace cineloom::consult
