#include "llm/client.h"

#include <gmock/gmock.h>

#include <csignal>
#include <thread>

#include "base/files.h"
#include "base/signals.h"
#include "llm/config.h"
#include "llm/json.h"
#include "llm/mock_server.h"
#include "llm/reply_cache.h"
#include "llm/tokens.h"
#include "llm/treasury.h"
#include "net/retries.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

using Kind = Answer::Kind;
using Response = MockServer::Response;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kKey = "sk-hush-0123456789";
constexpr const char* kGood = R"({"shots":[2]})";

Response Says(const std::string& content, const std::string& finish = "stop") {
  return {200, R"({"choices":[{"message":{"content":)" + PrintJson(content) +
                   R"(},"finish_reason":")" + finish +
                   R"("}],"usage":{"prompt_tokens":100,"completion_tokens":10}})"};
}

Response GeminiSays(const std::string& parts, const std::string& finish = "STOP") {
  return {200, R"({"candidates":[{"content":{"parts":[)" + parts + R"(]},"finishReason":")" +
                   finish +
                   R"("}],"usageMetadata":{"promptTokenCount":100,"candidatesTokenCount":10,)"
                   R"("thoughtsTokenCount":30}})"};
}

Response GeminiGood() { return GeminiSays(R"({"text":"{\"shots\":"},{"text":"[2]}"})"); }

Response Refuses(int status, const std::string& message, const std::string& more = "") {
  return {status, R"({"error":{"message":)" + PrintJson(message) + more + "}}"};
}

class ClientTest : public testing::Test {
 protected:
  ClientTest() {
    Use("openai");
    question_.name = "pick";
    question_.instructions = "Pick shots.";
    question_.parts = {{"Shot 2", "", {}}, {"", "still-2", [] { return "jpeg"; }}};
    question_.schema = R"({"type":"object","required":["shots"],"properties":{)"
                       R"("shots":{"type":"array"},"maxLength":{"type":"string","maxLength":9}}})";
    question_.reply_tokens = 50;
    question_.check = [](const Json& reply) {
      return CountAt(reply, "shots/1") > 9 ? "the film has no such shot" : "";
    };
    question_.typical_reply = [] { return kGood; };
  }

  void Use(const std::string& name) {
    server_ =
        ChooseReasoner({{}, name, mock_.url(), "", false, false, ""}).servers().at("describe");
    // What is learnt of a server lasts for the process, and ports are used again.
    server_.set_model(testing::UnitTest::GetInstance()->current_test_info()->name());
  }

  // Time leaps while a petition waits.
  Ruling Rule(const Petition& petition) {
    const std::scoped_lock lock(mutex_);
    if (on_petition_) on_petition_(petition);
    treasury_->Submit(0, petition);
    for (;; now_ += 0.5) {
      if (auto rulings = treasury_->Decide(); !rulings.empty()) return rulings[0].second;
    }
  }

  std::unique_ptr<LanguageModel> Client(ReplyCache& cache) {
    return MakeClient(
        server_, cache, [this](const Petition& petition) { return Rule(petition); }, "film", "a");
  }

  // As a later run would.
  Answer Ask() {
    ReplyCache cache(replies_);
    return Client(cache)->Ask(question_);
  }

  Answer AskAnew(std::vector<Response> responses) {
    mock_.Script(std::move(responses));
    question_.instructions += ".";
    return Ask();
  }

  void Restart(std::optional<double> budget = {}) {
    treasury_ = std::make_unique<Treasury>(journal_, budget, [this] { return now_; });
  }

  void SetUp() override { Restart(); }
  std::string Failure() {
    return ErrorFrom([this] { Ask(); });
  }
  size_t Sent() const { return mock_.requests().size(); }
  Json Body(size_t request) const { return ParseJson(mock_.requests().at(request).body); }
  Usage Spent() const { return treasury_->Spent()["film"]; }
  std::string Halt() const { return treasury_->halt().value_or(Treasury::Halt()).state; }

  ScopedVariable openai_key_{"OPENAI_API_KEY", kKey};
  ScopedVariable gemini_key_{"GEMINI_API_KEY", kKey};
  ScratchFolder folder_;
  std::filesystem::path replies_ = folder_.path() / "film.jsonl";
  std::filesystem::path journal_ = folder_.path() / "spending.jsonl";
  MockServer mock_;
  Server server_;
  Question question_;
  std::mutex mutex_;
  double now_ = 0;
  std::unique_ptr<Treasury> treasury_;
  std::function<void(const Petition&)> on_petition_;
};

TEST_F(ClientTest, SpeaksOpenAi) {
  server_.set_options(R"({"top_k":5,"seed":null})");
  mock_.Script({Says("<think>{\"shots\":[1]}?</think>Here:\n```json\n{\"shots\":[2]}\n```")});
  EXPECT_EQ(Ask().text, kGood);
  ASSERT_EQ(Sent(), 1);
  EXPECT_EQ(mock_.requests()[0].line, "POST /v1/chat/completions");
  EXPECT_TRUE(mock_.requests()[0].Has(std::string("Authorization: Bearer ") + kKey));
  const Json body = Body(0);
  EXPECT_THAT(TextAt(body, "messages/0/content"), HasSubstr(question_.schema));
  EXPECT_EQ(TextAt(body, "messages/1/content/1/image_url/url"), "data:image/jpeg;base64,anBlZw==");
  EXPECT_EQ(PrintJson(At(body, "response_format/json_schema/schema")), question_.schema);
  EXPECT_EQ(PrintJson(At(body, "temperature")), "0.0");
  EXPECT_EQ(CountAt(body, "top_k"), 5);
  EXPECT_FALSE(body.contains("seed"));
  EXPECT_DOUBLE_EQ(Spent().usd(), (100 * 0.4 + 10 * 1.6) / 1e6);
}

TEST_F(ClientTest, SpeaksGemini) {
  Use("gemini");
  mock_.Script(
      {GeminiSays(R"({"text":"{\"shots\":[2]}"},{"thought":true,"text":"{\"shots\":[]}"})")});
  EXPECT_EQ(Ask().text, kGood);
  EXPECT_EQ(mock_.requests()[0].line, "POST /v1beta/models/SpeaksGemini:generateContent");
  EXPECT_TRUE(mock_.requests()[0].Has(std::string("x-goog-api-key: ") + kKey));
  const Json body = Body(0);
  EXPECT_EQ(TextAt(body, "contents/0/parts/1/inlineData/data"), "anBlZw==");
  EXPECT_EQ(CountAt(body, "generationConfig/maxOutputTokens"), 50 + 128);
  EXPECT_EQ(CountAt(body, "generationConfig/thinkingConfig/thinkingBudget"), 128);
  EXPECT_EQ(PrintJson(At(body, "generationConfig/responseJsonSchema/properties/maxLength")),
            R"({"type":"string"})");
  EXPECT_DOUBLE_EQ(Spent().usd(), (100 * 1.25 + 40 * 10) / 1e6);
}

TEST_F(ClientTest, AsksAgainWithTheComplaint) {
  const std::vector<std::pair<Response, std::string>> cases = {
      {Says("Sorry."), "not a JSON object"},
      {Says(""), "is empty"},
      {{200, R"({"choices":[]})"}, "is empty"},
      {Says(R"({"shots":[1,)", "length"), "cut off"},
      {Says(R"({"shot_list":[2]})"), "lacks the key"},
      {Says(R"({"shots":[2,99],"end":50})"), "no such shot"},
  };
  for (const auto& [bad, complaint] : cases) {
    EXPECT_EQ(AskAnew({bad, Says(kGood)}).text, kGood);
    EXPECT_THAT(mock_.requests().back().body, HasSubstr(complaint));
    const size_t before = Sent();
    const Answer answer = AskAnew({bad});
    EXPECT_EQ(answer.kind, Kind::kUnusable);
    EXPECT_THAT(answer.text, HasSubstr(complaint));
    EXPECT_EQ(Sent() - before, 3);
  }
  EXPECT_EQ(Spent().calls(), Sent());
}

TEST_F(ClientTest, GivesACutReplyMoreRoomWithinTheContext) {
  Use("gemini");
  server_.set_context_tokens(1500);
  EXPECT_EQ(AskAnew({GeminiSays("", "MAX_TOKENS"), GeminiSays(R"({"text":"{"})", "MAX_TOKENS"),
                     GeminiGood()})
                .text,
            kGood);
  const auto room = [&](int i) { return CountAt(Body(i), "generationConfig/maxOutputTokens"); };
  EXPECT_GT(room(1), 2 * room(0));
  EXPECT_GT(room(2), room(1));
  EXPECT_LT(room(2) + LikelyPromptTokens(question_, server_), 1500);
}

TEST_F(ClientTest, TellsBlockedFromTooLongAndAsksNeitherTwice) {
  struct Case {
    std::string entry;
    Response response;
    Kind kind;
  };
  const std::vector<Case> cases = {
      {"openai",
       {200, R"({"choices":[{"message":{"content":null},"finish_reason":"content_filter"}]})"},
       Kind::kBlocked},
      {"openai", {200, R"({"choices":[{"message":{"refusal":"No."}}]})"}, Kind::kBlocked},
      {"openai", Refuses(400, "Filtered", R"(,"code":"content_filter")"), Kind::kBlocked},
      {"gemini", {200, R"({"promptFeedback":{"blockReason":"OTHER"}})"}, Kind::kBlocked},
      {"gemini", GeminiSays(R"({"text":"{\"shots\":[2]}"})", "RECITATION"), Kind::kBlocked},
      {"openai", Refuses(400, "Over", R"(,"type":"exceed_context_size_error")"), Kind::kTooLong},
      {"openai", Refuses(400, "This model's maximum context length is 4096"), Kind::kTooLong},
      {"openai", Refuses(400, "At most 1 image(s) may be provided"), Kind::kTooLong},
      {"openai", {413, "<html>"}, Kind::kTooLong},
      {"gemini", Refuses(400, "The count exceeds the maximum number of tokens"), Kind::kTooLong},
  };
  for (const Case& test : cases) {
    Use(test.entry);
    const size_t before = Sent();
    EXPECT_EQ(AskAnew({test.response}).kind, test.kind) << test.response.body;
    EXPECT_EQ(Ask().kind, test.kind);
    EXPECT_EQ(Sent() - before, 1);
  }
}

TEST_F(ClientTest, NoticesThatOllamaCutThePrompt) {
  for (int i = 0; i < 5000; ++i) question_.parts[0].text += " word";
  const auto counted = [](const std::string& tokens) {
    return Response{200, R"({"system_fingerprint":"fp_ollama","usage":{"prompt_tokens":)" + tokens +
                             R"(},"choices":[{"message":{"content":"{\"shots\":[2]}"}}]})"};
  };
  EXPECT_EQ(AskAnew({counted("4096")}).kind, Kind::kTooLong);
  EXPECT_EQ(AskAnew({counted("2051")}).kind, Kind::kTooLong);
  EXPECT_EQ(AskAnew({counted("4700")}).kind, Kind::kGiven);
}

TEST_F(ClientTest, WaitsAsLongAsABusyServerAsks) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(AskAnew({{429, "", "Retry-After: 7\r\n"}, Says(kGood)}).text, kGood);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("(HTTP 429); waiting 7 s"));
  EXPECT_EQ(now_, 7);
  Use("gemini");
  const Response busy = Refuses(429, "Slow down", R"(,"details":[
    {"violations":[{"quotaId":"GenerateRequestsPerMinute"}]},{"retryDelay":"26s"}])");
  EXPECT_EQ(AskAnew({busy, GeminiGood()}).text, kGood);
  EXPECT_EQ(now_, 7 + 26);
  EXPECT_EQ(Spent().calls(), 2);
}

