#include "llm/client.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "llm/courier.h"
#include "llm/prompt.h"
#include "llm/reply_cache.h"
#include "llm/reply_check.h"
#include "llm/tokens.h"
#include "llm/usage.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

using Ending = Reply::Ending;

// Stored replies are found by this, so the recipe must never change.
std::string QuestionKey(const Question& question, const Server& server) {
  KeyBuilder key;
  key.Add(server.model()).Add(server.options()).Add(server.thinking_tokens());
  key.Add(question.name).Add(question.instructions).Add(question.schema).Add(question.reply_tokens);
  for (const PromptPart& part : question.parts) {
    const bool keyless = part.picture_key.empty() && part.jpeg;
    key.Add(part.text).Add(keyless ? HashBytes(part.jpeg()) : part.picture_key);
    key.Add(IsPicture(part) ? server.picture_side() : 0);
    if (part.recording) key.Add(part.recording->key);
  }
  if (question.raw) key.Add(question.raw->json_mode ? "json mode" : "raw");
  if (question.repeat > 0) key.Add(question.repeat);
  return key.Finish();
}

// The attempts at one question. They come in rounds, each of which starts afresh.
class Inquiry {
 public:
  Inquiry(const Question& question, const Server& server, const ReplyCache& cache)
      : question_(question), server_(server), cache_(cache), key_(QuestionKey(question, server)) {}

  const std::string& key() const { return key_; }
  // Of all the replies that it has read.
  double dollars() const { return dollars_; }

  // Goes as far as the cached replies lead. Gives nothing if the server must be asked next.
  std::optional<Answer> Recall() {
    while (const std::optional<Reply> reply = cache_.Find(AttemptKey())) {
      if (std::optional<Answer> answer = Take(*reply)) return answer;
    }
    return server_.replay() ? last_failure_ : std::nullopt;
  }

  // Sends the next attempt. Gives nothing if another is due.
  std::optional<Answer> Send(const Courier& courier, ReplyCache& cache) {
    return Take(courier.Deliver(NextPrompt(), [&](const Reply& reply) {
      cache.Keep(AttemptKey(), reply, server_.model(), question_.name);
    }));
  }

 private:
  std::string AttemptKey() const {
    return KeyBuilder().Add(key_).Add(round_).Add(attempt_).Finish();
  }

  Prompt NextPrompt() {
    constexpr size_t kLongestComplaintBytes = 500;
    constexpr int64_t kLeastMoreTokens = 512;
    if (!first_) first_ = FirstPrompt(question_, server_, /*with_pixels=*/true);
    Prompt prompt = *first_;
    prompt.attempt = round_ * server_.attempts() + attempt_;
    if (attempt_ > 0) {
      prompt.AddText(fmt::format("\nAn earlier reply could not be used: {}. Reply again, in full.",
                                 Utf8Prefix(complaint_, kLongestComplaintBytes)));
    }
    const int64_t room = server_.context_tokens() - WithMargin(LikelyInputTokens(prompt, server_));
    int64_t wanted = prompt.output_tokens;
    for (int i = 0; i < cuts_ && wanted < room; ++i) wanted += std::max(wanted, kLeastMoreTokens);
    prompt.output_tokens = std::max(prompt.output_tokens, std::min(wanted, room));
    if (attempt_ > 0 && !rejected_.empty() &&
        WithMargin(LikelyTokens(rejected_)) + prompt.output_tokens < room) {
      prompt.AddText("The earlier reply was:\n" + rejected_);
    }
    return prompt;
  }

  std::optional<Answer> Take(const Reply& reply) {
    const std::string& model = server_.model();
    dollars_ += UsageOfCall(server_, reply.input_tokens, reply.output_tokens).usd();
    fresh_ = fresh_ || !reply.from_earlier_run;
    if (reply.ending == Ending::kBlocked) {
      return Answer{Answer::Kind::kBlocked, fmt::format("blocked by {} ({})", model, reply.text)};
    }
    if (reply.ending == Ending::kTooLong) {
      return EndRound(Answer::Kind::kTooLong,
                      fmt::format("too long for {} ({})", model, reply.text));
    }
    Verdict verdict = JudgeReply(reply, question_);
    if (verdict.complaint.empty()) return Answer{Answer::Kind::kGiven, std::move(verdict.json)};
    complaint_ = std::move(verdict.complaint);
    rejected_ = reply.ending == Ending::kCutOff ? "" : Trim(reply.text);
    if (reply.ending == Ending::kCutOff) ++cuts_;
    if (++attempt_ < server_.attempts()) return std::nullopt;
    return EndRound(Answer::Kind::kUnusable, fmt::format("{} gave no usable reply in {}: {}", model,
                                                         Counted(attempt_, "attempt"), complaint_));
  }

  // A run sends at most one round.
  std::optional<Answer> EndRound(Answer::Kind kind, std::string cause) {
    last_failure_ = {kind, std::move(cause)};
    if (fresh_ || !question_.last_resort) return last_failure_;
    ++round_;
    attempt_ = cuts_ = 0;
    return std::nullopt;
  }

  const Question& question_;
  const Server& server_;
  const ReplyCache& cache_;
  std::string key_;
  std::optional<Prompt> first_;
  int round_ = 0;
  int attempt_ = 0;
  int cuts_ = 0;
  double dollars_ = 0;
  // This run has asked the server.
  bool fresh_ = false;
  std::string complaint_;
  std::string rejected_;
  std::optional<Answer> last_failure_;
};

// One attempt at a raw question. A setback is kept apart from the reply that may yet come.
class RawInquiry {
 public:
  RawInquiry(const Question& question, int attempt, const Server& server, const ReplyCache& cache)
      : question_(question),
        server_(server),
        cache_(cache),
        key_(QuestionKey(question, server)),
        attempt_(attempt) {}

