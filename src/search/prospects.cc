#include "search/prospects.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>

namespace cineloom::search {
namespace {

// Of n lists, the nearest this many times the root of n are read: a fifth of 400, and a sixteenth
// of 4096.
constexpr double kNearListsFactor = 4;
// In each segment, so many items have their lists read for their words alone.
constexpr size_t kMostWordLeads = 24;
// Covers the rounding by which an estimate may fall short of a score.
constexpr float kScoreSlack = 1e-4F;

std::bitset<kMostFilmsInSegment> FilmsIn(std::span<const Mention> mentions) {
  std::bitset<kMostFilmsInSegment> films;
  for (const Mention& mention : mentions) films.set(mention.film);
  return films;
}

// For each list, whether it is read.
std::vector<bool> ChooseLists(const VectorTable& centres, const Probe& probe,
                              Prospector::Reach reach) {
  const size_t count = centres.keys.size();
  const bool all = reach == Prospector::Reach::kAll;
  std::vector<bool> chosen(count, all && !probe.empty());
  if (all || probe.empty()) return chosen;
  std::vector<float> similarities(count);
  centres.Compare(probe, 0, similarities);
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t list) { return -similarities[list]; });
  order.resize(std::min(count, static_cast<size_t>(kNearListsFactor * std::sqrt(count))));
  for (const size_t list : order) chosen[list] = true;
  return chosen;
}

uint64_t BitOf(size_t term) { return term < 64 ? uint64_t{1} << term : 0; }

// For each two neighbours among the query's words, the terms that an entry has if it has both.
std::vector<uint64_t> TermsOfPairs(const QueryTerms& query) {
  const auto bit_of = [&](Key word) -> uint64_t {
    const auto term = std::ranges::find(query.terms, word, &QueryTerm::word);
    // A name's term is another than its word's, in a film that has somebody of that name.
    return term == query.terms.end() || term->name != 0 ? 0 : BitOf(term - query.terms.begin());
  };
  std::vector<uint64_t> pairs;
  for (size_t i = 1; i < query.words.size(); ++i)
    pairs.push_back(bit_of(query.words[i - 1]) | bit_of(query.words[i]));
  return pairs;
}

}  // namespace

// Scores the items of one segment after another.
class Prospector::Tally {
 public:
  Tally(const Prospector& owner, const Scoring& scoring, Reach reach)
      : question_(owner.question_),
        scoring_(scoring),
        lists_{ChooseLists(owner.index_.centres(kMeaningSpace), question_.meaning.probe, reach),
               ChooseLists(owner.index_.centres(kPictureSpace), question_.picture.probe, reach)},
        pairs_(TermsOfPairs(question_.words)) {
    for (const HitKind kind : question_.kinds) kinds_.set(static_cast<size_t>(kind));
  }

  void Score(const Words& words, std::vector<Prospect>& prospects) {
    films_ = words.films;
    items_.clear();
    places_.assign(words.part->segment.head().items, kUnmet);
    for (const Mention& mention : words.featuring) {
      if (IsSought(mention)) ItemOf(mention).features = true;
    }
    for (size_t term = 0; term < words.mentions.size(); ++term) {
      for (const Mention& mention : words.mentions[term]) {
        if (mention.weight == 0 || !IsSought(mention)) continue;
        Item& item = ItemOf(mention);
        scoring_.AddTerm(term, mention.weight, item.signs.words);
        item.terms |= BitOf(term);
      }
    }
    const Segment& segment = words.part->segment;
    Compare(segment, kMeaningSpace, WithWordLeads(), question_.meaning, &Signs::meaning);
    Compare(segment, kPictureSpace, lists_[kPictureSpace], question_.picture, &Signs::picture);
    Conclude(*words.part, prospects);
  }

 private:
  static constexpr uint32_t kUnmet = UINT32_MAX;

  struct Item {
    Mention mention;
    Signs signs;
    // The BitOf each term that it has.
    uint64_t terms = 0;
    bool features = false;
  };

  bool IsSought(const Mention& mention) const {
    return films_[mention.film] && kinds_[mention.kind()];
  }

  Item& ItemOf(const Mention& mention) {
    uint32_t& place = places_[mention.item()];
    if (place == kUnmet) {
      place = static_cast<uint32_t>(items_.size());
      items_.push_back({mention, {}});
    }
    return items_[place];
  }

  std::vector<bool> WithWordLeads() const {
    std::vector<bool> lists = lists_[kMeaningSpace];
    if (question_.meaning.probe.empty()) return lists;
    std::vector<std::pair<float, uint16_t>> leads;
    for (const Item& item : items_) {
      const uint16_t list = item.mention.list;
      if (list != Mention::kNoList && !lists[list] && IsPermitted(item))
        leads.emplace_back(-item.signs.words.bm25 - MostForOrder(item.terms), list);
    }
    const auto count = static_cast<ptrdiff_t>(std::min(leads.size(), kMostWordLeads));
    std::ranges::partial_sort(leads, leads.begin() + count);
    for (const auto& [score, list] : std::span(leads).first(count)) lists[list] = true;
    return lists;
  }