TEST_F(ClientTest, HaltsWhenTheQuotaIsGone) {
  for (const Response& response :
       {Refuses(429, "No", R"(,"details":[{"violations":[{"quotaId":"RequestsPerDay"}]}])"),
        Refuses(429, "Quota exceeded, limit: 0"), Refuses(402, "Pay"),
        Refuses(429, "No", R"(,"code":"insufficient_quota")"),
        Response{429, "", "Retry-After: 80000\r\n"}}) {
    Restart();
    const size_t before = Sent();
    mock_.Script({response});
    EXPECT_THAT(Failure(), HasSubstr("no quota left"));
    EXPECT_EQ(Halt(), "quota");
    EXPECT_EQ(Sent() - before, 1);
  }
  Restart();
  mock_.Script({{429}});
  EXPECT_THAT(Failure(), HasSubstr("stopped"));
  EXPECT_EQ(Halt(), "quota");
  EXPECT_EQ(Spent().usd(), 0);
}

TEST_F(ClientTest, PaysForFaultsOnlyIfTheServerMayHaveWorked) {
  EXPECT_EQ(AskAnew({{502, "<html>schema.org"}, Says(kGood)}).text, kGood);
  EXPECT_EQ(mock_.requests()[0].body, mock_.requests()[1].body);
  EXPECT_EQ(Spent().input_tokens(), 100);
  mock_.Script({{504}, {0}, {200, "<html>"}});
  question_.name = "other";
  EXPECT_THAT(Failure(), HasSubstr("no chat reply"));
  EXPECT_EQ(Spent().calls(), 4);
  EXPECT_EQ(Spent().output_tokens(), 10 + 3 * 50);
}

