#include "agents/search.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "schema/memory.pb.h"

namespace cineloom {
namespace {

using Entry = FilmIndex::Entry;
using Hit = FilmIndex::Hit;

// A longer request describes a longer stretch, so its terms may lie further apart.
constexpr double kReachSecondsPerTerm = 6;
constexpr double kLongestReachSeconds = 45;
// What a term counts for in a neighbouring cue, and at the end of the reach.
constexpr double kNearCredit = 0.8;
constexpr double kFarCredit = 0.5;
// Someone who speaks or is named this near to a cue, or in its shot, is taken to be there.
constexpr double kPresenceSeconds = 4;
// A match must hold more than this share of the request.
constexpr double kLeastCoverage = 0.5;

// A term as one film knows it.
struct Sought {
  const Term* term = nullptr;
  std::vector<Hit> hits;
  std::optional<int> character;
  double weight = 0;
  bool required = false;
};

class CueSearch {
 public:
  CueSearch(const FilmIndex& film, const Request& request) : film_(film), request_(request) {
    for (const Term& term : request.terms) {
      const auto same = [&](const Sought& other) { return other.term->keys == term.keys; };
      if (std::ranges::none_of(sought_, same)) sought_.push_back(Resolve(term));
    }
    words_ =
        std::ranges::count_if(sought_, [](const Sought& one) { return !one.term->IsCharacter(); });
    // A character whom nothing places cannot narrow the search.
    for (Sought& sought : sought_) {
      if (!sought.character || words_ == 0 || film.CanPlace(*sought.character, /*speaking=*/false))
        continue;
      sought.required = false;
      sought.weight = 0;
    }
    reach_ = film.Ticks(
        std::min(kLongestReachSeconds, kReachSecondsPerTerm * static_cast<double>(sought_.size())));
    for (const std::string& key : request.wording) wording_.push_back(film.WordId(key));
    const auto is_cast = [](const Sought& one) { return one.character.has_value(); };
    if (film.has_descriptions() && std::ranges::any_of(sought_, is_cast))
      of_others_ = DescriptionsOfOthers();
  }

  std::vector<Match> Run() const {
    std::set<int> anchors;
    for (const Sought& sought : sought_) {
      if (sought.term->IsCharacter() && words_ > 0) continue;
      // Who is in a shot is better known from the picture than from who speaks over it.
      const bool by_sight = sought.character && film_.IsSeen(*sought.character) &&
                            !request_.spoken && request_.extent == Request::Extent::kShots;
      for (const Hit& hit : sought.hits) {
        const Entry::Kind kind = film_.entries()[hit.entry].kind;
        if (!by_sight || kind == Entry::Kind::kAppearance || kind == Entry::Kind::kDescription)
          anchors.insert(hit.entry);
      }
    }
    std::vector<Match> matches;
    matches.reserve(anchors.size());
    for (const int anchor : anchors) matches.push_back(Judge(anchor));
    return matches;
  }

 private:
  Sought Resolve(const Term& term) const {
    Sought sought;
    sought.term = &term;
    if (term.IsCharacter()) sought.character = film_.CharacterNamed(term.keys);
    sought.hits = sought.character ? film_.FindCharacter(*sought.character) : film_.Find(term.keys);
    const auto cues = static_cast<double>(std::max<size_t>(1, sought.hits.size()));
    sought.weight = std::log(1 + static_cast<double>(film_.entries().size()) / cues);
    sought.required = term.IsCharacter() || term.kind == Term::Kind::kQuote ||
                      (term.kind == Term::Kind::kProper && sought.hits.empty());
    return sought;
  }

  static bool Holds(const Sought& sought, int entry) {
    return std::ranges::binary_search(sought.hits, entry, {}, &Hit::entry);
  }

  int ShotOf(Span span) const { return film_.ShotAt(span.start + span.Length() / 2); }

  // The hit of the term that lies nearest to the anchor, if one is within reach.
  const Hit* Nearest(size_t term, int anchor) const {
    const std::vector<Hit>& hits = sought_[term].hits;
    const Span span = film_.entries()[anchor].span;
    const auto after = std::ranges::lower_bound(hits, anchor, {}, &Hit::entry);
    const Hit* nearest = after == hits.end() ? nullptr : &*after;
    if (nearest != nullptr && nearest->entry == anchor) return nearest;
    if (after != hits.begin() &&
        (nearest == nullptr || span.Overlap(after[-1].span) >= span.Overlap(nearest->span))) {
      nearest = &after[-1];
    }
    if (nearest == nullptr || span.Overlap(nearest->span) < -reach_) return nullptr;
    // A red circle next to a blue square is no red square.
    const bool compound =
        (sought_[term].term->attached && term > 0 && Holds(sought_[term - 1], anchor)) ||
        (term + 1 < sought_.size() && sought_[term + 1].term->attached &&
         Holds(sought_[term + 1], anchor));
    const bool together =
        ShotOf(span) == ShotOf(nearest->span) || 2 * span.Overlap(nearest->span) > span.Length();
    return compound && !together && !sought_[term].character ? nullptr : nearest;
  }

