#include "bench/ave_checklist.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "bench/statistics.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom::judging::ave {
namespace {

constexpr const char* kResponse = "Edit Response";
constexpr const char* kFollowing = "Instruction Following";
constexpr const char* kFidelity = "Fidelity";
constexpr const char* kPrimaryScore = "checklist_summary.editing_intent";

// Gives each spelling's meaning.
using Spellings = std::map<std::string, std::string>;

std::string MeaningOf(const std::string& spelling, const Spellings& spellings) {
  const auto found = spellings.find(spelling);
  return found == spellings.end() ? "" : found->second;
}

// In lower case, with underscores for `gaps`.
std::string Keyword(const Json& object, std::string_view field, std::string_view gaps) {
  std::string word = AsciiLower(MemberText(object, field));
  for (const char gap : gaps) std::ranges::replace(word, gap, '_');
  return word;
}

std::string SubdimensionOf(const Json& question) {
  static const Spellings spellings{{"edit_response", "edit_response"},
                                   {"response", "edit_response"},
                                   {"instruction_correctness", "instruction_correctness"},
                                   {"instruction_following", "instruction_correctness"},
                                   {"non_edit_preservation", "non_edit_preservation"},
                                   {"fidelity", "non_edit_preservation"},
                                   {"fidelity_preserving", "non_edit_preservation"},
                                   {"hallucination_control", "hallucination_control"},
                                   {"hallucination", "hallucination_control"}};
  return MeaningOf(Keyword(question, "subdimension", "- "), spellings);
}

std::string DimensionOver(const std::string& subdimension) {
  if (subdimension == "edit_response") return kResponse;
  return subdimension == "instruction_correctness" ? kFollowing : kFidelity;
}

std::string WrittenDimension(const Json& question) {
  static const Spellings spellings{{"edit response", kResponse},
                                   {"response", kResponse},
                                   {"instruction following", kFollowing},
                                   {"instruction correctness", kFollowing},
                                   {"fidelity", kFidelity},
                                   {"fidelity preserving", kFidelity},
                                   {"fidelity preservation", kFidelity},
                                   {"fidelity and preservation", kFidelity},
                                   {"fidelity & preservation", kFidelity}};
  return MeaningOf(Keyword(question, "dimension", ""), spellings);
}

std::string ModalityOf(const Json& question) {
  static const Spellings spellings{{"audio", "audio"},          {"video", "video"},
                                   {"visual", "video"},         {"vision", "video"},
                                   {"general", "general"},      {"av", "general"},
                                   {"audio_visual", "general"}, {"audiovisual", "general"}};
  return MeaningOf(Keyword(question, "modality_tag", "-"), spellings);
}

std::string CategoryIn(const Json& checklist, std::string_view field) {
  static const Spellings spellings{{"video_only", "video_only"}, {"video_only_edit", "video_only"},
                                   {"audio_only", "audio_only"}, {"audio_only_edit", "audio_only"},
                                   {"speech", "speech"},         {"speech_edit", "speech"}};
  const std::string category = MeaningOf(Keyword(checklist, field, "- "), spellings);
  return category.empty() ? "joint" : category;
}

Json NormalQuestion(const Json& question, size_t number) {
  const std::string id = IsTruthy(Member(question, "question_id"))
                             ? MemberText(question, "question_id")
                             : fmt::format("Q{:02}", number);
  const auto require = [&](bool holds, std::string_view field, std::string_view fault) {
    if (holds) return;
    throw Error(ErrorKind::kBadInput,
                fmt::format("the {} of {} in the checklist, {}, {}", field, id,
                            QuoteValue(MemberText(question, field)), fault));
  };
  const std::string text = MemberText(question, "question");
  const std::string subdimension = SubdimensionOf(question);
  const std::string dimension = DimensionOver(subdimension);
  require(!text.empty(), "question", "is empty");
  require(!subdimension.empty(), "subdimension", "is unknown");
  require(MemberText(question, "dimension").empty() || WrittenDimension(question) == dimension,
          "dimension", "disagrees with its subdimension, which is of " + dimension);
  require(!ModalityOf(question).empty(), "modality_tag", "is not audio, video or general");
  return {{"question_id", id},
          {"dimension", dimension},
          {"subdimension", subdimension},
          {"modality_tag", ModalityOf(question)},
          {"question", text}};
}

// An empty `dimension` or `modality` stands for all.
Json YesShare(const Json& evaluations, std::string_view dimension, std::string_view modality) {
  int total = 0;
  int yes = 0;
  bool whole = true;
  for (const Json& one : evaluations) {
    if (!dimension.empty() && MemberText(one, "dimension") != dimension) continue;
    if (!modality.empty() && MemberText(one, "modality_tag") != modality) continue;
    ++total;
    if (one.at("answer") == "Yes") ++yes;
    whole = whole && !one.at("answer").is_null();
  }
  return {{"total", total},
          {"yes", yes},
          {"score", total > 0 && whole ? Json(Rounded(100.0 * yes / total, 2)) : Json()}};
}

Json EditingIntent(const Json& evaluations, std::string_view modality) {
  const Json following = YesShare(evaluations, kFollowing, modality).at("score");
  const Json fidelity = YesShare(evaluations, kFidelity, modality).at("score");
  if (following.is_null() || fidelity.is_null()) return nullptr;
  return Rounded(following.get<double>() * fidelity.get<double>() / 100, 2);
}

Json Answered(Json question, const Json& replies) {
  question.update({{"observation", ""}, {"answer", nullptr}, {"justification", ""}});
  for (const Json& item :
       Member(Member(replies, AsText(question["modality_tag"])), "evaluations")) {
    if (question["question_id"] != MemberText(item, "question_id")) continue;
    question["observation"] = MemberText(item, "observation");
    question["answer"] = AsciiLower(MemberText(item, "answer")) == "yes" ? "Yes" : "No";
    question["justification"] = MemberText(item, "justification");
  }
  return question;
}

std::string JoinedAnalyses(const Json& replies) {
  std::vector<std::string> lines;
  for (const auto& [modality, reply] : replies.items()) {
    const Json& analysis =
        FirstTruthy(reply, {"discrepancy_analysis", "visual_discrepancy_analysis"});
    if (const std::string text(Stripped(AsText(analysis))); !analysis.is_null() && !text.empty())
      lines.push_back(fmt::format("[{}] {}", modality, text));
  }
  return fmt::to_string(fmt::join(lines, "\n"));
}

}  // namespace