TEST_F(ClientTest, GivesUpWaitingForASilentServer) {
  server_.set_timeout_seconds(0.1);
  std::atomic<bool> settled = false;
  mock_.Handle([&](const auto& /*request*/) {
    while (!settled) Pause(0.02);
    return Response{0};
  });
  on_petition_ = [&](const Petition& petition) {
    if (petition.settle().permit() == 0) return;
    EXPECT_THAT(petition.settle().cause(), HasSubstr("does not answer"));
    treasury_->Close();
    settled = true;
  };
  EXPECT_THAT(Failure(), HasSubstr("stopped"));
  EXPECT_EQ(Sent(), 1);
  EXPECT_EQ(Spent().output_tokens(), 50);
}

TEST_F(ClientTest, GuessesTokensThatAreNotCounted) {
  mock_.Script({{200, R"({"choices":[{"message":{"content":"{\"shots\":[2]}"}}]})"}});
  Ask();
  EXPECT_EQ(Spent().input_tokens(), LikelyPromptTokens(question_, server_));
  EXPECT_EQ(Spent().output_tokens(), LikelyTokens(kGood));
}

TEST_F(ClientTest, SendsNothingThatTheBudgetCannotCover) {
  Restart(1e-5);
  EXPECT_THAT(Failure(), HasSubstr("stopped"));
  EXPECT_EQ(Halt(), "budget");
  EXPECT_EQ(Sent(), 0);
}

