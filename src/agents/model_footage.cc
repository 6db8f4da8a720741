#include "agents/model_footage.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "agents/model_cast.h"
#include "schema/memory.pb.h"
#include "text/utf8.h"

namespace cineloom::consult {
namespace {

using Entry = FilmIndex::Entry;

// In the order of FootageReading::Verdict.
constexpr std::array kVerdictNames{"found", "otherwise", "cannot_tell", "not_here"};

Form ReadingForm(const Handout& handout, bool several, bool blind) {
  std::vector<std::string> verdicts(kVerdictNames.begin(), kVerdictNames.end());
  if (!blind) std::erase(verdicts, "cannot_tell");
  const Form row = IntegerForm(1, handout.size(), (handout.size() + 1) / 2);
  const Form passage =
      ObjectForm({{"first", row}, {"last", row}, {"key", row}, {"quote", OptionalTextForm(20)}});
  return ObjectForm({{"finding", TextForm(70)},
                     {"verdict", ChoiceForm(verdicts)},
                     {"passages", ListForm(passage, 0, 1, several ? 30 : 6)},
                     {"nearest", IntegerForm(0, handout.size(), 0)},
                     {"nearest_quote", OptionalTextForm(20)}});
}

std::string WordsOf(const Pages& pages) {
  std::string text;
  for (int row = pages.first; row <= pages.last; ++row) text += " " + pages.script->TextOf(row);
  return text;
}

// A quotation may run on from row to row, past the notes between them.
bool IsQuotedFrom(const Pages& pages, const std::string& quote) {
  std::string speech;
  for (const Entry* line : pages.script->film().LinesIn(pages.Times())) speech += line->text;
  return HoldsWords(WordsOf(pages), quote) || HoldsWords(speech, quote);
}

// Only the subtitles' own tags are sure enough to overrule the model.
bool MayBeHeard(const Pages& pages, const std::string& speaker) {
  const FilmIndex& film = pages.script->film();
  const std::optional<int> character = CharacterCalled(film, speaker);
  if (!character || !film.has_speaker_tags()) return true;
  return std::ranges::any_of(film.LinesIn(pages.Times()), [&](const Entry* line) {
    return line->speaker == *character || line->speaker < 0;
  });
}

// Users misquote, so most of the words will do.
bool HasQuotation(const Pages& pages, const std::string& quotation) {
  const FilmIndex& film = pages.script->film();
  const Span times = pages.Times();
  std::set<int> words;
  for (const Entry& entry : film.entries()) {
    if (entry.span.Overlap(times) > 0) words.insert(entry.words.begin(), entry.words.end());
  }
  const Keys keys = NameKeys(quotation);
  const auto found = std::ranges::count_if(
      keys, [&](const std::string& key) { return words.contains(film.WordId(key)); });
  return 2 * found >= std::ssize(keys);
}

std::optional<Pages> RangeOf(const Handout& handout, const ReplyJson& passage) {
  return handout.Range(passage.at("first"), passage.at("last"));
}

std::string CheckPassage(const Handout& handout, const ReplyJson& passage) {
  const std::string rows =
      fmt::format("rows {} to {}", passage.at("first").dump(), passage.at("last").dump());
  const std::optional<Pages> pages = RangeOf(handout, passage);
  if (!pages) return rows + " are not in order within one excerpt";
  if (passage.at("key") < passage.at("first") || passage.at("key") > passage.at("last"))
    return "the key row is not among " + rows;
  const std::string quote = passage.at("quote");
  if (NameKeys(quote).empty()) {
    return NameKeys(WordsOf(*pages)).empty() ? "" : rows + " need a quote as evidence";
  }
  if (IsQuotedFrom(*pages, quote)) return "";
  return fmt::format("{} do not hold {}; copy a few words exactly, without the speaker's name",
                     rows, AsData(quote));
}

std::string CheckReading(const StageWish& wish, const Handout& handout, const ReplyJson& reply) {
  const ReplyJson& passages = reply.at("passages");
  if (reply.at("verdict") != "found") return "";
  if (passages.empty()) return "the verdict is found, but there are no passages";
  std::vector<Pages> all;
  for (const ReplyJson& passage : passages) {
    std::string fault = CheckPassage(handout, passage);
    if (!fault.empty()) return fault;
    const Pages pages = RangeOf(handout, passage).value_or(Pages());
    for (const Pages& other : all) {
      if (other.script == pages.script && other.first <= pages.last && pages.first <= other.last)
        return "two passages share rows";
    }
    all.push_back(pages);
  }
  const auto nowhere = [&](auto holds, const std::string& words) {
    return !words.empty() &&
           std::ranges::none_of(all, [&](const Pages& pages) { return holds(pages, words); });
  };
  if (nowhere(MayBeHeard, wish.speaker)) {
    return fmt::format(
        "{} speaks in none of these rows; if somebody else says it, the verdict is otherwise",
        wish.speaker);
  }
  if (nowhere(HasQuotation, wish.quotation)) {
    return fmt::format("these rows do not have the words {}; if no row has, it is not found",
                       AsData(wish.quotation));
  }
  return "";
}

// A row may hold more than the one line that was asked for.
void KeepToQuotation(const std::string& quotation, Passage& passage) {
  const Keys keys = NameKeys(quotation);
  if (keys.empty()) return;
  for (const FilmIndex::Hit& hit : passage.film->Find(keys)) {
    if (hit.span.Overlap(passage.span) <= 0) continue;
    Match match;
    match.film = passage.film;
    match.entries = {hit.entry};
    match.focus = match.core = hit.span;
    passage = FrameMatch(match, Request::Extent::kLine);
    return;
  }
}

std::string PrintFilms(const StageWish& wish, const Handout& handout, int cast_tokens,
                       bool& blind) {
  std::vector<const FilmIndex*> films;
  for (const Pages& pages : handout.excerpts()) {
    if (films.empty() || films.back() != &pages.script->film())
      films.push_back(&pages.script->film());
  }
  std::string text;
  for (const FilmIndex* film : films) {
    text +=
        fmt::format("Film {}\n{}", Quoted(TitleOf(*film), 100),
                    PrintCast(*film, wish.people, cast_tokens / static_cast<int>(films.size())));
    if (film->has_speakers() && !film->has_speaker_tags())
      text += "Its speakers were recognised by machine, and a few may be wrong.\n";
    for (const Blindness& blindness : BlindnessOf(*film)) {
      text += fmt::format("A gap in the record: {}.\n", blindness.fact);
      blind = true;
    }
  }
  if (blind) {
    text +=
        "So there is one more verdict, cannot_tell: only such a gap keeps you from deciding. First "
        "try to infer it, as a speaker can often be told from the lines.\n";
  }
  return text;
}

// Words that the row does not bear out are dropped, which is not worth asking again for.
std::string CiteNearest(const Pages& row, const std::string& quote) {
  const FilmIndex& film = row.script->film();
  std::string place = fmt::format("{} at {}", TitleOf(film), ShortClock(film, row.Times().start));
  if (NameKeys(quote).empty() || !IsQuotedFrom(row, quote)) return place;
  return fmt::format("{}, \"{}\"", place, quote);
}

}  // namespace

std::vector<Blindness> BlindnessOf(const FilmIndex& film) {
  const Memory& memory = film.memory();
  std::vector<Blindness> all;
  if (!HasNotes(film) && !HasPictureSummaries(film)) {
    all.push_back({"nothing describes what is seen",
                   "analyse it with --llm and pictures, or with NAME.descriptions.vtt beside it"});
  }
  const bool transcribed = std::ranges::count(memory.provenance(), "transcript", &Layer::sense) > 0;
  if (memory.lines().empty() && memory.media().audio_stream() >= 0 && !transcribed) {
    all.push_back({"its dialogue, if it has any, is unknown",
                   "analyse it with subtitles, or with the weights of --profile standard"});
  }
  if (!memory.lines().empty() && !film.has_speakers()) {
    all.push_back({"nothing says who speaks",
                   "analyse it with a cast file and the weights of --profile standard"});
  }
  return all;
}

void RequireText(const std::vector<const FilmIndex*>& films, const std::string& what) {
  for (const FilmIndex* film : films) {
    const auto bare = [](const Shot& shot) { return shot.objects().empty(); };
    if (!film->entries().empty() || HasPictureSummaries(*film) ||
        !std::ranges::all_of(film->memory().shots(), bare)) {
      return;
    }
  }
  throw Error(ErrorKind::kBadInput,
              fmt::format("cannot look for \"{}\": there are no subtitles or descriptions for {}; "
                          "analyse with --llm, or with NAME.srt beside the film",
                          what, TitlesOf(films)));
}

FootageReading ReadFootage(const Quest& quest, std::vector<Pages> excerpts,
                           std::span<const Passage> used, int cast_tokens) {
  const StageWish& wish = quest.wish;
  const Handout handout(std::move(excerpts), used);
  bool blind = false;
  const std::string films = PrintFilms(wish, handout, cast_tokens, blind);
  const ReplyJson reply = quest.counsel.Ask(
      {"footage", fmt::format("{}{}\n{}", films, handout.text(), quest.statement),
       ReadingForm(handout, wish.WantsSeveral(), blind),
       [&](const ReplyJson& given) { return CheckReading(wish, handout, given); }});

  FootageReading reading;
  reading.verdict = static_cast<FootageReading::Verdict>(
      std::ranges::find(kVerdictNames, reply.at("verdict").get<std::string>()) -
      kVerdictNames.begin());
  reading.finding = OneLine(reply.at("finding").get<std::string>());
  if (reading.verdict != FootageReading::Verdict::kFound) {
    if (const std::optional<Pages> row = handout.Range(reply.at("nearest"), reply.at("nearest")))
      reading.nearest = CiteNearest(*row, OneLine(reply.at("nearest_quote").get<std::string>()));
    return reading;
  }
  for (const ReplyJson& given : reply.at("passages")) {
    const Pages pages = RangeOf(handout, given).value_or(Pages());
    const int key = pages.first + given.at("key").get<int>() - given.at("first").get<int>();
    const std::string quote = given.at("quote");
    int cited = key;
    for (int row = pages.last; row >= pages.first; --row) {
      if (!HoldsWords(pages.script->TextOf(key), quote) &&
          HoldsWords(pages.script->TextOf(row), quote))
        cited = row;
    }
    Passage& passage =
        reading.passages.emplace_back(pages.Frame(key, pages.script->CiteRow(cited, quote)));
    if (wish.kind == StageWish::Kind::kLine) KeepToQuotation(wish.quotation, passage);
    reading.pages.push_back(pages);
    reading.truncated = reading.truncated || handout.Truncates(pages);
  }
  return reading;
}

}  // namespace cineloom::consult
