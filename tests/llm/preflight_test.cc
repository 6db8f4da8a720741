#include "llm/preflight.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "llm/config.h"
#include "llm/mock_server.h"
#include "llm/treasury.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

using Response = MockServer::Response;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kChat = "POST /v1/chat/completions";

class PreflightTest : public testing::Test {
 protected:
  PreflightTest() {
    request_.url = mock_.url();
    mock_.Handle([this](const MockServer::Request& request) -> Response {
      if (loading_ > 0) {
        --loading_;
        return {503, R"({"error":{"message":"Loading model"}})"};
      }
      if (guarded_.contains(request.line) && !request.Has("right-key")) {
        return {401, R"({"error":{"message":"Incorrect key: wrong-key-1"}})"};
      }
      return pages_.contains(request.line) ? Response{200, pages_[request.line]} : Response{404};
    });
  }

  void BeLlamaServer(const std::string& vision) {
    pages_["GET /v1/models"] = R"({"data":[{"id":"small.gguf","owned_by":"llamacpp"}]})";
    pages_["GET /props"] = R"({"default_generation_settings":{"n_ctx":2048},"total_slots":3,)"
                           R"("modalities":{"vision":)" +
                           vision + "}}";
  }

  Server Check() {
    Reasoner reasoner = ChooseReasoner(request_);
    notes_ = CheckServers(reasoner, limits_, treasury_);
    return reasoner.servers().at("describe");
  }

  std::string UsageError() {
    try {
      Check();
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::kUsage) return error.what();
    }
    return "(no usage error)";
  }

  int64_t Chats() const {
    return std::ranges::count(mock_.requests(), kChat, &MockServer::Request::line);
  }

  ScopedVariable own_key_{"CINELOOM_LLM_API_KEY", ""};
  ScratchFolder folder_;
  std::filesystem::path limits_ = folder_.path() / "replies/limits.jsonl";
  Treasury treasury_{folder_.path() / "spending.jsonl", std::nullopt};
  std::map<std::string, std::string> pages_;
  std::set<std::string> guarded_;
  int loading_ = 0;
  MockServer mock_;
  ReasonerRequest request_;
  std::vector<std::string> notes_;
};

TEST_F(PreflightTest, ReadsLlamaServerOnceItHasLoadedAndRecallsIt) {
  BeLlamaServer("true");
  loading_ = 1;
  request_.name = "local";
  const Server server = Check();
  EXPECT_EQ(server.model(), "small.gguf");
  EXPECT_EQ(server.context_tokens(), 2048);
  EXPECT_EQ(server.in_flight(), 3);
  EXPECT_EQ(Chats(), 0);
  for (const ReasonerRequest& later : {ReasonerRequest{{}, "local", "", "", false, false, ""},
                                       {{}, "", "localhost:9", "small.gguf", false, false, ""}}) {
    Reasoner reasoner = ChooseReasoner(later);
    RecallLimits(reasoner, limits_);
    EXPECT_EQ(reasoner.servers().at("narrate").model(), "small.gguf");
    EXPECT_EQ(reasoner.servers().at("narrate").context_tokens(), 2048);
  }
  Reasoner other = ChooseReasoner({{}, "vllm", "", "", false, false, ""});
  RecallLimits(other, limits_);
  EXPECT_EQ(other.servers().at("narrate").model(), "");
}

TEST_F(PreflightTest, KeepsWhatTheUserChoseButNotAFalseName) {
  BeLlamaServer("true");
  request_.config = folder_.Write("c.yaml", "llms: {local: {context_tokens: 9000, in_flight: 1}}");
  request_.name = "local";
  request_.model = "large";
  const Server server = Check();
  EXPECT_EQ(server.context_tokens(), 9000);
  EXPECT_EQ(server.in_flight(), 1);
  EXPECT_EQ(server.model(), "small.gguf");
  EXPECT_THAT(notes_, ElementsAre(HasSubstr("in place of large"), HasSubstr("only 2048")));
}