TEST_F(ClientTest, LearnsWhatAServerDoesNotTake) {
  mock_.Handle([](const MockServer::Request& request) {
    const Json body = ParseJson(request.body);
    if (body.contains("max_tokens")) return Refuses(400, "Use 'max_completion_tokens' instead.");
    if (body.contains("temperature")) return Refuses(400, "Unsupported value: 'temperature'");
    if (body.contains("response_format")) return Refuses(400, "Unknown field response_format");
    if (body["messages"].size() > 1) return Refuses(500, "System role not supported");
    return Says(kGood);
  });
  EXPECT_EQ(Ask().text, kGood);
  const size_t before = Sent();
  question_.instructions = "Pick again.";
  EXPECT_EQ(Ask().text, kGood);
  EXPECT_EQ(Sent() - before, 1);
  EXPECT_THAT(mock_.requests().back().body, HasSubstr("Pick again."));
  EXPECT_EQ(Spent().calls(), 2);
}

TEST_F(ClientTest, OneRefusedRequestIsItsOwnFailureButABadKeyIsEverybodys) {
  mock_.Script({Refuses(400, "Odd picture")});
  EXPECT_THAT(Failure(), HasSubstr("HTTP 400: Odd picture"));
  mock_.Script({Refuses(400, "API key not valid.")});
  EXPECT_THAT(Failure(), HasSubstr("check the key in OPENAI_API_KEY"));
  EXPECT_THAT(Failure(), HasSubstr("check the key in OPENAI_API_KEY"));
  EXPECT_EQ(Sent(), 2);
  Restart();
  mock_.Script({Refuses(500, "image input is not supported - hint: provide the mmproj")});
  EXPECT_THAT(Failure(), HasSubstr("--no-pictures"));
}