  const std::string& key() const { return key_; }
  double dollars() const { return dollars_; }

  std::optional<Answer> Recall() {
    if (const std::optional<Reply> reply = cache_.Find(KeyOf(attempt_, false))) return Take(*reply);
    const std::optional<Reply> setback = cache_.Find(KeyOf(attempt_, true));
    if (setback && (server_.replay() || AnsweredLater())) return Take(*setback);
    return std::nullopt;
  }

  std::optional<Answer> Send(const Courier& courier, ReplyCache& cache) {
    Prompt prompt;
    try {
      prompt = FirstPrompt(question_, server_, /*with_pixels=*/true);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kBadInput) throw;
      return Answer{Answer::Kind::kFailed, error.what()};
    }
    return Take(courier.Deliver(std::move(prompt), [&](const Reply& reply) {
      const std::string key = KeyOf(attempt_, reply.IsSetback());
      if (!cache.Find(key)) cache.Keep(key, reply, server_.model(), question_.name);
    }));
  }

 private:
  std::string KeyOf(int attempt, bool setback) const {
    return KeyBuilder().Add(key_).Add(attempt).Add(setback ? "setback" : "reply").Finish();
  }

  // Then asking again would pay for a second reply to the same question.
  bool AnsweredLater() const {
    for (int attempt = attempt_; cache_.Find(KeyOf(attempt, true)); ++attempt) {
      if (cache_.Find(KeyOf(attempt + 1, false))) return true;
    }
    return false;
  }

  Answer Take(const Reply& reply) {
    dollars_ += UsageOfCall(server_, reply.input_tokens, reply.output_tokens).usd();
    const std::string& model = server_.model();
    switch (reply.ending) {
      case Ending::kBlocked:
        return {Answer::Kind::kBlocked, fmt::format("blocked by {} ({})", model, reply.text)};
      case Ending::kTooLong:
        return {Answer::Kind::kTooLong, fmt::format("too long for {} ({})", model, reply.text)};
      case Ending::kFailed:
        return {Answer::Kind::kFailed, reply.text};
      case Ending::kUnheard:
        return {Answer::Kind::kUnheard, reply.text};
      case Ending::kUnseen:
        return {Answer::Kind::kUnseen, reply.text};
      default:
        return {Answer::Kind::kGiven, reply.text};
    }
  }

  const Question& question_;
  const Server& server_;
  const ReplyCache& cache_;
  std::string key_;
  int attempt_;
  double dollars_ = 0;
};

class Client : public LanguageModel {
 public:
  Client(Courier courier, ReplyCache& cache) : courier_(std::move(courier)), cache_(cache) {}

  const Server& server() const override { return courier_.server(); }

  Answer Ask(const Question& question) override {
    if (!question.raw) return Account(Inquiry(question, server(), cache_), question);
    return Account(RawInquiry(question, question.raw->attempt, server(), cache_), question);
  }

  double Dollars() const override { return dollars_; }

 private:
  Answer Account(auto inquiry, const Question& question) {
    try {
      Answer answer = Pursue(inquiry, question);
      dollars_ += inquiry.dollars();
      return answer;
    } catch (const Error&) {
      dollars_ += inquiry.dollars();
      throw;
    }
  }

  Answer Pursue(auto& inquiry, const Question& question) {
    const std::unique_lock<std::mutex> claim = cache_.Claim(inquiry.key());
    while (true) {
      if (std::optional<Answer> answer = inquiry.Recall()) return *answer;
      if (server().replay()) {
        throw Error(ErrorKind::kBadInput,
                    fmt::format("{} lacks the reply to a question ({}); --replay needs the model, "
                                "settings, prompts and names of the run that it repeats",
                                Printable(cache_.path()), question.name));
      }
      if (std::optional<Answer> answer = inquiry.Send(courier_, cache_)) return *answer;
    }
  }

  Courier courier_;
  ReplyCache& cache_;
  std::atomic<double> dollars_ = 0;
};

class Estimator : public LanguageModel {
 public:
  Estimator(Server server, ReplyCache& cache, Usage& total)
      : server_(std::move(server)), cache_(cache), total_(total) {}

  const Server& server() const override { return server_; }

  Answer Ask(const Question& question) override {
    std::optional<Answer> answer =
        question.raw ? RawInquiry(question, question.raw->attempt, server_, cache_).Recall()
                     : Inquiry(question, server_, cache_).Recall();
    if (answer) return *answer;
    std::string reply = question.typical_reply ? question.typical_reply() : "";
    const Usage usage = UsageOfCall(server_, LikelyPromptTokens(question, server_),
                                    LikelyTokens(reply) + TypicalThinking());
    // Estimators may share a total.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    AddUsage(usage, total_);
    return {Answer::Kind::kGiven, std::move(reply)};
  }

 private:
  // A guess: a model fills a small allowance, and seldom a large one.
  int64_t TypicalThinking() const {
    constexpr int kFilled = 128;
    const int room = server_.thinking_tokens();
    return std::min(room, kFilled + (room - kFilled) / 4);
  }

  Server server_;
  ReplyCache& cache_;
  Usage& total_;
};

}  // namespace

std::unique_ptr<LanguageModel> MakeClient(const Server& server, ReplyCache& cache, Purse purse,
                                          std::string item, std::string agent) {
  return std::make_unique<Client>(
      Courier(server, std::move(purse), std::move(item), std::move(agent)), cache);
}

std::unique_ptr<LanguageModel> MakeEstimator(const Server& server, ReplyCache& cache,
                                             Usage& total) {
  return std::make_unique<Estimator>(server, cache, total);
}

}  // namespace cineloom
