#include "narrative/tell_story.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "memory/characters.h"
#include "memory/statements.h"
#include "narrative/reply_forms.h"
#include "narrative/tiers.h"
#include "schema/llm.pb.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

// A small context must leave room for the events beside the reply.
bool IsCramped(const Teller& teller) {
  const Server& server = teller.model.server();
  return server.context_tokens() - server.thinking_tokens() < 4000;
}

Form CitedForm(int words, std::span<const int> events) {
  return ObjectForm({{"text", TextForm(words)}, {"events", ListForm(RowForm(events), 1, 3, 5)}});
}

// Asks about these events, which follow `head`.
Answer AskAbout(const Teller& teller, const Memory& memory, const std::string& name,
                const std::string& head, std::span<const int> events, const Form& form,
                const std::function<std::string(const ReplyJson&)>& check) {
  return AskInTiers(
      teller, memory, "Event", EventParagraphs(memory, events), [&](const std::string& paragraphs) {
        Question question =
            MakeQuestion(name, teller.Prompt(name), {{head + paragraphs, {}, {}}}, form, memory);
        if (check) AlsoCheck(question, check);
        return question;
      });
}

Statement& AddStatement(Statement::Kind kind, int character, const ReplyJson& cited,
                        const Memory& memory, Memory& told) {
  return *told.add_statements() = MakeStatement(kind, character, TextIn(cited.at("text"), memory),
                                                RowsIn(cited.at("events")), Narration::MODEL);
}

// Puts the acts in order and closes any gap before the first. An act keeps only the citations that
// lie within it.
std::vector<Act> ReadActs(const ReplyJson& reply, const Memory& memory) {
  std::map<int, const ReplyJson*> by_start;
  for (const ReplyJson& act : reply.at("acts"))
    by_start.emplace(act.at("first_event").get<int>() - 1, &act);
  std::vector<Act> acts;
  for (auto at = by_start.begin(); at != by_start.end();) {
    const ReplyJson& given = *at->second;
    const int first = acts.empty() ? 0 : at->first;
    const int end = ++at == by_start.end() ? memory.events_size() : at->first;
    Act& act = acts.emplace_back();
    act.set_first_event(first);
    act.set_event_count(end - first);
    act.set_title(TextIn(given.at("title"), memory));
    act.set_summary(TextIn(given.at("summary"), memory));
    act.set_author(Narration::MODEL);
    for (const int row : RowsIn(given.at("events"))) {
      if (row >= first && row < end) act.add_events(row);
    }
  }
  return acts;
}

// Those who share the most events with the character.
std::vector<std::string> CompanionsOf(const Memory& memory, int character,
                                      std::span<const int> events, size_t most) {
  const auto is_shared = [&](int row) { return std::ranges::binary_search(events, row); };
  std::multimap<int64_t, int, std::greater<>> ranked;
  for (int other = 0; other < memory.characters_size(); ++other) {
    const int64_t count = std::ranges::count_if(EventsWith(memory, other), is_shared);
    if (count > 0 && other != character) ranked.emplace(count, other);
  }
  std::vector<std::string> names;
  for (const auto& [count, other] : ranked) {
    if (names.size() < most) names.push_back(memory.characters(other).name());
  }
  return names;
}

std::string CheckOwnEvents(const ReplyJson& profile, std::span<const int> events) {
  ReplyJson parts = profile.at("arc");
  parts.push_back(profile.at("description"));
  for (const ReplyJson& part : parts) {
    for (const int row : RowsIn(part.at("events"))) {
      if (!std::ranges::binary_search(events, row))
        return fmt::format("the character takes no part in event {}", row + 1);
    }
  }
  return "";
}

// A relationship stands only on events that both take part in.
void AddRelationships(const ReplyJson& list, int character, const Memory& memory, Memory& told) {
  const std::vector<int> own = EventsWith(memory, character);
  std::vector<int> done;
  for (const ReplyJson& given : list) {
    const int other = FindCharacter(memory, given.at("with").get<std::string>()).value_or(-1);
    const std::vector<int> theirs = EventsWith(memory, other);
    std::vector<int> cited = RowsIn(given.at("events"));
    std::erase_if(cited, [&](int row) {
      return !std::ranges::binary_search(own, row) || !std::ranges::binary_search(theirs, row);
    });
    if (cited.empty() || std::ranges::count(done, other) > 0) continue;
    done.push_back(other);
    Statement& statement = AddStatement(Statement::RELATIONSHIP, character, given, memory, told);
    statement.set_other(other);
    statement.mutable_events()->Assign(cited.begin(), cited.end());
  }
}

}  // namespace

