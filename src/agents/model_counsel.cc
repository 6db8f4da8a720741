#include "agents/model_counsel.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/hash.h"
#include "llm/tokens.h"
#include "schema/llm.pb.h"
#include "text/utf8.h"

namespace cineloom::consult {
namespace {

// Raise it whenever a change to the code could change a plan.
constexpr int kConsultVersion = 2;

// A form's bound is far above any real reply, and one that is cut off is asked for with more room.
constexpr int kMostReplyTokens = 900;

}  // namespace

std::string Counsel::Version() const {
  const Server& server = model_.server();
  KeyBuilder key;
  key.Add(server.options()).Add(server.thinking_tokens()).Add(server.context_tokens()).Add(repeat_);
  for (const char* name : {"brief", "outline", "footage", "revise", "rank", "pick", "reorder"})
    key.Add(reasoner_.prompts().at(name));
  return fmt::format("{} {} {}", server.model(), kConsultVersion, key.Finish().substr(0, 12));
}

int Counsel::FirstRoom(int wanted) const {
  // What Fits leaves beside the longest prompt file, its schema and the reply.
  constexpr int kFixedTokens = 1500;
  const Server& server = model_.server();
  const int free = server.context_tokens() - server.thinking_tokens() - kMostReplyTokens;
  return std::min(wanted, std::max(kLeastRoom, free / 5 * 4 - kFixedTokens));
}

ReplyJson Counsel::Ask(const Consultation& consultation) {
  Question question;
  question.name = consultation.prompt;
  question.instructions = reasoner_.prompts().at(consultation.prompt);
  question.parts.emplace_back().text = consultation.material;
  question.schema = consultation.form.schema;
  question.reply_tokens = std::min(consultation.form.most_tokens, kMostReplyTokens);
  question.check = [&](const ReplyJson& reply) {
    return consultation.check ? consultation.check(reply) : std::string();
  };
  question.typical_reply = [&] { return consultation.form.typical; };
  question.last_resort = true;
  question.repeat = repeat_;

  const Server& server = model_.server();
  const auto too_long = [&](std::string_view cause) {
    return TooLong(ErrorKind::kSystem,
                   fmt::format("even the shortest question ({}) is {}; give the server a larger "
                               "context, or shorten the instruction",
                               question.name, cause));
  };
  if (!Fits(question, server)) {
    throw too_long(
        fmt::format("too long for the {} tokens of {}", server.context_tokens(), server.model()));
  }
  const Answer answer = model_.Ask(question);
  if (answer.kind == Answer::Kind::kTooLong) throw too_long(answer.text);
  if (answer.kind != Answer::Kind::kGiven) {
    const bool blocked = answer.kind == Answer::Kind::kBlocked;
    throw Error(
        ErrorKind::kSystem,
        fmt::format("the question \"{}\" has no answer: {}; {}use another model, or the "
                    "built-in reasoner",
                    question.name, answer.text, blocked ? "" : "run the command again, or "));
  }
  prompt_tokens_ += LikelyPromptTokens(question, server);
  return ReplyJson::parse(answer.text);
}

std::string Quoted(std::string_view text, size_t most_bytes) {
  const std::string line = OneLine(text);
  if (line.size() <= most_bytes) return AsData(line);
  std::string_view start = Utf8Prefix(line, most_bytes);
  if (const size_t gap = start.rfind(' '); gap != std::string_view::npos && gap > most_bytes / 2)
    start = start.substr(0, gap);
  return AsData(std::string(start) + "…");
}

std::string Abridged(std::string_view text, size_t most_bytes) {
  const std::string line = OneLine(text);
  if (line.size() <= most_bytes) return AsData(line);
  std::string_view start = Utf8Prefix(line, most_bytes / 2);
  std::string_view end(line);
  end.remove_prefix(Utf8Prefix(line, line.size() - most_bytes / 2).size());
  // At a sentence if one is near, or else at a word.
  const size_t near = most_bytes / 4;
  if (const size_t stop = start.rfind(". "); stop != std::string_view::npos && stop > near)
    start = start.substr(0, stop + 2);
  if (const size_t stop = end.find(". "); stop < near) end.remove_prefix(stop + 1);
  if (const size_t gap = end.find(' '); gap < near) end.remove_prefix(gap + 1);
  return AsData(fmt::format("{} … {}", start.substr(0, start.rfind(' ')), end));
}

}  // namespace cineloom::consult