TEST_F(ClientTest, RepeatsNoSecret) {
  server_.set_url("http://me:hush%21pass@" + mock_.url().substr(7) + "/?key=hush-in-query");
  const std::string echo = std::string(kKey) + " hush!pass hush-in-query bWU6aHVzaCFwYXNz";
  const auto clean = AllOf(HasSubstr("***"), Not(HasSubstr("hush")), Not(HasSubstr("bWU6")));
  EXPECT_THAT(AskAnew({Says(R"({"shots":[")" + echo + "\"]}")}).text, clean);
  EXPECT_THAT(AskAnew({Refuses(413, echo)}).text, clean);
  EXPECT_THAT(ErrorFrom([&] { AskAnew({Refuses(401, echo)}); }), clean);
  MergeReplies(replies_);
  EXPECT_THAT(ReadFile(replies_) + ReadFile(journal_), clean);
}

TEST_F(ClientTest, TunnelsThroughAProxyExceptToThisMachine) {
  MockServer proxy;
  const ScopedVariable https("https_proxy", "");
  const ScopedVariable upper("HTTPS_PROXY", proxy.url());
  const ScopedVariable http("http_proxy", proxy.url());
  const ScopedVariable exempt("NO_PROXY", "");
  const ScopedVariable lower_exempt("no_proxy", "");
  EXPECT_EQ(AskAnew({Says(kGood)}).text, kGood);
  EXPECT_TRUE(proxy.requests().empty());
  server_.set_url("https://models.invalid/v1");
  question_.name = "other";
  on_petition_ = [&](const Petition& petition) {
    if (petition.has_settle()) treasury_->Close();
  };
  Failure();
  ASSERT_EQ(proxy.requests().size(), 1);
  EXPECT_EQ(proxy.requests()[0].line, "CONNECT models.invalid:443");
  EXPECT_FALSE(proxy.requests()[0].Has(kKey));
  EXPECT_EQ(Spent().calls(), 1);
}

TEST_F(ClientTest, KeepsAReplyBeforeSettlingAndReplaysWithoutPixels) {
  mock_.Script({Says("Sorry."), Says(kGood)});
  int settled = 0;
  on_petition_ = [&](const Petition& petition) {
    if (!petition.has_settle()) return;
    const std::string kept = ReadFile(ListFolder(replies_.native() + ".segments").at(0));
    EXPECT_EQ(std::ranges::count(kept, '\n'), ++settled);
  };
  Ask();
  server_.set_replay(true);
  server_.set_url("http://elsewhere.invalid");
  question_.parts[1].jpeg = []() -> std::string { throw std::logic_error("no film"); };
  EXPECT_EQ(Ask().text, kGood);
  question_.parts[1].picture_key = "still-3";
  EXPECT_THAT(Failure(), HasSubstr("--replay"));
  EXPECT_EQ(settled, 2);
}

