// What model servers send, and the patches that models write.
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "fuzz/target.h"
#include "llm/json.h"
#include "llm/reply_check.h"
#include "llm/wire.h"
#include "schema/llm.pb.h"
#include "text/utf8.h"
#include "timeline/patch.h"
#include "timeline/timeline_json.h"

namespace cineloom {
namespace {

void FuzzReply(const FuzzInput& input) {
  Question question;
  question.schema = R"({"type": "object", "required": ["shots"], "additionalProperties": false,
    "properties": {
      "shots": {"type": "array", "maxItems": 3, "items": {"type": "integer", "minimum": 0}},
      "mood": {"enum": ["calm", "tense"]},
      "note": {"type": ["string", "null"], "maxLength": 12},
      "cast": {"type": "object", "additionalProperties": {"type": "number", "maximum": 1}}}})";
  const Verdict verdict = JudgeReply({Reply::Ending::kWhole, std::string(input.bytes)}, question);
  Promise(verdict.json.empty() != verdict.complaint.empty(), "a reply passes or fails");
  if (verdict.json.empty()) throw Error(ErrorKind::kBadInput, verdict.complaint);
  const Json answer = Json::parse(verdict.json);
  Promise(answer.at("shots").size() <= 3, "an answer fits its schema");
  for (const Json& shot : answer.at("shots"))
    Promise(shot.is_number_integer() && shot == shot.get<int>() && shot >= 0, "a shot is an int");
  Promise(JudgeReply({Reply::Ending::kWhole, verdict.json}, question).json == verdict.json,
          "an answer passes as it is");
}

// Nothing is sent: the bytes stand for a response's body.
void FuzzResponse(const FuzzInput& input) {
  Prompt prompt;
  prompt.AddText("Which shots?");
  prompt.output_tokens = 100;
  Server server;
  for (const Server::Api api : {Server::OPENAI, Server::GEMINI}) {
    server.set_api(api);
    for (const int status : {200, 400, 429}) {
      const Exchange exchange =
          ReadChatReply(server, prompt, {status, {}, std::string(input.bytes)});
      Promise(exchange.kind == Exchange::Kind::kReply || !exchange.cause.empty(),
              "a failure has a cause");
      Promise(IsValidUtf8(exchange.cause) && IsValidUtf8(exchange.reply.text), "text is UTF-8");
      Promise(exchange.reply.input_tokens >= 0 && exchange.reply.output_tokens >= 0,
              "no reply earns money");
      Promise(exchange.wait_seconds >= 0, "a wait is a length of time");
    }
  }
}

void FuzzPatch(const FuzzInput& input) {
  Timeline before{{}, {{"quay", "12-ab"}}};
  before.clips = {{"c1", "quay", 1, {10, {1, 25}}, {60, {1, 25}}, "", ""},
                  {"c2", "quay", 4, {90, {1, 25}}, {99, {1, 25}}, "", ""}};
  const Timeline after = ApplyPatch(before, ParseJson(input.bytes));
  Promise(std::isfinite(after.Seconds()) && after.Seconds() > 0, "a timeline has a length");
  Promise(TimelineFromJson(TimelineToJson(after)) == after, "a timeline is stored whole");
  Promise(ApplyPatch(before, PatchBetween(before, after)) == after, "a change can be made again");
  Promise(ApplyPatch(after, PatchBetween(after, before)) == before, "a change can be undone");
}

}  // namespace

std::vector<FuzzTarget> ReplyTargets() {
  return {{"reply", FuzzReply}, {"response", FuzzResponse}, {"patch", FuzzPatch}};
}

}  // namespace cineloom