TEST_F(PreflightTest, AModelThatCannotSeeNeedsNoPictures) {
  BeLlamaServer("false");
  EXPECT_THAT(UsageError(), HasSubstr("--no-pictures"));
  request_.no_pictures = true;
  EXPECT_EQ(Check().pictures_per_request(), 0);
}

TEST_F(PreflightTest, ReadsVllmAndOllama) {
  pages_["GET /v1/models"] =
      R"({"data":[{"id":"a","max_model_len":32768},{"id":"b:latest","owned_by":"library"}]})";
  pages_["POST /api/show"] = R"({"capabilities":["completion"]})";
  EXPECT_THAT(UsageError(), HasSubstr("--llm-model; it serves a, b:latest"));
  request_.model = "a";
  EXPECT_EQ(Check().context_tokens(), 32768);
  request_.model = "b";
  EXPECT_THAT(UsageError(), HasSubstr("--no-pictures"));
  request_.no_pictures = true;
  EXPECT_EQ(Check().context_tokens(), 4096);
  EXPECT_EQ(Chats(), 0);
  request_.model = "c";
  EXPECT_THAT(UsageError(), AllOf(HasSubstr("was not found"), HasSubstr("it serves a, b:latest")));
}

TEST_F(PreflightTest, FindsABadKeyWhereverItIsChecked) {
  request_.model = "a";
  pages_["GET /v1/models"] = R"({"data":[{"id":"a"}]})";
  pages_[kChat] = R"({"choices":[{"message":{"content":"OK"}}]})";
  guarded_ = {"GET /v1/models"};
  EXPECT_THAT(UsageError(), HasSubstr("put the key in CINELOOM_LLM_API_KEY"));
  for (const char* door : {"GET /v1/models", kChat, "GET /props"}) {
    guarded_ = {door};
    if (guarded_.contains("GET /props")) BeLlamaServer("true");
    const ScopedVariable key("CINELOOM_LLM_API_KEY", "wrong-key-1");
    EXPECT_THAT(UsageError(), AllOf(HasSubstr("check the key"), Not(HasSubstr("wrong-key"))));
  }
}

TEST_F(PreflightTest, PaysOnlyIfNothingElseConfirmsTheKey) {
  const ScopedVariable key("CINELOOM_LLM_API_KEY", "right-key\n");
  pages_["GET /v1/models"] = R"({"data":[{"id":"a"}]})";
  pages_[kChat] = R"({"choices":[{"message":{"content":"OK"}}]})";
  guarded_ = {"GET /v1/models", kChat};
  Check();
  EXPECT_EQ(Chats(), 0);
  guarded_ = {kChat};
  Check();
  EXPECT_EQ(Chats(), 1);
  EXPECT_EQ(treasury_.Spent()[kServerCheckItem].calls(), 1);
}

TEST_F(PreflightTest, AsksGeminiForItsModel) {
  const ScopedVariable key("GEMINI_API_KEY", "right-key");
  request_.name = "gemini";
  pages_["GET /v1beta/models/gemini-2.5-pro"] = R"({"inputTokenLimit":1048576})";
  EXPECT_EQ(Check().context_tokens(), 128000);
  EXPECT_EQ(mock_.requests().size(), 1);
  request_.model = "retired";
  EXPECT_THAT(UsageError(), AllOf(HasSubstr("retired at"), HasSubstr("was not found")));
  mock_.Script({{400, R"({"error":{"code":400,"message":"API key not valid."}})"}});
  EXPECT_THAT(UsageError(), HasSubstr("check the key in GEMINI_API_KEY"));
}

TEST_F(PreflightTest, SaysThatNothingListens) {
  const DeadPort port;
  request_.url = port.url();
  EXPECT_THAT(UsageError(), AllOf(HasSubstr("cannot be reached"), HasSubstr("tools/serve-llm")));
}

}  // namespace
}  // namespace cineloom