Answer TellActs(const Teller& teller, const Memory& memory, Memory& told) {
  const std::vector<int> events = RowsFrom(0, memory.events_size());
  const int most = std::min(IsCramped(teller) ? 3 : 5, memory.events_size());
  const Form act = ObjectForm({{"first_event", RowForm(events)},
                               {"title", TextForm(8)},
                               {"summary", TextForm(IsCramped(teller) ? 40 : 70)},
                               {"events", ListForm(RowForm(events), 1, 3, 5)}});
  const Form form = ObjectForm({{"acts", ListForm(act, 1, std::min(most, 4), most)}});
  Answer answer = AskAbout(teller, memory, "acts", "", events, form, [&](const ReplyJson& reply) {
    for (const Act& one : ReadActs(reply, memory)) {
      if (!one.events().empty()) continue;
      return fmt::format("the act of events {} to {} cites none of them", one.first_event() + 1,
                         one.first_event() + one.event_count());
    }
    return std::string();
  });
  if (answer.kind != Answer::Kind::kGiven) return answer;
  for (Act& one : ReadActs(ReplyJson::parse(answer.text), memory))
    *told.add_acts() = std::move(one);
  return answer;
}

Answer TellSynopsis(const Teller& teller, const Memory& memory, Memory& told) {
  const std::vector<int> events = RowsFrom(0, memory.events_size());
  const int most = std::min(IsCramped(teller) ? 3 : 8, memory.events_size());
  const Form form = ObjectForm({{"synopsis", ListForm(CitedForm(40, events), 1, most, most)}});
  Answer answer = AskAbout(teller, memory, "story", "", events, form, {});
  if (answer.kind != Answer::Kind::kGiven) return answer;
  const ReplyJson reply = ReplyJson::parse(answer.text);
  for (const ReplyJson& part : reply.at("synopsis"))
    AddStatement(Statement::SYNOPSIS, -1, part, memory, told);
  return answer;
}

Answer TellProfile(const Teller& teller, const Memory& memory, int character, Memory& told) {
  constexpr size_t kLongestCastNoteBytes = 600;
  const Character& who = memory.characters(character);
  const std::vector<int> events = EventsWith(memory, character);
  const int most = IsCramped(teller) ? 2 : 4;
  const int words = IsCramped(teller) ? 15 : 25;
  const int steps = std::min(most, static_cast<int>(events.size()));
  std::vector<std::pair<std::string, Form>> fields{
      {"description", CitedForm(2 * words, events)},
      {"arc", ListForm(CitedForm(words, events), steps > 1 ? 1 : 0, std::min(steps, 3), steps)}};
  std::string head = fmt::format("CHARACTER {}\n", who.name());
  if (!who.description().empty())
    head += "Cast list: " + AsData(Utf8Prefix(who.description(), kLongestCastNoteBytes)) + "\n";
  if (const auto companions = CompanionsOf(memory, character, events, 3 * most);
      !companions.empty()) {
    const Form relationship = ObjectForm({{"with", ChoiceForm(companions)},
                                          {"text", TextForm(words)},
                                          {"events", ListForm(RowForm(events), 1, 2, 3)}});
    const int count = std::min(most, static_cast<int>(companions.size()));
    fields.emplace_back("relationships", ListForm(relationship, 0, std::min(count, 3), count));
    head += fmt::format("Shares events with: {}\n", fmt::join(companions, ", "));
  }
  Answer answer = AskAbout(teller, memory, "character", head, events, ObjectForm(fields),
                           [&](const ReplyJson& reply) { return CheckOwnEvents(reply, events); });
  if (answer.kind != Answer::Kind::kGiven) return answer;
  const ReplyJson reply = ReplyJson::parse(answer.text);
  AddStatement(Statement::DESCRIPTION, character, reply.at("description"), memory, told);
  for (const ReplyJson& step : reply.at("arc"))
    AddStatement(Statement::ARC, character, step, memory, told);
  if (reply.contains("relationships"))
    AddRelationships(reply.at("relationships"), character, memory, told);
  return answer;
}

}  // namespace cineloom