  double Credit(const Sought& sought, const Hit& hit, int anchor) const {
    const Entry& entry = film_.entries()[anchor];
    if (hit.entry == anchor) {
      // Someone who is spoken of need not be there.
      const bool hearsay = sought.character && entry.kind != Entry::Kind::kDescription &&
                           film_.has_speakers() && entry.speaker != sought.character;
      return hearsay ? kNearCredit : 1;
    }
    const auto gap = static_cast<double>(std::max<int64_t>(0, -entry.span.Overlap(hit.span)));
    return std::lerp(kNearCredit, kFarCredit, gap / static_cast<double>(reach_));
  }

  bool IsPresent(const Hit& mention, const Entry& entry) const {
    return ShotOf(mention.span) == ShotOf(entry.span) ||
           entry.span.Overlap(mention.span) >= -film_.Ticks(kPresenceSeconds);
  }

  // The descriptions that name some character who was not asked for.
  std::set<int> DescriptionsOfOthers() const {
    std::set<int> entries;
    for (int character = 0; character < film_.memory().characters_size(); ++character) {
      if (std::ranges::count(sought_, character, &Sought::character) > 0) continue;
      for (const Hit& hit : film_.FindCharacter(character)) {
        if (film_.entries()[hit.entry].kind == Entry::Kind::kDescription) entries.insert(hit.entry);
      }
    }
    return entries;
  }

  bool HasRightSpeaker(const Entry& entry) const {
    if (!request_.spoken || !sought_[0].character || !film_.has_speakers()) return true;
    const auto fits = [&](const Entry* line) {
      const bool open = line->speaker < 0 && !film_.has_speaker_tags() && words_ > 0;
      return line->kind == Entry::Kind::kLine && (open || line->speaker == sought_[0].character);
    };
    if (entry.kind != Entry::Kind::kTranslation) return fits(&entry);
    return words_ > 0 && std::ranges::any_of(film_.LinesIn(entry.span), fits);
  }

  // Favours the same pairs of words, few other words, and the kind of cue that was asked for.
  void Compare(const Entry& entry, Match& match) const {
    double pairs = 0;
    for (size_t i = 1; i < wording_.size(); ++i) {
      pairs +=
          std::ranges::search(entry.words, std::span(wording_).subspan(i - 1, 2)).empty() ? 0 : 1;
    }
    const auto shared = std::ranges::count_if(
        entry.words, [&](int word) { return std::ranges::find(wording_, word) != wording_.end(); });
    const double share =
        static_cast<double>(shared) / static_cast<double>(std::max<size_t>(1, entry.words.size()));
    const bool seen =
        entry.kind == Entry::Kind::kDescription || entry.kind == Entry::Kind::kAppearance;
    const bool suits = seen == (request_.extent == Request::Extent::kShots && !request_.spoken);
    match.label = share >= 0.5 && entry.words.size() <= 4;
    match.likeness = 0.04 * pairs / (pairs + 1) + 0.02 * share +
                     (suits || match.label ? 0.025 : 0) -
                     (entry.kind == Entry::Kind::kTranslation ? 0.025 : 0);
  }

  Match Judge(int anchor) const {
    const Entry& entry = film_.entries()[anchor];
    Match match;
    match.film = &film_;
    match.entries = {anchor};
    match.focus = match.core = entry.span;
    match.convincing = HasRightSpeaker(entry);
    double total = 0;
    int found = 0;
    for (size_t term = 0; term < sought_.size(); ++term) {
      const Sought& sought = sought_[term];
      if (sought.weight == 0) continue;
      total += sought.weight;
      const Hit* hit = Nearest(term, anchor);
      if (hit == nullptr) {
        match.missing.push_back(sought.term->text);
        match.convincing &= !sought.required;
        continue;
      }
      ++found;
      match.coverage += sought.weight * Credit(sought, *hit, anchor);
      // A distant cue supports the match, but is not worth the footage in between.
      const bool distant =
          sought.character ? !IsPresent(*hit, entry) : entry.span.Overlap(hit->span) < -reach_ / 2;
      if (distant) match.distant.push_back(sought.term->text);
      if (distant && sought.character && of_others_.contains(anchor)) match.convincing = false;
      if (distant || sought.character) {
        if (hit->entry != anchor) match.support.push_back(hit->entry);
        continue;
      }
      match.core = match.core.Hull(hit->span);
      if (hit->entry == anchor) match.focus = match.focus.Hull(hit->span);
      if (std::ranges::count(match.entries, hit->entry) == 0) match.entries.push_back(hit->entry);
    }
    match.coverage /= total;
    match.convincing &= match.coverage > kLeastCoverage && (found > 1 || match.missing.empty());
    Compare(entry, match);
    return match;
  }

  const FilmIndex& film_;
  const Request& request_;
  std::vector<Sought> sought_;
  // How many of them are not characters.
  int64_t words_ = 0;
  std::vector<int> wording_;
  int64_t reach_ = 0;
  // Empty unless a character is asked for.
  std::set<int> of_others_;
};

std::vector<Match> AllLines(const FilmIndex& film) {
  std::vector<Match> matches;
  for (const Entry* line : film.LinesIn(film.Whole())) {
    Match& match = matches.emplace_back();
    match.film = &film;
    match.entries = {static_cast<int>(line - film.entries().data())};
    match.focus = match.core = line->span;
    match.convincing = true;
  }
  return matches;
}

}  // namespace

std::vector<Match> Search(const FilmIndex& film, const Request& request) {
  return request.any_line && request.terms.empty() ? AllLines(film)
                                                   : CueSearch(film, request).Run();
}

}  // namespace cineloom
