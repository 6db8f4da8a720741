#include "bench/coinve_judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bench/judging.h"
#include "text/strings.h"

namespace cineloom::judging::coinve {
namespace {

constexpr int kBatchReplyTokens = 65000;
constexpr int kBatchTries = 5;

// Questions' own ids repeat between groups.
std::string FreshId(size_t index) { return fmt::format("i{}", index); }

std::string TypicalAnswers(const Json& questions) {
  constexpr size_t kTypicalReasoningBytes = 400;
  Json answers = Json::array();
  for (const Json& question : questions) {
    std::string reasoning;
    while (reasoning.size() < kTypicalReasoningBytes) reasoning += "the object stays in view ";
    answers.push_back(
        {{"id", question.at("id")}, {"reasoning", reasoning}, {"final_answer", "No"}});
  }
  return Compact(answers);
}

std::string_view JsonPartOf(std::string_view reply) {
  constexpr std::string_view kFence = "```";
  // Fences are counted from the left, which matters in a run of four backticks.
  for (size_t fence = 0; (fence = reply.find(kFence)) != std::string_view::npos;)
    reply.remove_prefix(fence + kFence.size());
  for (const auto& [open, close] : {std::pair('[', ']'), {'{', '}'}}) {
    const size_t first = reply.find(open);
    const size_t last = reply.rfind(close);
    if (last != std::string_view::npos && first < last)
      return reply.substr(first, last - first + 1);
  }
  return Stripped(reply);
}

GivenAnswer AnswerIn(const Json& item) {
  for (const char* key : {"final_answer", "final_score", "answer", "score"}) {
    if (!Member(item, key).is_null()) return {item[key], item.value("reasoning", Json(""))};
  }
  return {};
}

}  // namespace

std::string PackBatch(const BatchRequest& request) {
  Json questions = Json::array();
  for (const Entry& entry : request.entries) {
    Json question{{"id", FreshId(questions.size())}, {"question", entry["question"]}};
    if (IsTruthy(entry["options"])) question["options"] = entry["options"];
    questions.push_back(std::move(question));
  }
  return Packed({{"cache", request.cache_name},
                 {"prompt", request.prompt},
                 {"source", request.source.native()},
                 {"edited", request.edited.native()},
                 {"questions", questions},
                 {"attempt", request.attempt},
                 {"pause", request.pause_seconds}});
}

std::string AskBatch(const std::string& input, const Workbench& bench) {
  const Json batch = Unpacked(input);
  const Json& questions = batch.at("questions");
  // The official prompts call the videos A and B too.
  std::vector<Exhibit> exhibits;
  if (const std::string source = batch.at("source"); !source.empty())
    exhibits.push_back({source, Exhibit::Kind::kVideo, "Video A, the source:"});
  exhibits.push_back(
      {batch.at("edited").get<std::string>(), Exhibit::Kind::kVideo, "Video B, the edited video:"});

  Question question;
  question.name = "coinve";
  question.instructions = batch.at("prompt");
  question.parts.push_back(
      {fmt::format("Questions:\n{}\n\nAnswer each on its own, whatever you answer to the others. "
                   "Reply with a bare JSON array of {}, in this order, each with its question's id "
                   "and the fields that your instructions name. Use no code fence.",
                   Indented(questions), Counted(std::ssize(questions), "object")),
       {},
       {}});
  question.reply_tokens = kBatchReplyTokens;
  question.typical_reply = [&] { return TypicalAnswers(questions); };
  RawRules& rules = question.raw.emplace();
  rules.attempt = batch.at("attempt");
  rules.tries = kBatchTries;
  rules.empty_fails = true;
  rules.pause_seconds = batch.at("pause");

  Judge judge(bench, batch.at("cache"));
  Hearing hearing = judge.Ask(question, exhibits);
  // An estimate has no later rounds to get past what an earlier run kept in vain.
  const auto in_vain = [&] {
    const auto answers = ParseAnswers(hearing.text, questions.size());
    return !answers || std::ranges::all_of(*answers, &Json::is_null, &GivenAnswer::answer);
  };
  while (bench.estimate != nullptr && !hearing.counts && in_vain()) {
    ++rules.attempt;
    hearing = judge.Ask(question, exhibits);
  }
  judge.Close();
  return Packed({{"text", hearing.text},
                 {"replied", hearing.kind == Hearing::Kind::kReplied},
                 {"hopeless", hearing.kind == Hearing::Kind::kImpossible},
                 {"paid", hearing.paid},
                 {"counts", hearing.counts}});
}

BatchReply::BatchReply(const std::string& output) {
  const Json reply = Unpacked(output);
  reply.at("text").get_to(text);
  reply.at("replied").get_to(replied);
  reply.at("hopeless").get_to(hopeless);
  reply.at("paid").get_to(paid);
  reply.at("counts").get_to(counts);
}

std::optional<std::vector<GivenAnswer>> ParseAnswers(std::string_view reply, size_t count) {
  Json items = ParseAsPython(JsonPartOf(reply)).value_or(Json());
  if (items.is_object()) items = Json::array({items});
  if (!items.is_array()) return std::nullopt;
  std::map<std::string, const Json*> by_id;
  std::vector<const Json*> without_id;
  for (const Json& item : items) {
    if (!Member(item, "id").is_null()) {
      by_id[MemberText(item, "id")] = &item;
    } else if (item.is_object()) {
      without_id.push_back(&item);
    }
  }
  std::vector<GivenAnswer> answers(count);
  for (size_t index = 0; index < count; ++index) {
    if (const auto found = by_id.find(FreshId(index)); found != by_id.end()) {
      answers[index] = AnswerIn(*found->second);
    } else if (index < without_id.size()) {
      answers[index] = AnswerIn(*without_id[index]);
    }
  }
  return answers;
}

}  // namespace cineloom::judging::coinve
