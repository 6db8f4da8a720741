#include "agents/clip_evidence.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/time.h"
#include "memory/name_tokens.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

constexpr size_t kMostCitationsInAClip = 3;

// Cue times are rough, so a slight overlap does not count.
bool IsShownIn(Span cue, Span part) {
  const int64_t overlap = cue.Overlap(part);
  return overlap > 0 && 4 * overlap >= std::min(cue.Length(), part.Length());
}

std::string ShotSummary(const FilmIndex& film, Span part) {
  const std::string& summary = film.memory().shots(film.ShotAt(part.start)).summary();
  if (summary.empty()) return "";
  return fmt::format("shot at {}: {}", FormatClock(film.Seconds(part.start)),
                     Spell(film.memory(), summary));
}

}  // namespace

std::vector<int> ClipEvidence::EntriesIn(const FilmIndex& film, Span part) {
  std::vector<std::vector<int>>& by_shot = entries_[&film];
  if (by_shot.empty()) {
    by_shot.resize(film.shots().size());
    for (int entry = 0; entry < std::ssize(film.entries()); ++entry) {
      const Span span = film.entries()[entry].span;
      for (int shot = film.ShotAt(span.start); shot <= film.ShotAt(span.end - 1); ++shot) {
        by_shot[shot].push_back(entry);
      }
    }
  }
  std::vector<int> entries = by_shot[film.ShotAt(part.start)];
  std::erase_if(entries, [&](int entry) { return !IsShownIn(film.entries()[entry].span, part); });
  return entries;
}

std::string ClipEvidence::For(const Passage& passage, Span part) {
  const FilmIndex& film = *passage.film;
  const auto in_reason = [&](const std::string& text) {
    return passage.evidence.find(text) != std::string::npos;
  };
  std::vector<std::string> own;
  for (const Citation& citation : passage.citations) {
    if (own.size() < kMostCitationsInAClip && IsShownIn(citation.span, part)) {
      own.push_back(citation.text);
    }
  }
  if (own.empty()) {
    const std::vector<int> entries = EntriesIn(film, part);
    const auto best = std::ranges::max_element(entries, {}, [&](int entry) {
      using Kind = FilmIndex::Entry::Kind;
      const FilmIndex::Entry& cue = film.entries()[entry];
      return std::tuple(in_reason(Cite(film, entry)),
                        cue.kind == Kind::kLine || cue.kind == Kind::kDescription,
                        cue.span.Overlap(part));
    });
    own = {best == entries.end() ? ShotSummary(film, part) : Cite(film, *best)};
  }
  std::erase(own, "");
  if (!own.empty() && std::ranges::all_of(own, in_reason)) return passage.evidence;
  if (!passage.evidence.empty()) {
    const char* relation = part.end <= passage.core.start ? "before " : "after ";
    own.push_back((part.Overlap(passage.core) > 0 ? "" : relation) + passage.evidence);
  }
  return fmt::to_string(fmt::join(own, "; "));
}

}  // namespace cineloom
