#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>

#include "base/exit_code.h"
#include "base/files.h"
#include "base/progress.h"
#include "cli/command.h"
#include "cli/toolkit_options.h"
#include "cluster/placement.h"
#include "search/excerpt.h"
#include "search/searcher.h"
#include "text/strings.h"
#include "text/utf8.h"
#include "weights/cache.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int kMostHits = 10'000;
constexpr size_t kExcerptBytes = 280;

std::vector<HitKind> ReadKinds(const CommandLine& line) {
  std::vector<HitKind> kinds;
  const std::optional<std::string> list = line.Text("kind");
  if (!list) return kinds;
  for (const std::string_view word : Split(*list, ',')) {
    std::string name = AsciiLower(Trim(word));
    if (name.ends_with('s')) name.pop_back();
    // `inspect` and instructions call an event a scene.
    const auto* const kind = std::ranges::find(kHitKindNames, name == "scene" ? "event" : name);
    if (kind == kHitKindNames.end()) {
      FailUsage(
          fmt::format("--kind takes {}, not {}", fmt::join(kHitKindNames, ", "), QuoteValue(word)));
    }
    kinds.push_back(static_cast<HitKind>(kind - kHitKindNames.begin()));
  }
  return kinds;
}

std::vector<std::string> ReadFilms(const CommandLine& line, const fs::path& archives) {
  const std::optional<std::string> list = line.Text("film");
  if (!list) return {};
  if (FileExists(archives / (*list + ".h5"))) return {*list};  // Its name may hold a comma.
  std::vector<std::string> films;
  for (const std::string_view name : Split(*list, ',')) films.emplace_back(Trim(name));
  return films;
}

Encoders FindEncoders(const CommandLine& line) {
  if (line.Has("keywords")) return {};
  const Toolkit toolkit = ChooseSearchToolkit(ReadToolkitRequest(line, ""));
  for (const Lack& lack : toolkit.lacks()) {
    // The image-text model is an extra, so only a missing half of it is worth a word.
    if (lack.role() == "text_embedding" || toolkit.has_picture_query()) Log(lack.text());
  }
  return EncodersOf(toolkit);
}

// Shows each task of indexing in turn.
class IndexProgress {
 public:
  void Show(std::string_view task, double share) {
    if (!progress_ || task != task_) {
      progress_.emplace(1);
      task_ = task;
      share_ = 0;
    }
    progress_->Add(share - share_);
    share_ = share;
    progress_->Show(task_ + " for the index");
  }

 private:
  std::optional<Progress> progress_;
  std::string task_;
  double share_ = 0;
};

Searcher Load(const CommandLine& line, fs::path archives) {
  SearchOptions options{
      .films = ReadFilms(line, archives),
      .threads = line.Count("threads", kMostThreads).value_or(DefaultThreads(FindPlacement())),
      .spare_folder = ModelCache().empty() ? fs::path() : ModelCache().parent_path() / "index",
      .progress = std::bind_front(&IndexProgress::Show, std::make_shared<IndexProgress>())};
  if (archives.extension() == ".h5" && FileExists(archives) && !IsFolder(archives)) {
    if (options.films.empty()) options.films = {archives.stem()};
    archives = fs::absolute(archives).parent_path();
  }
  if (!IsFolder(archives))
    FailUsage(Printable(archives) + " is not a folder; give the --out of `cineloom analyze`");
  return {archives, FindEncoders(line), options};
}

Json Rounded(std::optional<float> value) {
  return value ? Json(std::round(*value * 1000.0) / 1000) : Json();
}

Json JsonOf(const HitPassage& passage) {
  return {{"kind", NameOf(passage.kind)},
          {"start", passage.start.Seconds()},
          {"end", passage.end.Seconds()},
          {"shot", passage.shot},
          {"event", passage.event < 0 ? Json() : Json(passage.event)},
          {"evidence", passage.text},
          {"language", passage.language.empty() ? Json() : Json(passage.language)},
          {"characters", passage.characters}};
}

Json JsonOf(const SearchHit& hit) {
  Json json{{"film", hit.film}};
  json.update(JsonOf(static_cast<const HitPassage&>(hit)));
  json["score"] = Rounded(hit.score);
  json["matched"] = {
      {"words", hit.words}, {"meaning", Rounded(hit.meaning)}, {"picture", Rounded(hit.picture)}};
  json["also"] = Json::array();
  for (const HitPassage& passage : hit.also) json["also"].push_back(JsonOf(passage));
  return json;
}

