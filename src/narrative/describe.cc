#include "narrative/describe.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "llm/tokens.h"
#include "memory/extractive.h"
#include "narrative/gaps.h"
#include "narrative/reply_forms.h"
#include "schema/notices.h"
#include "schema/stages.h"

namespace cineloom {
namespace {

constexpr int kShotsToAUnit = 15 * kShotsToAQuestion;

constexpr Detail kFullDetail{10, 3, 200};
// For a shot alone, in turn, until it fits the context.
constexpr std::array kDetails{kFullDetail,      Detail{10, 1, 24}, Detail{10, 1, 4},
                              Detail{10, 1, 1}, Detail{3, 1, 2},   Detail{0, 1, 1}};

class Describer {
 public:
  Describer(const Memory& memory, Batch range, const Teller& teller, const PictureSource& pictures)
      : memory_(memory), range_(range), teller_(teller), questions_(memory, teller, pictures) {
    for (int i = 0; i < range.count; ++i) result_.add_shots();
  }

  Memory Run() {
    const std::string cause = AskInBatches(
        teller_, AuthorsOf(memory_.shots()), range_,
        {"shot", IsShotsOnly() ? 1 : kShotsToAQuestion, std::bind_front(&Describer::AskBatch, this),
         std::bind_front(&Describer::AskAlone, this),
         std::bind_front(&ShotQuestions::IsBlank, &questions_)});
    if (!cause.empty()) AddWarning(result_, kDescribeStage, cause);
    return std::move(result_);
  }

 private:
  // That variant of the method has no events, and sees each shot without its neighbours.
  bool IsShotsOnly() const { return memory_.events().empty(); }

  Answer Ask(Batch batch, Detail detail) {
    if (IsShotsOnly()) detail.earlier_shots = 0;
    Question question = questions_.About(batch, detail);
    question.last_resort = batch.count == 1;
    if (!Fits(question, teller_.model.server()))
      return {Answer::Kind::kTooLong, std::string(kContextTooSmall)};
    Answer answer = teller_.model.Ask(question);
    if (answer.kind != Answer::Kind::kGiven) return answer;
    const ReplyJson reply = ReplyJson::parse(answer.text);
    for (int row = batch.first; row < batch.end(); ++row) {
      if (questions_.IsBlank(row)) continue;
      Shot& shot = *result_.mutable_shots(row - range_.first);
      shot.set_summary(TextIn(reply.at(ShotQuestions::Key(row)), memory_));
      shot.set_author(Narration::MODEL);
    }
    return answer;
  }

  bool AskBatch(Batch batch) { return Ask(batch, kFullDetail).kind == Answer::Kind::kGiven; }

  Answer AskAlone(int row) {
    Answer answer;
    for (Detail detail : kDetails) {
      answer = Ask({row, 1}, detail);
      if (answer.kind == Answer::Kind::kBlocked && row > 0 && detail.earlier_shots > 0) {
        detail.earlier_shots = 0;  // The offence may be an earlier shot's.
        answer = Ask({row, 1}, detail);
      }
      if (answer.kind != Answer::Kind::kTooLong) break;
    }
    result_.mutable_shots(row - range_.first)->set_author(AuthorFor(answer));
    return answer;
  }

  const Memory& memory_;
  Batch range_;
  const Teller& teller_;
  ShotQuestions questions_;
  // Each thread writes only its own batch's rows.
  Memory result_;
};

}  // namespace

std::vector<Batch> ShotsToDescribe(const Memory& memory, bool with_pictures) {
  const std::vector<Evidence> evidence = GatherEvidence(memory);
  const auto wanted = [&](int row) {
    return IsPending(memory.shots(row).author()) && !IsBlankShot(evidence[row], with_pictures);
  };
  std::vector<Batch> ranges;
  for (int first = 0; first < memory.shots_size(); first += kShotsToAUnit) {
    const Batch range{first, std::min(kShotsToAUnit, memory.shots_size() - first)};
    if (std::ranges::any_of(RowsFrom(first, range.count), wanted)) ranges.push_back(range);
  }
  return ranges;
}

Memory DescribeShots(Memory memory, Batch range, const Teller& teller,
                     const PictureSource& pictures) {
  Describer describer(memory, range, teller, pictures);
  // Many units wait at once, and the observations are most of a memory.
  Observed().Swap(memory.mutable_observed());
  return describer.Run();
}

void AddDescriptions(const std::vector<Batch>& ranges, const std::vector<Memory>& results,
                     Memory& memory) {
  std::vector<bool> changed(memory.shots_size());
  std::string cause;
  for (size_t i = 0; i < ranges.size(); ++i) {
    const Memory& result = results.at(i);
    if (cause.empty() && !result.notices().empty()) cause = result.notices(0).text();
    for (int row = ranges[i].first; row < ranges[i].end(); ++row) {
      const Shot& told = result.shots().at(row - ranges[i].first);
      if (told.author() == Narration::NOBODY) continue;
      changed[row] = told.author() != memory.shots(row).author();
      memory.mutable_shots(row)->set_summary(told.summary());
      memory.mutable_shots(row)->set_author(told.author());
    }
  }
  for (Event& event : *memory.mutable_events()) {
    const auto shots = changed.begin() + event.first_shot();
    if (std::count(shots, shots + event.shot_count(), true) == 0) continue;
    event.clear_author();
    memory.clear_acts();
    memory.clear_statements();
  }
  NarrateExtractively(memory);
  NoteGapsInShots(cause, memory);
}

}  // namespace cineloom
