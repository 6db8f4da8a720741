#include "bench/ave_judge.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/files.h"
#include "bench/ave_checklist.h"
#include "bench/judging.h"
#include "bench/statistics.h"

namespace cineloom::judging::ave {
namespace {

constexpr int kChecklistReplyTokens = 32000;
constexpr int kRealismReplyTokens = 4096;
constexpr int kChecklistAttempts = 5;
constexpr int kRequestTries = 3;
constexpr auto kVisualScores =
    std::to_array<const char*>({"object_integrity", "interaction_physics", "naturalness"});
constexpr auto kSoundScores = std::to_array<const char*>({"AAS", "MTC"});
constexpr const char* kTypicalSentence =
    "The object keeps its place and its shape from the first frame to the last, as in the source.";

std::string_view FencedPart(std::string_view reply) {
  for (const std::string_view opening : {"```json", "```"}) {
    const size_t fence = reply.find(opening);
    if (fence == std::string_view::npos) continue;
    const size_t start = fence + opening.size();
    return Stripped(reply.substr(start, std::max(start, reply.rfind("```")) - start));
  }
  return reply;
}

// Braces inside strings count too, as they do for the official scorer.
std::string_view FirstBalancedSpan(std::string_view reply) {
  const size_t start = reply.find('{');
  int depth = 0;
  for (size_t at = start; at < reply.size(); ++at) {
    if (reply[at] == '{') ++depth;
    if (reply[at] == '}' && --depth == 0) return reply.substr(start, at - start + 1);
  }
  return {};
}

// Null if it has none.
Json ObjectInReply(std::string_view reply) {
  std::optional<Json> value = ParseAsPython(FencedPart(reply));
  if (!value) value = ParseAsPython(FirstBalancedSpan(reply));
  return value && value->is_object() ? *value : Json();
}

bool CoversQuestions(const Json& reply, const Json& questions) {
  const Json& items = Member(reply, "evaluations");
  if (!items.is_array() || items.size() != questions.size()) return false;
  const auto ids_of = [](const Json& list) {
    std::set<std::string> ids;
    for (const Json& item : list) {
      if (item.is_object()) ids.insert(MemberText(item, "question_id"));
    }
    return ids;
  };
  return ids_of(items) == ids_of(questions);
}

Question JsonModeQuestion(std::string name, std::string text, int reply_tokens) {
  Question question;
  question.name = std::move(name);
  question.parts.push_back({std::move(text), {}, {}});
  question.reply_tokens = reply_tokens;
  RawRules& rules = question.raw.emplace();
  rules.json_mode = true;
  rules.tries = kRequestTries;
  return question;
}

// Until a reply is `usable`, a request fails, or that many attempts have counted.
Hearing AskUntilUsable(Judge& judge, Question question, const std::vector<Exhibit>& exhibits,
                       int attempts, const std::function<bool(const Hearing&)>& usable) {
  for (RawRules& rules = question.raw ? *question.raw : question.raw.emplace();; ++rules.attempt) {
    Hearing hearing = judge.Ask(question, exhibits);
    const bool replied = hearing.kind == Hearing::Kind::kReplied;
    if (!replied && hearing.kind != Hearing::Kind::kSilent) return hearing;
    if ((replied && usable(hearing)) || (hearing.counts && --attempts == 0)) return hearing;
  }
}

std::vector<Exhibit> ExhibitsOfModality(const Json& input, std::string_view modality) {
  const std::string source = input.at("source");
  const std::string edited = input.at("edited");
  std::vector<Exhibit> exhibits;
  if (modality != "audio") {
    exhibits.push_back({source, Exhibit::Kind::kVideo, "The source video:"});
    exhibits.push_back({edited, Exhibit::Kind::kVideo, "The target video:"});
  }
  if (modality != "video") {
    exhibits.push_back({source, Exhibit::Kind::kSound, "The source's sound:"});
    exhibits.push_back({edited, Exhibit::Kind::kSound, "The target's sound:"});
  }
  return exhibits;
}

Question ChecklistQuestion(const Json& input, const Json& subset) {
  Question question = JsonModeQuestion(
      "checklist",
      fmt::format(
          "Caption of the source: {}\nInstruction: {}\nType of edit: {}\n\nQuestions:\n{}\n\n"
          "Reply with one JSON object. It has \"discrepancy_analysis\", and under "
          "\"evaluations\" one object for each of these questions and no other, with "
          "\"question_id\", \"observation\", \"answer\" (Yes or No) and \"justification\".",
          AsText(input.at("caption")), AsText(input.at("edit_prompt")),
          AsText(input.at("edit_type")), Indented(subset)),
      kChecklistReplyTokens);
  question.instructions = input.at("prompt");
  question.typical_reply = [subset] {
    Json reply{{"discrepancy_analysis", kTypicalSentence}};
    for (const Json& one : subset) {
      reply["evaluations"].push_back({{"question_id", one.at("question_id")},
                                      {"observation", kTypicalSentence},
                                      {"answer", "Yes"},
                                      {"justification", kTypicalSentence}});
    }
    return Indented(reply);
  };
  return question;
}

bool IsBeyondJudge(const MissedExhibit& missed) {
  return missed.cause == MissedExhibit::Cause::kDeafJudge ||
         missed.cause == MissedExhibit::Cause::kBlindJudge;
}

Json AskModalities(Judge& judge, const Json& input) {
  Json subsets;
  for (const Json& question : input.at("questions"))
    subsets[AsText(question.at("modality_tag"))].push_back(question);
  for (const std::string video : {input.at("source"), input.at("edited")}) {
    if ((subsets.contains("audio") || subsets.contains("general")) && !HasSoundTrack(video))
      return {
          {"error", "the checklist needs sound, and none can be read from " + Printable(video)}};
  }
  Json output{{"replies", Json::object()}, {"beyond", Json::object()}};
  for (const char* modality : kModalities) {
    const Json& subset = Member(subsets, modality);
    if (subset.is_null()) continue;
    const auto valid = [&](const Hearing& hearing) {
      return CoversQuestions(ObjectInReply(hearing.text), subset);
    };
    const Hearing hearing =
        AskUntilUsable(judge, ChecklistQuestion(input, subset), ExhibitsOfModality(input, modality),
                       kChecklistAttempts, valid);
    if (std::ranges::any_of(hearing.missed, IsBeyondJudge)) {
      output["beyond"][modality] = hearing.text;
    } else if (hearing.kind != Hearing::Kind::kReplied) {
      return {{"error", hearing.text}};
    } else if (valid(hearing)) {
      output["replies"][modality] = ObjectInReply(hearing.text);
    } else {
      return {
          {"error", fmt::format("none of the judge's {} replies answered exactly the {} questions",
                                kChecklistAttempts, modality)}};
    }
  }
  return output;
}

Json RealismScore(const Json& value) {
  const std::optional<double> number = AsNumber(value);
  if (!number) return nullptr;
  return static_cast<int>(std::nearbyint(std::clamp(*number, 1.0, 5.0)));
}

// `error`, or else `evaluation`.
Json RateRealism(const Hearing& hearing) {
  Json reply = ObjectInReply(hearing.text);
  if (const Json whole = ParseAsPython(Stripped(hearing.text)).value_or(Json());
      whole.is_array() && !whole.empty())
    reply = whole.front();
  const bool heard = hearing.missed.empty();
  Json subscores;
  std::vector<Json> visual;
  std::vector<Json> sound;
  std::vector<std::string> absent;
  for (const char* name : kVisualScores) {
    subscores[name] = visual.emplace_back(RealismScore(Member(reply, name)));
    if (visual.back().is_null()) absent.emplace_back(name);
  }
  if (!absent.empty())
    return {
        {"error", fmt::format("the judge's reply has no score for {}", fmt::join(absent, ", "))}};
  for (const char* name : kSoundScores)
    subscores[name] = sound.emplace_back(heard ? RealismScore(Member(reply, name)) : Json());

  const Json video = RoundedOrNull(MeanOfNumbers(visual), 4);
  const Json audio = RoundedOrNull(MeanOfNumbers(sound), 4);
  const Json raw{{"overall", RoundedOrNull(MeanOfNumbers(std::array{video, audio}), 4)},
                 {"video", video},
                 {"audio", audio}};
  Json scores;
  for (const auto& [view, mean] : raw.items())
    scores[view] = mean.is_null() ? mean : Json(Rounded((mean.get<double>() - 1) / 4 * 100, 2));
  Json evaluation{{"success", true},
                  {"subscores", subscores},
                  {"raw_scores", raw},
                  {"scores", scores},
                  {"reason", MemberText(reply, "reason")},
                  {"audio_included", heard}};
  if (!heard) evaluation["warning"] = "its sound is not rated: " + hearing.missed.front().reason;
  return {{"evaluation", evaluation}};
}

std::string Filled(std::string text, std::string_view slot, const std::string& value) {
  for (size_t at = 0; (at = text.find(slot, at)) != std::string::npos; at += value.size())
    text.replace(at, slot.size(), value);
  return text;
}

std::string CacheOfSample(const Sample& sample, std::string_view part) {
  return fmt::format("{}.{}", AsText(sample.identity.at("id")), part);
}

}  // namespace

Json ChecklistInput(const Sample& sample, const Json& questions, const JudgePrompts& prompts) {
  const std::string category = EditCategory(sample.checklist);
  std::string prompt = "ave-checklist";
  if (category == "video_only") prompt += "-video";
  if (category == "audio_only") prompt += "-audio";
  return {{"cache", CacheOfSample(sample, "checklist")},
          {"prompt", prompts.Text(prompt)},
          {"caption", sample.identity.at("source_caption")},
          {"edit_prompt", MemberText(sample.checklist, "edit_prompt")},
          {"edit_type", MemberText(sample.checklist, "edit_type")},
          {"questions", questions},
          {"source", std::filesystem::absolute(sample.source).native()},
          {"edited", std::filesystem::absolute(sample.edited).native()}};
}

Json JudgeChecklist(const Json& input, const Workbench& bench) {
  Judge judge(bench, input.at("cache"));
  Json output = AskModalities(judge, input);
  output["paid"] = judge.paid();
  judge.Close();
  return output;
}

Json RealismInput(const Sample& sample, const JudgePrompts& prompts) {
  const Json& identity = sample.identity;
  return {{"cache", CacheOfSample(sample, "realism")},
          {"prompt",
           Filled(Filled(prompts.Text("ave-realism"), "{edit_prompt}", identity.at("edit_prompt")),
                  "{caption}", identity.at("source_caption"))},
          {"edited", std::filesystem::absolute(sample.edited).native()}};
}

Json JudgeRealism(const Json& input, const Workbench& bench) {
  Question question = JsonModeQuestion("realism", input.at("prompt"), kRealismReplyTokens);
  question.typical_reply = [] {
    Json reply{{"reason", kTypicalSentence}};
    for (const char* name : kVisualScores) reply[name] = 4;
    for (const char* name : kSoundScores) reply[name] = 4;
    return Indented(reply);
  };
  const std::string edited = input.at("edited");
  Judge judge(bench, input.at("cache"));
  const Hearing hearing =
      AskUntilUsable(judge, question,
                     {{edited, Exhibit::Kind::kVideo, "The target video:"},
                      {edited, Exhibit::Kind::kSound, "The target's sound:", /*needed=*/false}},
                     1, [](const Hearing& one) { return !RateRealism(one).contains("error"); });
  Json output = hearing.kind == Hearing::Kind::kReplied ? RateRealism(hearing)
                                                        : Json{{"error", hearing.text}};
  output["paid"] = judge.paid();
  judge.Close();
  return output;
}

}  // namespace cineloom::judging::ave
