#include "agents/revision_parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "agents/catalogue.h"
#include "agents/orchestrator.h"
#include "agents/thinker.h"
#include "agents/tokens.h"
#include "schema/job.pb.h"
#include "text/strings.h"

namespace cineloom {
namespace {

// Of a clip that shows what was described, less than this is not left over.
constexpr double kLeftoverSeconds = 1;

template <typename Starts>
std::vector<Selection> GroupClips(std::span<const DraftClip> clips, const Starts& starts) {
  std::vector<Selection> groups;
  for (size_t i = 0; i < clips.size(); ++i) {
    if (i == 0 || starts(clips[i - 1], clips[i])) groups.emplace_back();
    groups.back().push_back({clips[i].root, clips[i].span()});
  }
  return groups;
}

double SecondsSelected(const EditDraft& draft, const Selection& selection) {
  double seconds = 0;
  for (const RootPart& part : selection)
    seconds += draft.roots()[part.root].film->Seconds(part.span.Length());
  return seconds;
}

// The first and last of a place's numbers, from 1.
std::pair<int64_t, int64_t> NumbersOf(const Phrasing& place, int64_t count) {
  const auto number = [&](const char* group, int64_t otherwise) {
    return place.Has(group) ? std::llround(std::min(NumberIn(place[group]), 1e9)) : otherwise;
  };
  if (place.kind == "first") return {1, number("n", 1)};
  if (place.kind == "last") return {count + 1 - number("n", 1), count};
  if (place.kind == "nth_last") return {count + 1 - number("n", 2), count + 1 - number("n", 2)};
  if (place.kind == "middle") return {(count + 1) / 2, count / 2 + 1};
  if (place.kind == "each" || place.kind == "every_other") return {1, count};
  return {number("n", 0), number("to", number("n", 0))};
}

std::set<std::string> SubjectKeys(const std::string& text, const Names& names) {
  std::set<std::string> keys;
  for (const Token& token : Tokenize(text, names)) {
    if (!token.IsSubject() && !token.Is(Role::kTitle, Role::kExchange, Role::kDressing)) continue;
    for (std::string& key : Vocabulary::BuiltIn().KeysOf(token.words)) keys.insert(std::move(key));
  }
  return keys;
}

}  // namespace

Selection JoinSelections(const std::vector<Selection>& selections) {
  Selection all;
  for (const Selection& one : selections) all.insert(all.end(), one.begin(), one.end());
  return all;
}

std::vector<Selection> PartFinder::Units(const std::string& unit) const {
  const RevisingWords& words = RevisingWords::BuiltIn();
  const std::span<const DraftClip> clips = draft_.first_clips();
  auto stages = GroupClips(
      clips, [](const DraftClip& a, const DraftClip& b) { return a.clip.stage != b.clip.stage; });
  auto passages = GroupClips(clips, IsJoin);
  auto scenes = GroupClips(clips, [](const DraftClip& a, const DraftClip& b) {
    return a.film->SceneAt(a.span().start) != b.film->SceneAt(b.span().start);
  });
  if (words.Is(unit, "stage")) return stages;
  if (words.Is(unit, "passage")) return passages;
  if (!words.Is(unit, "clip") && !words.Is(unit, "shot")) {
    // A scene is the largest thing that the edit has several of.
    for (const std::vector<Selection>* groups : {&stages, &passages, &scenes}) {
      if (groups->size() > 1) return *groups;
    }
  }
  return GroupClips(clips, [](const DraftClip&, const DraftClip&) { return true; });
}

// "Shot 7" is the film's, as in an instruction, if the edit shows it.
std::vector<Selection> PartFinder::FilmShots(const Phrasing& place) const {
  const auto [first, last] = NumbersOf(place, 0);
  std::vector<Selection> found;
  for (const DraftClip& clip : draft_.first_clips()) {
    if (clip.clip.shot + 1 >= first && clip.clip.shot + 1 <= last)
      found.push_back({{clip.root, clip.span()}});
  }
  return found;
}

std::vector<Selection> PartFinder::Count(const Phrasing& place, const std::string& unit) const {
  if (place.kind == "numbered" && RevisingWords::BuiltIn().Is(unit, "shot")) {
    if (std::vector<Selection> shots = FilmShots(place); !shots.empty()) return shots;
  }
  const std::vector<Selection> units = Units(unit);
  if (place.kind == "longest" || place.kind == "shortest") {
    const auto [least, most] = std::ranges::minmax(
        units, {}, [&](const Selection& one) { return SecondsSelected(draft_, one); });
    return {place.kind == "longest" ? most : least};
  }
  const auto [first, last] = NumbersOf(place, std::ssize(units));
  if (first < 1 || last > std::ssize(units) || first > last) {
    const RevisingWords& words = RevisingWords::BuiltIn();
    const bool clips = words.Is(unit, "clip") || words.Is(unit, "shot");
    throw RevisionRefused(
        fmt::format("the edit has {}", Counted(std::ssize(units), clips ? "clip" : "scene")));
  }
  std::vector<Selection> found;
  const int step = place.kind == "every_other" ? 2 : 1;
  for (int64_t number = first + step - 1; number <= last; number += step)
    found.push_back(units[number - 1]);
  return found;
}

// NOLINTNEXTLINE(misc-no-recursion): a place may be within another, in fewer words.
Selection PartFinder::Timed(const Phrasing& place) {
  const Selection within = JoinSelections(place.Has("of") ? Find(place["of"]) : Units(""));
  const double whole = SecondsSelected(draft_, within);
  const double amount = LengthIn(place["amount"]).target.value_or(NumberIn(place["amount"]));
  double from = place.kind == "tail_time" ? whole - amount : 0;
  double to = place.kind == "head_time" ? amount : whole;
  if (place.kind == "times") {
    const double lead = draft_.ToTimeline().Lead().Seconds();
    from = amount - lead;
    to = LengthIn(place["to"]).target.value_or(0) - lead;
  }
  Selection found;
  for (const RootPart& part : within) {
    const FilmIndex& film = *draft_.roots()[part.root].film;
    const double seconds = film.Seconds(part.span.Length());
    const auto at = [&](double time) {
      if (time <= 0 || time >= seconds) return time <= 0 ? part.span.start : part.span.end;
      const int64_t ticks = draft_.cutter().Snap(film, part.span.start + film.Ticks(time));
      draft_.Settle(film, ticks);
      return ticks;
    };
    if (const Span span{at(from), at(to)}; span.Length() > 0) found.push_back({part.root, span});
    from -= seconds;
    to -= seconds;
  }
  if (found.empty())
    throw RevisionRefused(fmt::format("the footage there lasts only {:.1f} s", whole));
  return found;
}

// NOLINTNEXTLINE(misc-no-recursion): a place may be within another, in fewer words.
Selection PartFinder::Beside(const Phrasing& place) {
  const auto [first, last] =
      std::ranges::minmax(JoinSelections(Find(place["of"])), {}, &RootPart::root);
  Selection found;
  for (const DraftClip& clip : draft_.first_clips()) {
    if (place.kind == "before" ? clip.root < first.root : clip.root > last.root)
      found.push_back({clip.root, clip.span()});
  }
  if (found.empty()) throw RevisionRefused("the edit has nothing there");
  return found;
}

Selection PartFinder::StagesNamed(const std::string& words) const {
  const Names& names = desk_.catalogue.names();
  const std::set<std::string> wanted = SubjectKeys(words, names);
  std::map<std::string, bool> named;
  Selection found;
  for (const DraftClip& clip : draft_.roots()) {
    const auto [entry, is_new] = named.try_emplace(clip.clip.stage);
    if (is_new) {
      entry->second =
          !wanted.empty() && std::ranges::includes(SubjectKeys(clip.clip.stage, names), wanted);
    }
    if (entry->second) found.push_back({clip.root, clip.span()});
  }
  return found;
}

// As an instruction's exclusion is found, in the edit's own films.
Selection PartFinder::Search(const std::string& words) {
  Instruction instruction;
  for (const auto& [id, fingerprint] : draft_.ToTimeline().fingerprints)
    instruction.add_sources(id);
  const AllowedFilms allowed(desk_.catalogue, instruction);
  const Brief read = desk_.thinker.ReadInstruction(words, allowed.ids(), desk_.history);
  Brief brief;
  for (const Stage& stage : read.stages) {
    if (!stage.parts.empty()) brief.exclusions.push_back(Join(stage.parts));
  }
  const Orchestrator orchestrator(desk_, brief, allowed);
  Selection found;
  for (const DraftClip& clip : draft_.roots()) {
    const FilmIndex& film = *clip.film;
    const Span own = clip.span();
    // "The clips from a film".
    if (brief.exclusions.empty() && std::ranges::count(read.films, film.id()) > 0)
      found.push_back({clip.root, own});
    if (!read.films.empty() && std::ranges::count(read.films, film.id()) == 0) continue;
    for (const Passage& match : orchestrator.excluded()) {
      const int64_t shared = match.core.Overlap(own);
      if (match.film != &film || 4 * shared < std::min(match.core.Length(), own.Length())) continue;
      Span span = match.span.Within(own);
      if (film.Seconds(span.start - own.start) < kLeftoverSeconds) span.start = own.start;
      if (film.Seconds(own.end - span.end) < kLeftoverSeconds) span.end = own.end;
      found.push_back({clip.root, span});
    }
  }
  return found;
}

Selection PartFinder::Describe(const std::string& words) {
  const RevisingWords& known = RevisingWords::BuiltIn();
  Selection found = StagesNamed(words);
  // A name that all of the edit has tells nothing apart.
  if (found.empty() || found.size() == draft_.roots().size() || known.Holds(words, "every")) {
    if (Selection shown = Search(words); !shown.empty()) found = std::move(shown);
  }
  if (found.empty()) throw RevisionRefused(fmt::format("no clip of the edit shows \"{}\"", words));
  if (!known.Holds(words, "whole_scenes")) return found;
  for (const Selection& scene : Units("")) {
    if (std::ranges::any_of(
            scene, [&](const RootPart& part) { return Selects(found, draft_.roots()[part.root]); }))
      found.insert(found.end(), scene.begin(), scene.end());
  }
  return found;
}

bool PartFinder::CountsInEdit(const std::string& words) const {
  const RevisingWords& known = RevisingWords::BuiltIn();
  const std::optional<Phrasing> place = known.ReadPlace(words);
  return place && !(place->kind == "numbered" && known.Is((*place)["unit"], "shot") &&
                    FilmShots(*place).empty());
}

// NOLINTNEXTLINE(misc-no-recursion): a place may be within another, in fewer words.
std::vector<Selection> PartFinder::Find(const std::string& words, const std::string& partner) {
  const RevisingWords& known = RevisingWords::BuiltIn();
  const auto counts = [&](const std::string& item) { return known.ReadPlace(item).has_value(); };
  std::vector<std::string> items = known.SplitAt(words, "comma");
  if (std::ranges::none_of(items, counts)) items = known.SplitAt(words, "strong_comma");
  if (const auto whole = known.ReadPlace(words); whole && !whole->Has("of")) items = {words};

  // In "the first and last scenes" and "clips 2 and 5", one noun serves all.
  std::string unit = known.ReadPlace(partner).value_or(Phrasing())["unit"];
  for (const std::string& item : std::views::reverse(items)) {
    if (const auto place = known.ReadPlace(item); place && place->Has("unit"))
      unit = (*place)["unit"];
  }
  std::vector<Selection> found;
  for (const std::string& item : items) {
    const std::optional<Phrasing> place = known.ReadPlace(item);
    if (!place) {
      found.push_back(Describe(item));
    } else if (place->kind == "whole") {
      found.push_back(latest_.empty() ? JoinSelections(Units("")) : latest_);
    } else if (place->Has("amount")) {
      found.push_back(Timed(*place));
    } else if (place->Has("of")) {
      found.push_back(Beside(*place));
    } else {
      if (place->Has("unit")) unit = (*place)["unit"];
      std::ranges::move(Count(*place, unit), std::back_inserter(found));
    }
  }
  if (found.empty()) throw RevisionRefused("the edit has no such part");
  return found;
}

}  // namespace cineloom
