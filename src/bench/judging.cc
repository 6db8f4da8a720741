#include "bench/judging.h"

#include <utility>

#include "llm/reply_cache.h"
#include "schema/llm.pb.h"

namespace cineloom::judging {
namespace {

Hearing::Kind KindOfHearing(const JudgeAnswer& heard) {
  if (!heard.asked) return Hearing::Kind::kImpossible;
  switch (heard.answer.kind) {
    case Answer::Kind::kGiven:
      return Hearing::Kind::kReplied;
    case Answer::Kind::kBlocked:
      return Hearing::Kind::kSilent;
    case Answer::Kind::kFailed:
      return Hearing::Kind::kFailed;
    default:
      return Hearing::Kind::kImpossible;
  }
}

}  // namespace

Judge::Judge(const Workbench& bench, const std::string& cache_name, const char* agent)
    : bench_(bench), cache_(std::make_unique<ReplyCache>(bench.replies / (cache_name + ".jsonl"))) {
  const Server& server = bench.reasoner.servers().at(agent);
  const auto counting_purse = [this](const Petition& petition) {
    if (petition.has_reserve()) ++requests_;
    return bench_.purse(petition);
  };
  model_ = bench.estimate != nullptr
               ? MakeEstimator(server, *cache_, *bench.estimate)
               : MakeClient(server, *cache_, counting_purse, bench.item, agent);
}

Judge::~Judge() = default;

Hearing Judge::Ask(const Question& question, const std::vector<Exhibit>& exhibits) {
  const auto requests = [&] {
    return bench_.estimate != nullptr ? bench_.estimate->calls() : requests_.load();
  };
  const int64_t before = requests();
  JudgeAnswer heard = AskJudge(*model_, question, exhibits);
  const Hearing::Kind kind = KindOfHearing(heard);
  const bool paid = requests() > before;
  const bool kept = !paid && (kind == Hearing::Kind::kReplied || kind == Hearing::Kind::kSilent);
  return {kind, std::move(heard.answer.text), paid, !kept || model_->server().replay(),
          std::move(heard.missed)};
}

void Judge::Close() {
  const std::filesystem::path path = cache_->path();
  model_.reset();
  cache_.reset();
  if (bench_.estimate == nullptr) MergeReplies(path);
}

}  // namespace cineloom::judging