  void Compare(const Segment& segment, size_t space, const std::vector<bool>& lists,
               const Likeness& likeness, float Signs::* sign) {
    for (size_t list = 0; list < lists.size(); ++list) {
      if (!lists[list]) continue;
      const VectorTable table = segment.List(space, list);
      cosines_.resize(table.keys.size());
      table.Compare(likeness.probe, 0, cosines_);
      for (size_t row = 0; row < cosines_.size(); ++row) {
        const auto mention = std::bit_cast<Mention>(table.keys[row]);
        // A lesser cosine counts for nothing.
        if (2 * cosines_[row] < likeness.threshold || !IsSought(mention)) continue;
        float& cosine = ItemOf(mention).signs.*sign;
        cosine = std::max(cosine, cosines_[row]);
      }
    }
  }

  bool IsPermitted(const Item& item) const { return question_.character == 0 || item.features; }

  // The index has no positions, so words that an item has, or may have, count as being in order.
  float MostForOrder(uint64_t terms) const {
    if (pairs_.empty()) return 0;
    const auto count =
        std::ranges::count_if(pairs_, [&](uint64_t pair) { return (terms & pair) == pair; });
    return Scoring::kOrderWeight * static_cast<float>(count) / static_cast<float>(pairs_.size());
  }

  void Conclude(const CorpusIndex::Part& part, std::vector<Prospect>& prospects) const {
    // A phrase finds an entry however little else it has.
    const bool quoted = !question_.words.phrases.empty();
    std::vector<float> most(part.films.size(), quoted ? MostForOrder(0) : -1);
    for (const Item& item : items_) {
      if (!IsPermitted(item) || !(quoted || scoring_.Suffices(item.signs))) continue;
      float& best = most[item.mention.film];
      best = std::max(best, scoring_.Score(item.signs) + MostForOrder(item.terms));
    }
    for (size_t film = 0; film < most.size(); ++film) {
      if (films_[film] && most[film] >= 0)
        prospects.push_back({static_cast<size_t>(part.films[film]), most[film] + kScoreSlack});
    }
  }

  const Question& question_;
  const Scoring& scoring_;
  PerSpace<std::vector<bool>> lists_;
  std::vector<uint64_t> pairs_;
  std::bitset<Mention::kKinds> kinds_;

  // Of the segment at hand. `places_` has each item's place in `items_`.
  Films films_;
  std::vector<uint32_t> places_;
  std::vector<Item> items_;
  std::vector<float> cosines_;
};

Prospector::Prospector(const CorpusIndex& index, const Question& question,
                       std::span<const size_t> films)
    : index_(index), question_(question) {
  counts_.uses.resize(question.words.terms.size());
  for (const size_t film : films) counts_.entries += index.RowOf(film)->entries;
  for (const CorpusIndex::Part& part : index.parts()) {
    Films searched;
    for (size_t place = 0; const int film : part.films)
      searched[place++] = film >= 0 && std::ranges::binary_search(films, static_cast<size_t>(film));
    if (searched.any()) words_.push_back(ReadWords(part, searched));
  }
}

Prospector::Words Prospector::ReadWords(const CorpusIndex::Part& part, const Films& films) {
  Words words{&part, films, {}, {}};
  for (const QueryTerm& term : question_.words.terms) {
    std::vector<Mention> mentions = part.segment.MentionsOf(term.word);
    if (term.name != 0) {
      const std::vector<Mention> named = part.segment.MentionsOf(MentionTerm(term.name));
      const Films naming = FilmsIn(named);
      std::erase_if(mentions, [&](const Mention& mention) { return naming[mention.film]; });
      mentions.insert(mentions.end(), named.begin(), named.end());
    }
    std::erase_if(mentions, [&](const Mention& mention) { return !films[mention.film]; });
    counts_.uses[words.mentions.size()] += std::ssize(mentions);
    words.mentions.push_back(std::move(mentions));
  }
  for (const std::vector<Key>& phrase : question_.words.phrases) {
    for (const Key word : phrase) {
      if (words.films.any()) words.films &= FilmsIn(part.segment.MentionsOf(word));
    }
  }
  if (question_.character != 0) {
    words.featuring = part.segment.MentionsOf(PresenceTerm(question_.character));
    words.films &= FilmsIn(words.featuring);
  }
  return words;
}

std::vector<Prospect> Prospector::Find(const Scoring& scoring, Reach reach) const {
  std::vector<Prospect> prospects;
  Tally tally(*this, scoring, reach);
  for (const Words& words : words_) {
    if (words.films.any()) tally.Score(words, prospects);
  }
  std::ranges::sort(prospects, [](const Prospect& a, const Prospect& b) {
    return std::tie(b.most, a.film) < std::tie(a.most, b.film);
  });
  return prospects;
}

}  // namespace cineloom::search
