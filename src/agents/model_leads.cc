#include "agents/model_leads.h"

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

#include "agents/catalogue.h"

namespace cineloom::consult {
namespace {

using Films = std::vector<const FilmIndex*>;

// A phrase that is commoner than this points nowhere.
constexpr size_t kMostVerbatimLeads = 4;

std::vector<Lead> LeadsFor(const Catalogue& catalogue, const std::string& words, const Films& films,
                           int most, bool with_events) {
  std::vector<Lead> leads = FindVerbatim(words, films, kMostVerbatimLeads);
  SearchQuery query{.text = words, .limit = most};
  for (const FilmIndex* film : films) query.films.push_back(film->id());
  if (!with_events) query.kinds = {HitKind::kLine, HitKind::kDescription, HitKind::kShot};
  for (const SearchHit& hit : SearchLoosely(catalogue, std::move(query))) {
    const auto film = std::ranges::find(films, hit.film, &FilmIndex::id);
    if (film == films.end()) continue;
    if (hit.kind == HitKind::kEvent) {
      leads.push_back({*film, hit.start.ticks, ""});
    } else {
      leads.push_back({*film, (hit.start.ticks + hit.end.ticks) / 2, hit.text});
    }
  }
  return leads;
}

}  // namespace

std::vector<SearchHit> SearchLoosely(const Catalogue& catalogue, SearchQuery query) {
  if (!catalogue.aids().search) return {};
  // To the search, quotation marks would demand the very words.
  for (const std::string_view mark : {"\"", "“", "”", "「", "」", "『", "』"}) {
    for (size_t at = query.text.find(mark); at != std::string::npos; at = query.text.find(mark))
      query.text.replace(at, mark.size(), " ");
  }
  if (NameKeys(query.text).empty()) return {};
  return catalogue.aids().search(query);
}

std::vector<Lead> FindVerbatim(const std::string& words, const Films& films, size_t most) {
  const Keys keys = NameKeys(words);
  if (keys.empty()) return {};
  std::vector<Lead> leads;
  for (const FilmIndex* film : films) {
    for (const FilmIndex::Hit& hit : film->Find(keys)) {
      const FilmIndex::Entry& entry = film->entries()[hit.entry];
      leads.push_back({film, entry.span.start + entry.span.Length() / 2, std::string(entry.text)});
    }
    if (leads.size() > most) return {};
  }
  return leads;
}

std::vector<Lead> FindLeads(const Catalogue& catalogue, const std::vector<std::string>& queries,
                            const Films& films, int each, bool with_events) {
  std::vector<std::vector<Lead>> lists;
  lists.reserve(queries.size());
  for (const std::string& query : queries)
    lists.push_back(LeadsFor(catalogue, query, films, each, with_events));
  std::vector<Lead> leads;
  std::set<std::pair<std::string, int64_t>> taken;
  for (int rank = 0; rank < each; ++rank) {
    for (const std::vector<Lead>& list : lists) {
      if (rank < std::ssize(list) && taken.emplace(list[rank].film->id(), list[rank].ticks).second)
        leads.push_back(list[rank]);
    }
  }
  return leads;
}

Films MostPromising(const Films& films, const std::vector<Lead>& leads, size_t most) {
  std::set<const FilmIndex*> chosen;
  for (const Lead& lead : leads) {
    if (chosen.size() < most) chosen.insert(lead.film);
  }
  for (const size_t index : SpreadOrder(films.size())) {
    if (chosen.size() < most) chosen.insert(films[index]);
  }
  Films kept = films;
  std::erase_if(kept, [&](const FilmIndex* film) { return !chosen.contains(film); });
  return kept;
}

std::vector<size_t> SpreadOrder(size_t count) {
  std::vector<size_t> order(count);
  for (size_t i = 0; i < count; ++i) order[i] = i;
  // By their bits in reverse: 0, 4, 2, 6, 1, 5, 3, 7.
  std::ranges::sort(order, [](size_t a, size_t b) {
    return a != b && ((b >> std::countr_zero(a ^ b)) & 1) != 0;
  });
  return order;
}

}  // namespace cineloom::consult
