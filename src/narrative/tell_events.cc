#include "narrative/tell_events.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "llm/tokens.h"
#include "memory/evidence.h"
#include "memory/name_tokens.h"
#include "narrative/batches.h"
#include "narrative/reply_forms.h"
#include "narrative/tiers.h"

namespace cineloom {
namespace {

constexpr int kEventWords = 60;
constexpr int kEventsToAQuestion = 6;

std::string Key(int row) { return fmt::format("event_{}", row + 1); }

class EventTeller {
 public:
  EventTeller(const Teller& teller, Memory& memory)
      : teller_(teller), memory_(memory), evidence_(GatherEvidence(memory)) {}

  std::string Run() {
    return AskInBatches(teller_, AuthorsOf(memory_.events()), {0, memory_.events_size()},
                        {"event", kEventsToAQuestion, std::bind_front(&EventTeller::AskBatch, this),
                         std::bind_front(&EventTeller::AskAlone, this), nullptr});
  }

 private:
  std::vector<Paragraph> ParagraphsOf(int event) const {
    std::vector<Paragraph> paragraphs;
    int quoted = -1;
    for (const int row : ShotsOf(event)) {
      const Shot& shot = memory_.shots(row);
      const bool blocked = shot.author() == Narration::BLOCKED;
      std::string text = fmt::format(
          "Shot {}: {}", row + 1, blocked ? "withheld." : AsData(Spell(memory_, shot.summary())));
      for (const int line : evidence_[row].lines) {
        // An extractive summary has its lines in it.
        if (line > quoted && shot.author() == Narration::MODEL)
          text += "\n" + QuoteLine(memory_, line);
        quoted = std::max(quoted, line);
      }
      paragraphs.push_back({{row}, std::move(text)});
    }
    return paragraphs;
  }

  std::vector<int> ShotsOf(int event) const {
    return RowsFrom(memory_.events(event).first_shot(), memory_.events(event).shot_count());
  }

  std::string Heading(int row) const {
    const auto& cast = memory_.events(row).participants();
    return fmt::format("EVENT {}{}{}\n", row + 1, cast.empty() ? "" : ", with ",
                       NamesOf(memory_, cast));
  }

  Question About(Batch batch, const std::string& text) const {
    std::vector<std::pair<std::string, Form>> fields;
    for (int row = batch.first; row < batch.end(); ++row) {
      fields.emplace_back(Key(row),
                          ObjectForm({{"summary", TextForm(kEventWords)},
                                      {"key_shots", ListForm(RowForm(ShotsOf(row)), 1, 2, 3)}}));
    }
    return MakeQuestion("events", teller_.Prompt("events"), {{text, {}, {}}}, ObjectForm(fields),
                        memory_);
  }

  // Each thread changes only its own batch's events.
  void Keep(Batch batch, const std::string& json) {
    const ReplyJson reply = ReplyJson::parse(json);
    for (int row = batch.first; row < batch.end(); ++row) {
      Event& event = *memory_.mutable_events(row);
      const ReplyJson& told = reply.at(Key(row));
      const std::vector<int> key_shots = RowsIn(told.at("key_shots"));
      event.set_summary(TextIn(told.at("summary"), memory_));
      event.mutable_key_shots()->Assign(key_shots.begin(), key_shots.end());
      event.set_author(Narration::MODEL);
    }
  }

  bool AskBatch(Batch batch) {
    std::string text;
    for (int row = batch.first; row < batch.end(); ++row)
      text += Heading(row) + PrintParagraphs(ParagraphsOf(row));
    const Question question = About(batch, text);
    if (!Fits(question, teller_.model.server())) return false;
    const Answer answer = teller_.model.Ask(question);
    if (answer.kind == Answer::Kind::kGiven) Keep(batch, answer.text);
    return answer.kind == Answer::Kind::kGiven;
  }

  Answer AskAlone(int row) {
    Answer answer =
        AskInTiers(teller_, memory_, "Shot", ParagraphsOf(row),
                   [&](const std::string& shots) { return About({row, 1}, Heading(row) + shots); });
    memory_.mutable_events(row)->set_author(AuthorFor(answer));
    if (AuthorFor(answer) == Narration::MODEL) Keep({row, 1}, answer.text);
    return answer;
  }

  const Teller& teller_;
  Memory& memory_;
  std::vector<Evidence> evidence_;
};

}  // namespace

std::string TellEvents(const Teller& teller, Memory& memory) {
  return EventTeller(teller, memory).Run();
}

}  // namespace cineloom
