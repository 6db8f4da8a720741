#include "narrative/tiers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "llm/tokens.h"
#include "memory/name_tokens.h"
#include "narrative/gaps.h"
#include "narrative/reply_forms.h"
#include "schema/film_time.h"
#include "schema/llm.pb.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

constexpr int kGroupWords = 60;
constexpr int64_t kMostInAGroup = 12;
constexpr size_t kShortestBytes = 200;

using Group = std::span<const Paragraph>;

std::vector<int> RowsOf(Group group) {
  std::vector<int> rows;
  for (const Paragraph& paragraph : group)
    rows.insert(rows.end(), paragraph.rows.begin(), paragraph.rows.end());
  return rows;
}

class Condenser {
 public:
  Condenser(const Teller& teller, const Memory& memory, std::string_view noun)
      : teller_(teller), memory_(memory), noun_(noun) {}

  // False if they can be made no shorter.
  bool Shorten(std::vector<Paragraph>& paragraphs) const {
    const std::vector<Group> groups = Split(paragraphs);
    if (groups.size() == paragraphs.size()) return Clip(paragraphs);
    std::vector<Paragraph> fewer(groups.size());
    AskTogether(groups.size(), [&](size_t i) { fewer[i] = Condense(groups[i]); });
    paragraphs = std::move(fewer);
    return true;
  }

 private:
  static bool Clip(std::vector<Paragraph>& paragraphs) {
    bool clipped = false;
    for (Paragraph& paragraph : paragraphs) {
      if (paragraph.text.size() <= kShortestBytes) continue;
      paragraph.text.resize(Utf8Prefix(paragraph.text, paragraph.text.size() * 2 / 3).size());
      clipped = true;
    }
    return clipped;
  }

  Question About(Group group) const {
    const Form form = ObjectForm(
        {{"summary", TextForm(kGroupWords)}, {"chief", ListForm(RowForm(RowsOf(group)), 1, 2, 3)}});
    return MakeQuestion("paragraphs", teller_.Prompt("condense"),
                        {{PrintParagraphs(group), {}, {}}}, form, memory_);
  }

  // Into groups no larger than is needed to fill half the context, so that little is lost.
  std::vector<Group> Split(Group paragraphs) const {
    const Server& server = teller_.model.server();
    const int64_t room = std::max(1, server.context_tokens() / 2);
    const int64_t wanted = std::clamp<int64_t>(
        1 + 2 * LikelyTokens(PrintParagraphs(paragraphs)) / room, 2, kMostInAGroup);
    std::vector<Group> groups;
    while (!paragraphs.empty()) {
      size_t count = std::min<size_t>(wanted, paragraphs.size());
      while (count > 1 && !Fits(About(paragraphs.first(count)), server)) --count;
      groups.push_back(paragraphs.first(count));
      paragraphs = paragraphs.subspan(count);
    }
    return groups;
  }

  Paragraph Condense(Group group) const {
    if (group.size() == 1) return group.front();
    Paragraph whole{RowsOf(group), {}};
    whole.text = fmt::format("{}s {} to {}", noun_, whole.rows.front() + 1, whole.rows.back() + 1);
    const Answer answer = teller_.model.Ask(About(group));
    if (answer.kind != Answer::Kind::kGiven) {
      whole.text += ", of which one follows. " + group[group.size() / 2].text;
      return whole;
    }
    const ReplyJson reply = ReplyJson::parse(answer.text);
    std::vector<int> chief;
    for (const int row : RowsIn(reply.at("chief"))) {
      if (std::ranges::binary_search(whole.rows, row)) chief.push_back(row + 1);
    }
    if (!chief.empty()) whole.text += fmt::format(", chiefly {}", fmt::join(chief, ", "));
    whole.text += ": " + AsData(reply.at("summary").get<std::string>());
    return whole;
  }

  const Teller& teller_;
  const Memory& memory_;
  std::string_view noun_;
};

}  // namespace

std::string PrintParagraphs(std::span<const Paragraph> paragraphs) {
  std::string text;
  for (const Paragraph& paragraph : paragraphs) text += paragraph.text + "\n";
  return text;
}

Answer AskInTiers(const Teller& teller, const Memory& memory, std::string_view noun,
                  std::vector<Paragraph> paragraphs,
                  const std::function<Question(const std::string&)>& make) {
  const Server& server = teller.model.server();
  Answer answer{Answer::Kind::kTooLong, std::string(kContextTooSmall)};
  if (!Fits(make(std::string(kShortestBytes, 'x')), server)) return answer;
  do {
    Question question = make(PrintParagraphs(paragraphs));
    question.last_resort = true;
    if (Fits(question, server)) answer = teller.model.Ask(question);
  } while (answer.kind == Answer::Kind::kTooLong &&
           Condenser(teller, memory, noun).Shorten(paragraphs));
  return answer;
}

std::vector<Paragraph> EventParagraphs(const Memory& memory, std::span<const int> events) {
  constexpr size_t kMostNamed = 8;
  std::vector<Paragraph> paragraphs;
  for (const int row : events) {
    const Event& event = memory.events(row);
    const std::span<const int> cast = event.participants();
    std::string text = fmt::format("Event {}, at {:.0f} min", row + 1,
                                   SecondsOf(memory.film(), event.start_ticks()) / 60);
    if (!cast.empty())
      text += ", with " + NamesOf(memory, cast.first(std::min(cast.size(), kMostNamed)));
    // What was blocked once would block every question that held it.
    text += event.author() == Narration::BLOCKED ? ": withheld."
                                                 : ": " + AsData(Spell(memory, event.summary()));
    paragraphs.push_back({{row}, std::move(text)});
  }
  return paragraphs;
}

}  // namespace cineloom