Json NormalQuestions(const Json& written) {
  Json questions = Json::array();
  std::set<std::string> ids;
  for (const Json& question : written) {
    questions.push_back(NormalQuestion(question, questions.size() + 1));
    if (const std::string id = questions.back().at("question_id"); !ids.insert(id).second)
      throw Error(ErrorKind::kBadInput, "the checklist has the id " + QuoteValue(id) + " twice");
  }
  return questions;
}

std::string EditCategory(const Json& checklist) {
  if (IsTruthy(Member(checklist, "edit_category"))) return CategoryIn(checklist, "edit_category");
  std::string category = CategoryIn(checklist, "edit_type");
  if (category != "joint" || Keyword(checklist, "edit_type", "").find("joint") != std::string::npos)
    return category;
  const std::string prompt = Keyword(checklist, "edit_prompt", "");
  for (const char* word : {"speech", "speaker", "spoken", "voice", "say ", "says "}) {
    if (prompt.find(word) != std::string::npos) return "speech";
  }
  return category;
}

Json EvaluateChecklist(const Json& questions, const Json& replies, const std::string& edit_type) {
  Json evaluations = Json::array();
  for (const Json& question : questions) evaluations.push_back(Answered(question, replies));
  Json calls = Json::array();
  Json cells;
  Json intents;
  Json response = YesShare(evaluations, kResponse, "");
  for (const char* modality : kModalities) {
    if (replies.contains(modality)) calls.push_back(modality);
    for (const char* dimension : {kResponse, kFollowing, kFidelity})
      cells[dimension][modality] = YesShare(evaluations, dimension, modality);
    response[modality] = cells[kResponse][modality];
    intents[modality] = EditingIntent(evaluations, modality);
  }
  const auto count = [&](const char* answer) {
    return std::ranges::count_if(evaluations,
                                 [&](const Json& one) { return one.at("answer") == answer; });
  };
  const Json intent = EditingIntent(evaluations, "");
  return {{"discrepancy_analysis", JoinedAnalyses(replies)},
          {"evaluations", evaluations},
          {"questions", questions},
          {"edit_type", edit_type},
          {"media_transport", {{"mode", "tri_split_av"}, {"calls", calls}}},
          {"summary",
           {{"total_questions", evaluations.size()},
            {"yes_count", count("Yes")},
            {"no_count", count("No")},
            {"score", intent}}},
          {"dimension_modality", cells},
          {"checklist_summary",
           {{"edit_response", response},
            {"dimension_scores",
             {{kFollowing, YesShare(evaluations, kFollowing, "")},
              {kFidelity, YesShare(evaluations, kFidelity, "")}}},
            {"editing_intent_by_modality", intents},
            {"editing_intent", intent},
            {"primary_score_name", kPrimaryScore},
            {"primary_score", intent}}},
          {"primary_score_name", kPrimaryScore},
          {"primary_score", intent}};
}

Json ChecklistMetrics(const Json& evaluation) {
  const Json& evaluations = Member(evaluation, "evaluations");
  Json metrics;
  for (const auto& [view, modality] :
       {std::pair("overall", ""), {"video", "video"}, {"audio", "audio"}}) {
    metrics["editing_intent"][view] = EditingIntent(evaluations, modality);
    for (const auto& [metric, dimension] : {std::pair("instruction_following", kFollowing),
                                            {"fidelity_preserving", kFidelity},
                                            {"edit_response", kResponse}})
      metrics[metric][view] = YesShare(evaluations, dimension, modality).at("score");
  }
  return metrics;
}

}  // namespace cineloom::judging::ave
