#include "agents/model_manager.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "agents/model_screenplay.h"
#include "text/utf8.h"

namespace cineloom::consult {
namespace {

using Strings = std::vector<std::string>;

constexpr int kShelfTokens = 3000;
constexpr int kMostStages = 16;
constexpr int kMostSeconds = 86400;
// In the order of StageWish::Kind.
constexpr std::array kKindNames{"moment",   "line",           "every",   "arc",
                                "lines_of", "appearances_of", "position"};
// In the order of Rhythm::Trend.
constexpr std::array kTrendNames{"any", "faster", "slower"};

Form PhrasesForm(int words, int usual, int most) {
  return ListForm(TextForm(words), 0, usual, most);
}

Form KindForm() { return ChoiceForm({kKindNames.begin(), kKindNames.end()}); }

Form SecondsForm() { return NumberForm(0, kMostSeconds); }

// `what` and `title` are those of a typical reply.
Form BriefForm(const std::string& what, const std::string& title) {
  Form description = TextForm(60);
  description.typical = AsData(what);
  Form titles = PhrasesForm(12, 0, 4);
  titles.typical = fmt::format("[{}]", AsData(title));
  const Form stage = ObjectForm({{"what", description},
                                 {"kind", KindForm()},
                                 {"named_titles", PhrasesForm(12, 0, 24)},
                                 {"likely_titles", titles},
                                 {"people", PhrasesForm(6, 0, 6)},
                                 {"speaker", OptionalTextForm(6)},
                                 {"quotation", OptionalTextForm(40)},
                                 {"search", PhrasesForm(8, 3, 5)},
                                 {"seconds", SecondsForm()},
                                 {"order", ChoiceForm({"forward", "reversed"})},
                                 {"plays", IntegerForm(1, 100, 1)},
                                 {"footage", ChoiceForm({"new", "again"})}});
  const Form exclusion =
      ObjectForm({{"what", TextForm(30)}, {"kind", KindForm()}, {"people", PhrasesForm(6, 0, 6)}});
  return ObjectForm(
      {{"stages", ListForm(stage, 0, 1, kMostStages)},
       {"order", ChoiceForm({"as_listed", "chronological"})},
       {"exclusions", ListForm(exclusion, 0, 0, 4)},
       {"seconds", ObjectForm({{"about", SecondsForm()},
                               {"at_least", SecondsForm()},
                               {"at_most", SecondsForm()},
                               {"each_clip", SecondsForm()},
                               {"each_film", SecondsForm()}})},
       {"pace", ObjectForm({{"at_least", SecondsForm()},
                            {"at_most", SecondsForm()},
                            {"trend", ChoiceForm({kTrendNames.begin(), kTrendNames.end()})}})},
       {"operations", PhrasesForm(20, 0, 8)}});
}

Form RevisionForm() {
  const Form stage = ObjectForm({{"what", TextForm(60)},
                                 {"likely_titles", PhrasesForm(12, 0, 4)},
                                 {"people", PhrasesForm(6, 0, 6)},
                                 {"search", PhrasesForm(8, 3, 5)}});
  return ObjectForm({{"reason", TextForm(40)}, {"stages", ListForm(stage, 0, 0, 3)}});
}

std::string LineAt(const ReplyJson& object, const char* key) {
  return OneLine(object.value(key, std::string()));
}

// Each once, and none that is empty.
Strings LinesAt(const ReplyJson& object, const char* key) {
  Strings lines;
  for (const std::string& text : object.value(key, Strings())) {
    std::string line = OneLine(text);
    if (!line.empty() && std::ranges::count(lines, line) == 0) lines.push_back(std::move(line));
  }
  return lines;
}

std::optional<double> SecondsAt(const ReplyJson& object, const char* key) {
  const double seconds = object.value(key, 0.0);
  return seconds > 0 ? std::optional(seconds) : std::nullopt;
}

// Messages put it within their own sentences and quotation marks.
std::string WhatOf(const ReplyJson& stated) {
  std::string what = LineAt(stated, "what");
  if (what.size() > 1 && what.ends_with('.')) what.pop_back();
  std::ranges::replace(what, '"', '\'');
  return what;
}

// Transitions and the beat are operations, which the editor reads.
Rhythm RhythmOf(const ReplyJson& pace) {
  Rhythm rhythm;
  rhythm.min_average_seconds = SecondsAt(pace, "at_least");
  rhythm.max_average_seconds = SecondsAt(pace, "at_most");
  rhythm.trend = static_cast<Rhythm::Trend>(
      std::ranges::find(kTrendNames, pace.at("trend").get<std::string>()) - kTrendNames.begin());
  return rhythm;
}

void AddNew(const Strings& more, Strings& all) {
  for (const std::string& one : more) {
    if (std::ranges::count(all, one) == 0) all.push_back(one);
  }
}

std::string CheckSamePeople(const StageWish& old, const ReplyJson& stages) {
  Strings people;
  for (const ReplyJson& stated : stages) AddNew(LinesAt(stated, "people"), people);
  for (const std::string& name : old.people) {
    if (!stages.empty() && std::ranges::count(people, name) == 0)
      return fmt::format("the new stages leave out {}; keep the same people, or concede", name);
  }
  return "";
}

bool IsPositional(const Brief& brief) {
  return !brief.stages.empty() && std::ranges::all_of(brief.stages, [](const Stage& stage) {
    return Join(stage.parts).position.has_value();
  });
}

}  // namespace

ModelManager::ModelManager(Counsel& counsel, const TitleShelf& shelf, const Names& names,
                           std::string instruction, bool with_stories)
    : counsel_(counsel),
      shelf_(shelf),
      names_(names),
      instruction_(std::move(instruction)),
      with_stories_(with_stories) {}

std::string ModelManager::Preamble(int tokens) const {
  return fmt::format("{}\nThe instruction: {}\n", shelf_.Print(tokens, with_stories_),
                     AsData(instruction_));
}

StageWish ModelManager::ReadWish(const ReplyJson& stated) const {
  StageWish wish;
  wish.what = WhatOf(stated);
  wish.kind = static_cast<StageWish::Kind>(
      std::ranges::find(kKindNames, stated.value("kind", std::string("moment"))) -
      kKindNames.begin());
  for (const std::string& title : LinesAt(stated, "named_titles")) {
    const Strings ids = shelf_.Resolve(title);
    if (ids.empty()) wish.absent_titles.push_back(title);
    AddNew(ids, wish.films);
    wish.named = true;
  }
  if (!wish.named) {
    for (const std::string& title : LinesAt(stated, "likely_titles"))
      AddNew(shelf_.Resolve(title), wish.films);
    std::erase_if(wish.films, [&](const std::string& id) { return !shelf_.Allows(id); });
  }
  wish.people = LinesAt(stated, "people");
  wish.speaker = LineAt(stated, "speaker");
  if (!wish.speaker.empty()) AddNew({wish.speaker}, wish.people);
  if (const std::string words = LineAt(stated, "quotation"); HoldsWords(instruction_, words))
    wish.quotation = words;
  wish.search = LinesAt(stated, "search");
  wish.length.target = SecondsAt(stated, "seconds");
  return wish;
}

std::vector<Stage> ModelManager::Register(StageWish wish) {
  std::vector<Stage> stages;
  if (wish.kind == StageWish::Kind::kPosition && wish.absent_titles.empty()) {
    stages = ReadBrief(wish.what, names_).stages;
  } else {
    // The text is all that comes back of a stage, so no two may share it.
    const std::string what = wish.what;
    for (int n = 2; wishes_.contains(wish.what); ++n) wish.what = fmt::format("{} ({})", what, n);
    Request& request = stages.emplace_back().parts.emplace_back();
    request.text = wish.what;
    request.every = wish.WantsSeveral();
    if (wish.kind == StageWish::Kind::kLine) request.extent = Request::Extent::kLine;
    for (const std::string& words : wish.search) {
      Term& term = request.terms.emplace_back();
      term.keys = NameKeys(words);
      term.text = words;
    }
    wishes_[wish.what] = wish;
  }
  // A revision stays within its stage's films, and a guess must leave room for another.
  Strings films = wish.films;
  if (!wish.named && !films.empty() && wish.kind != StageWish::Kind::kPosition)
    AddNew(shelf_.Ids(), films);
  for (Stage& stage : stages) stage.films = films;
  return stages;
}

std::string ModelManager::CheckPositions(const ReplyJson& stated) const {
  for (const ReplyJson& one : stated) {
    const std::string what = LineAt(one, "what");
    if (what.empty()) return "a \"what\" is empty";
    if (one.value("kind", "") == "position" && !IsPositional(ReadBrief(what, names_))) {
      return fmt::format(
          "{} cannot be read as a position; write it like \"shots 3 to 5\", \"the last scene\" or "
          "\"1:10 to 1:45\", or choose another kind",
          AsData(what));
    }
  }
  return "";
}

std::string ModelManager::CheckTitles(const ReplyJson& stages) const {
  for (const ReplyJson& stated : stages) {
    for (const std::string& title : LinesAt(stated, "named_titles")) {
      // An episode is written in a set form, whatever the user called it.
      const std::string work =
          title.substr(0, std::min(title.rfind(" season "), title.rfind(" episode ")));
      const bool written = !NameKeys(work).empty() && HoldsWords(instruction_, work);
      if (written || !shelf_.Resolve(title).empty() || !shelf_.Resolve(work).empty()) continue;
      return fmt::format("the instruction does not name {}; copy an unlisted title exactly",
                         AsData(title));
    }
  }
  return "";
}

std::string ModelManager::CheckBrief(const ReplyJson& reply) const {
  for (const char* key : {"seconds", "pace"}) {
    const ReplyJson& bounds = reply.at(key);
    if (SecondsAt(bounds, "at_most").value_or(kMostSeconds) < bounds.value("at_least", 0.0))
      return fmt::format("in {}, at_least is more than at_most", key);
  }
  std::string fault = CheckTitles(reply.at("stages"));
  if (fault.empty()) fault = CheckPositions(reply.at("stages"));
  return fault.empty() ? CheckPositions(reply.at("exclusions")) : fault;
}

Brief ModelManager::Read() {
  const auto check = [this](const ReplyJson& reply) { return CheckBrief(reply); };
  const ReplyJson reply = counsel_.WithinContext(kShelfTokens, [&](int room) {
    return counsel_.Ask(
        {"brief", Preamble(room), BriefForm(instruction_, shelf_.FirstHandle()), check});
  });

  Brief brief;
  const ReplyJson& seconds = reply.at("seconds");
  brief.length = {SecondsAt(seconds, "about"), SecondsAt(seconds, "at_least"),
                  SecondsAt(seconds, "at_most")};
  brief.length_of_each.target = SecondsAt(seconds, "each_clip");
  brief.length_of_each_film.target = SecondsAt(seconds, "each_film");
  brief.rhythm = RhythmOf(reply.at("pace"));
  if (reply.at("order") == "chronological") brief.order = Brief::Order::kChronological;
  brief.operations = LinesAt(reply, "operations");
  Strings films;
  bool anywhere = false;
  for (const ReplyJson& stated : reply.at("stages")) {
    StageWish wish = ReadWish(stated);
    const Length own = wish.length;
    if (!own.stated() && reply.at("stages").size() == 1) wish.length = brief.length;
    if (wish.named) AddNew(wish.films, brief.films);
    AddNew(wish.films, films);
    anywhere = anywhere || wish.films.empty();
    for (Stage& stage : Register(std::move(wish))) {
      if (own.stated()) stage.length = own;
      stage.reversed = stage.reversed || stated.at("order") == "reversed";
      stage.plays = std::max(stage.plays, stated.at("plays").get<int>());
      stage.again = stated.at("footage") == "again";
      brief.stages.push_back(std::move(stage));
    }
  }
  for (const ReplyJson& stated : reply.at("exclusions")) {
    StageWish wish = ReadWish(stated);
    wish.excluded = true;
    if (!anywhere) wish.films = films;
    if (!wish.WantsSeveral()) wish.kind = StageWish::Kind::kEvery;
    for (const Stage& stage : Register(std::move(wish)))
      brief.exclusions.push_back(Join(stage.parts));
  }
  return brief;
}

StageWish ModelManager::WishOf(const Stage& stage) const {
  StageWish plain;
  plain.what = Join(stage.parts).text;
  const auto found = wishes_.find(plain.what);
  return found == wishes_.end() ? plain : found->second;
}

std::vector<Stage> ModelManager::Revise(const Stage& stage, const Grounding& objection,
                                        History& history) {
  const StageWish old = WishOf(stage);
  const auto unknown = [&](const std::string& name) {
    return names_.Find(NameWords(name)) == nullptr;
  };
  const bool stranger =
      objection.level == Level::kStory && std::ranges::any_of(old.people, unknown);
  // No wording brings a title or a person into the corpus, and a second miss settles the matter.
  if (old.revised || old.excluded || stranger || !old.absent_titles.empty()) return {};
  const std::string report = fmt::format(
      "\nThe stage: {}\nIts people: {}\nIts search words: {}\nIts titles were {}.\n"
      "The orchestrator's objection: {}\n",
      AsData(old.what), ReplyJson(old.people).dump(), ReplyJson(old.search).dump(),
      old.named ? "named by the user, and cannot change" : "a guess", AsData(objection.missing));
  const auto check = [&](const ReplyJson& reply) {
    const std::string fault = CheckSamePeople(old, reply.at("stages"));
    return fault.empty() ? CheckPositions(reply.at("stages")) : fault;
  };
  const ReplyJson reply = counsel_.WithinContext(kShelfTokens * 2 / 3, [&](int room) {
    return counsel_.Ask({"revise", Preamble(room) + report, RevisionForm(), check});
  });
  history.Say("director", "reason", LineAt(reply, "reason"));

  std::vector<Stage> stages;
  // With new search words alone, the stage keeps its text.
  if (!reply.at("stages").empty()) wishes_.erase(old.what);
  const bool split = reply.at("stages").size() > 1;
  for (const ReplyJson& stated : reply.at("stages")) {
    const StageWish changed = ReadWish(stated);
    StageWish wish = old;
    wish.revised = true;
    wish.what = changed.what;
    wish.people = changed.people;
    wish.search = changed.search;
    if (!old.named && !changed.films.empty()) wish.films = changed.films;
    if (std::ranges::count(wish.people, wish.speaker) == 0) wish.speaker.clear();
    if (split) {
      wish.length = {};
      wish.quotation.clear();
    }
    Stage next = Register(std::move(wish)).front();
    next.reversed = stage.reversed;
    next.plays = stage.plays;
    next.again = stage.again;
    if (!split) next.length = stage.length;
    stages.push_back(std::move(next));
  }
  return stages;
}

}  // namespace cineloom::consult