// Shots and scenes are numbered from 1, as instructions count them.
std::string FormatHit(const SearchHit& hit) {
  std::string place = fmt::format("shot {}", hit.shot + 1);
  if (hit.kind == HitKind::kEvent) place = fmt::format("event (scene {})", hit.event + 1);
  if (hit.kind == HitKind::kLine || hit.kind == HitKind::kDescription)
    place = fmt::format("{} in {}", NameOf(hit.kind), place);

  std::string evidence = ExcerptOf(hit, kExcerptBytes);
  if (hit.kind == HitKind::kLine) {
    evidence = fmt::format("{}“{}”", hit.characters.empty() ? "" : hit.characters.front() + ": ",
                           evidence);
    if (hit.translated)
      evidence += fmt::format(" ({} subtitles)", hit.language.empty() ? "other" : hit.language);
  }

  std::vector<std::string> reasons;
  if (!hit.words.empty()) reasons.push_back(fmt::format("words: {}", fmt::join(hit.words, ", ")));
  if (hit.meaning) reasons.push_back(fmt::format("meaning {:.2f}", *hit.meaning));
  if (hit.picture) reasons.push_back(fmt::format("picture {:.2f}", *hit.picture));
  return fmt::format("{}  {} to {}  {}  [{}]\n{}", hit.film, FormatClock(hit.start.Seconds()),
                     FormatClock(hit.end.Seconds()), place, fmt::join(reasons, "; "),
                     evidence.empty() ? "" : "    " + evidence + "\n");
}

int Search(const CommandLine& line, const std::vector<std::string>& /*arguments*/) {
  const std::vector<std::string>& operands = line.operands();
  if (operands.size() != 2)
    FailUsage("give ARCHIVES and one QUERY, and put a query with spaces in quotes");
  SearchQuery query{.text = OneLine(operands[1]),
                    .kinds = ReadKinds(line),
                    .character = line.Text("character").value_or(""),
                    .exact = line.Has("exact")};
  query.limit = line.Count("limit", kMostHits).value_or(query.limit);
  if (query.text.empty()) FailUsage("the query is empty");

  const Searcher searcher = Load(line, operands[0]);
  if (searcher.FilmIds().empty() && searcher.failures().empty()) {
    FailUsage(Printable(operands[0]) + " holds no archives; make some with `cineloom analyze`");
  }

  const std::vector<SearchHit> hits = searcher.Search(query);
  for (const std::string& failure : searcher.failures()) Log(failure);
  if (!searcher.unsaved().empty())
    Log("the next search must make the index again: " + searcher.unsaved());
  if (!searcher.advice().empty()) Log(searcher.advice());
  if (line.Has("json")) {
    Json json{{"query", query.text}, {"hits", Json::array()}, {"failures", searcher.failures()}};
    for (const SearchHit& hit : hits) json["hits"].push_back(JsonOf(hit));
    std::cout << json.dump(2, ' ', false, Json::error_handler_t::replace) << "\n";
  } else {
    for (const SearchHit& hit : hits) std::cout << FormatHit(hit);
    if (hits.empty()) std::cout << "nothing found\n";
  }
  return searcher.failures().empty() ? kExitDone : kExitSomeFailed;
}

}  // namespace

Command SearchCommand() {
  std::vector<Option> options{
      {"json", "", "print the hits as JSON"},
      {"limit", "N", "the most hits to print (default: 10)"},
      {"film", "FILM[,FILM]", "only these films, by id, title or series"},
      {"kind", "KIND[,KIND]", "only these of line, description, shot and event"},
      {"character", "NAME", "only what this character says, or features in"},
      {"keywords", "", "search by keywords alone, with no model"},
      {"exact", "", "score every entry, though the corpus index could pass over most"},
      {"threads", "N", "for embedding what the index lacks (default: all cores)"}};
  for (const Option& option : ToolkitOptions()) {
    if (option.name.starts_with("model")) options.push_back(option);
  }
  return {"search", "ARCHIVES \"QUERY\" [OPTION...]", "find shots, lines and events", options,
          Search};
}

}  // namespace cineloom
