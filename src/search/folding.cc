#include "search/folding.h"

#include <algorithm>

namespace cineloom::search {
namespace {

// Whether they share half of the shorter one's time.
bool Coincide(const Entry& a, const Entry& b) {
  const int64_t shared =
      std::min(a.end_ticks, b.end_ticks) - std::max(a.start_ticks, b.start_ticks);
  return 2 * shared >= std::min(a.end_ticks - a.start_ticks, b.end_ticks - b.start_ticks);
}

bool Touch(const Entry& a, const Entry& b) {
  return a.start_ticks <= b.end_ticks && b.start_ticks <= a.end_ticks;
}

bool Quotes(const FilmText& film, const Entry& whole, const Entry& part) {
  return !std::ranges::search(whole.words.Of(film.stream), part.words.Of(film.stream)).empty();
}

bool Repeats(const FilmText& film, const Entry& better, const Entry& lesser) {
  if (!Touch(better, lesser)) return false;
  if (better.kind == lesser.kind && better.kind != HitKind::kShot) {
    if (better.track != lesser.track) return Coincide(better, lesser);
    return film.Text(better.text) == film.Text(lesser.text);
  }
  const bool quoted = Quotes(film, better, lesser) || Quotes(film, lesser, better);
  // An event lasts minutes, and does not stand for all that happens in it.
  return quoted || (better.kind != HitKind::kEvent && Coincide(better, lesser));
}

// Shots that a cue spans are one moment, so a match may repeat what was itself folded. It does not
// chain through an event, nor from one line through its shot to the next.
bool Belongs(const FilmText& film, std::span<const Match* const> group, const Entry& entry) {
  const Entry& head = film.entries[group.front()->entry];
  if (Repeats(film, head, entry)) return true;
  return entry.kind == HitKind::kShot &&
         std::ranges::any_of(group.subspan(1), [&](const Match* match) {
           const Entry& folded = film.entries[match->entry];
           return folded.kind != HitKind::kEvent && Repeats(film, folded, entry);
         });
}

HitPassage PassageOf(const FilmText& film, const Match& match) {
  HitPassage passage = film.PassageOf(match.entry);
  for (uint32_t entry = match.entry + 1; entry <= match.last_entry; ++entry) {
    passage.text.append(" ").append(film.Text(film.entries[entry].text));
    passage.end.ticks = std::max(passage.end.ticks, film.entries[entry].end_ticks);
  }
  return passage;
}

std::vector<std::string> WordsIn(const Question& question, const Match& match) {
  std::vector<std::string> words;
  for (const QueryTerm& term : question.words.terms) {
    bool has = false;
    for (uint32_t entry = match.entry; entry <= match.last_entry; ++entry)
      has |= Has(term.PostingsIn(question.films[match.film]->text), entry);
    if (has && std::ranges::count(words, term.typed) == 0) words.push_back(term.typed);
  }
  return words;
}

// A translation can outscore its line by mere brevity. It leads only if it has more of the words.
void LeadWithOriginal(const Question& question, std::vector<const Match*>& group) {
  const FilmText& film = question.films[group.front()->film]->text;
  const auto is_original = [&](const Match* match) {
    return film.entries[match->entry].kind == HitKind::kLine &&
           film.entries[match->entry].track < 0;
  };
  const auto original = std::ranges::find_if(group, is_original);
  if (film.entries[group.front()->entry].kind != HitKind::kLine || original == group.end()) return;
  if (WordsIn(question, **original).size() >= WordsIn(question, *group.front()).size())
    std::rotate(group.begin(), original, original + 1);
}

SearchHit HitOf(const Question& question, std::vector<const Match*> group) {
  const float score = group.front()->score;
  LeadWithOriginal(question, group);
  const Match& head = *group.front();
  const IndexedFilm& film = *question.films[head.film];
  SearchHit hit;
  static_cast<HitPassage&>(hit) = PassageOf(film.text, head);
  hit.film = film.id;
  hit.score = score;
  hit.words = WordsIn(question, head);
  hit.translated = hit.kind == HitKind::kLine && film.text.entries[head.entry].track >= 0;
  if (head.meaning > question.meaning.threshold / 2) hit.meaning = head.meaning;
  if (head.picture > question.picture.threshold / 2) hit.picture = head.picture;
  for (const Match* match : std::span(group).subspan(1))
    hit.also.push_back(PassageOf(film.text, *match));
  return hit;
}

}  // namespace

std::vector<SearchHit> FoldMatches(const Question& question, std::span<const Match> matches,
                                   size_t limit) {
  std::vector<std::vector<const Match*>> groups;
  for (const Match& match : matches) {
    const FilmText& film = question.films[match.film]->text;
    const auto group = std::ranges::find_if(groups, [&](const std::vector<const Match*>& members) {
      return members.front()->film == match.film &&
             Belongs(film, members, film.entries[match.entry]);
    });
    if (group != groups.end()) {
      group->push_back(&match);
    } else if (groups.size() < limit) {
      groups.push_back({&match});
    }
  }
  std::vector<SearchHit> hits;
  hits.reserve(groups.size());
  for (const std::vector<const Match*>& group : groups) hits.push_back(HitOf(question, group));
  return hits;
}

}  // namespace cineloom::search