// As llama-server answered it. If this fails, users must pay for their replies again.
TEST_F(ClientTest, FindsAReplyThatTheFirstFormatKept) {
  folder_.Write(replies_,
                R"({"format_version":1,"key":"a73cf7cfe52a6c85559974ae68b0c329",)"
                R"("model":"SmolVLM-256M-export.gguf","question":"describe","ending":"whole",)"
                R"("text":"{\n    \"shot\":2,\n    \"summary\": \"100%\"\n}","input_tokens":165,)"
                R"("output_tokens":20,"checksum":"71363d9a2f6837a7b5a117989635792f"})");
  server_.set_model("SmolVLM-256M-export.gguf");
  server_.set_replay(true);
  question_.name = "describe";
  question_.instructions = "Describe the picture in a few words.";
  question_.parts[1].picture_key = "p";
  question_.schema =
      R"({"type":"object","additionalProperties":false,"required":["shot","summary"],)"
      R"("properties":{"shot":{"type":"integer","minimum":1,"maximum":3},)"
      R"("summary":{"type":"string","minLength":3,"maxLength":60}}})";
  question_.reply_tokens = 60;
  EXPECT_EQ(Ask().text, R"({"shot":2,"summary":"100%"})");
}

TEST_F(ClientTest, ALastResortGetsOneFreshRoundInEachRun) {
  mock_.Script({Says("Sorry.")});
  Ask();
  EXPECT_EQ(Ask().kind, Kind::kUnusable);
  EXPECT_EQ(Sent(), 3);
  question_.last_resort = true;
  ReplyCache cache(replies_);
  for (int i = 0; i < 2; ++i) EXPECT_EQ(Client(cache)->Ask(question_).kind, Kind::kUnusable);
  EXPECT_EQ(Sent(), 6);
  server_.set_replay(true);
  EXPECT_EQ(Ask().kind, Kind::kUnusable);
  server_.set_replay(false);
  mock_.Script({Says(kGood)});
  EXPECT_EQ(Ask().text, kGood);
  server_.set_replay(true);
  EXPECT_EQ(Ask().text, kGood);
  EXPECT_EQ(Sent(), 7);
}

TEST_F(ClientTest, ThreadsWithOneQuestionPayOnce) {
  mock_.Script({Says(kGood)});
  ReplyCache cache(replies_);
  const auto client = Client(cache);
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] { EXPECT_EQ(client->Ask(question_).text, kGood); });
  }
  threads.clear();
  EXPECT_EQ(Sent(), 1);
}

// In a process of its own, since a signal is never forgotten.
TEST_F(ClientTest, ASignalLetsARequestFinishAndStartsNoOther) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [&] {
    CatchStopSignals();
    mock_.Handle([](const auto& /*request*/) {
      (void)raise(SIGUSR1);
      std::this_thread::sleep_for(std::chrono::milliseconds(150));
      return Says(kGood);
    });
    const bool finished = Ask().text == kGood && Ask().text == kGood;
    question_.name = "other";
    const bool stopped = Failure().starts_with("stopped") && Sent() == 1;
    RemoveTree(folder_.path());
    std::_Exit(finished && stopped ? 0 : 1);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

TEST_F(ClientTest, EstimatesOnlyWhatIsNotCached) {
  Use("gemini");
  mock_.Script({GeminiGood()});
  Ask();
  ReplyCache cache(replies_);
  Usage total;
  const auto estimator = MakeEstimator(server_, cache, total);
  EXPECT_EQ(estimator->Ask(question_).text, kGood);
  EXPECT_EQ(total.calls(), 0);
  question_.name = "other";
  EXPECT_EQ(estimator->Ask(question_).text, kGood);
  EXPECT_EQ(total.input_tokens(), LikelyPromptTokens(question_, server_));
  EXPECT_EQ(total.output_tokens(), LikelyTokens(kGood) + 128);
  EXPECT_EQ(Sent(), 1);
}

TEST_F(ClientTest, AQuestionFitsWithRoomToSpare) {
  const auto needed = static_cast<int>(LikelyPromptTokens(question_, server_)) + 50;
  server_.set_context_tokens(needed + 50);
  EXPECT_FALSE(Fits(question_, server_));
  server_.set_context_tokens(2 * needed);
  EXPECT_TRUE(Fits(question_, server_));
  server_.set_pictures_per_request(0);
  EXPECT_FALSE(Fits(question_, server_));
}

}  // namespace
}  // namespace cineloom
