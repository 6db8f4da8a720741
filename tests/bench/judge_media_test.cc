#include "bench/judge_media.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "base/files.h"
#include "llm/client.h"
#include "llm/config.h"
#include "llm/json.h"
#include "llm/mock_server.h"
#include "llm/reply_cache.h"
#include "media/sound_track.h"
#include "net/http.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kJudgeKey = "hush-0123456789";

MockServer::Response JudgeSays(const std::string& text) {
  return {200, R"({"choices":[{"message":{"content":)" + PrintJson(text) +
                   R"(}}],"candidates":[{"content":{"parts":[{"text":)" + PrintJson(text) +
                   "}]}}]}"};
}

MockServer::Response JudgeRefuses(int status, const std::string& message) {
  return {status, R"({"error":{"message":)" + PrintJson(message) + "}}"};
}

class JudgeMediaTest : public SharedFilesTest {
 protected:
  JudgeMediaTest() {
    question_.name = "judge";
    question_.instructions = "Judge.";
    question_.parts = {{"Is it good?", "", {}}};
    question_.reply_tokens = 65000;
    question_.raw = {.pause_seconds = 0};
    mock_.Script({JudgeSays("```[1]```")});
  }

  void Use(const std::string& name) {
    server_ = ChooseReasoner({{}, name, mock_.url(), "", false, false, ""}).servers().at("judge");
    // What is learnt of a server lasts for the process, and ports are used again.
    server_.set_model(testing::UnitTest::GetInstance()->current_test_info()->name() +
                      std::to_string(++uses_));
  }

  static std::filesystem::path Clip() {
    return Shared("benchmarks/ave-compass/unanswered/input/videos/clip.mp4");
  }
  static std::filesystem::path SilentClip() {
    return Shared("benchmarks/ave-compass/unanswered/input/edited_videos/clip.06.mp4");
  }
  static Exhibit Video(std::filesystem::path path = Clip()) {
    return {std::move(path), Exhibit::Kind::kVideo, "Video:"};
  }
  static Exhibit Sound(bool needed = true) {
    return {Clip(), Exhibit::Kind::kSound, "Sound:", needed};
  }

  // The clip, with a box of padding that makes it too large to go inline.
  Exhibit LargeVideo() {
    constexpr size_t kPadding = 0xE00000;
    const std::string box = std::string("\x00\xE0\x00\x00", 4) + "free" + server_.model();
    return Video(scratch_.Write("large.mp4",
                                ReadFile(Clip()) + box + std::string(kPadding - box.size(), ' ')));
  }

  // As a later run would.
  JudgeAnswer Ask(const std::vector<Exhibit>& exhibits) {
    ReplyCache cache(replies_);
    const Purse purse = [this](const Petition& petition) {
      if (petition.has_reserve()) reserved_ = petition.reserve().most().input_tokens();
      Ruling ruling;
      ruling.set_permit(1);
      return ruling;
    };
    return AskJudge(*MakeClient(server_, cache, purse, "case", "judge"), question_, exhibits);
  }

  Json LastBody() const { return ParseJson(mock_.requests().back().body); }

  std::vector<std::string> PartTypes() const {
    const Json body = LastBody();
    std::vector<std::string> types;
    for (const Json& part : At(body, "messages/1/content")) types.push_back(TextAt(part, "type"));
    for (const Json& part : At(body, "contents/0/parts")) {
      types.push_back(part.contains("text") ? "text" : TextAt(part.front(), "mimeType"));
    }
    return types;
  }

  // A Files API whose uploads go to `store_`.
  void ServeFiles() {
    mock_.Handle([this](const MockServer::Request& request) -> MockServer::Response {
      if (request.line == "POST /upload/v1beta/files") {
        name_ = TextAt(ParseJson(request.body), "file/name");
        return {200, "{}", fmt::format("X-Goog-Upload-URL: {}/u/{}\r\n", store_.url(), ++uploads_)};
      }
      if (request.line.starts_with("GET")) {
        return stored_ > 0 ? MockServer::Response{200, File(final_state_)}
                           : JudgeRefuses(403, "no such File");
      }
      if (losses_-- <= 0) return JudgeSays("fine");
      return JudgeRefuses(403,
                          "You do not have permission to access the File, or it may not exist");
    });
    store_.Handle([this](const MockServer::Request& request) -> MockServer::Response {
      if (request.Has("Command: query")) return {200, "", "X-Goog-Upload-Size-Received: 1000\r\n"};
      if (store_faults_-- > 0) return {503};
      stored_ = request.body.size() + (request.Has("Offset: 1000") ? 1000 : 0);
      return {200, R"({"file":)" + File("PROCESSING") + "}"};
    });
  }

  std::string File(const std::string& state) const {
    return fmt::format(
        R"({{"name":"{}","uri":"uri-{}","state":"{}","sizeBytes":"{}","expirationTime":"{}"}})",
        name_, uploads_.load(), state, stored_.load(), expiry_);
  }

  ScratchFolder scratch_;
  std::filesystem::path replies_ = scratch_.path() / "replies.jsonl";
  Server server_;
  Question question_;
  int uses_ = 0;
  std::atomic<int64_t> reserved_ = 0;
  std::atomic<int> uploads_ = 0;
  std::atomic<size_t> stored_ = 0;
  int losses_ = 0;
  int store_faults_ = 0;
  std::string name_;
  std::string final_state_ = "ACTIVE";
  std::string expiry_ = "2999-01-01T00:00:00.123Z";
  MockServer mock_;
  MockServer store_;
};

TEST_F(JudgeMediaTest, GeminiGetsVideoAndMp3AndItsReplyComesBackUntouched) {
  Use("gemini");
  question_.raw = {.json_mode = true, .attempt = 2};
  EXPECT_EQ(Ask({Video(), Sound()}).answer.text, "```[1]```");
  EXPECT_THAT(PartTypes(), ElementsAre("text", "video/mp4", "text", "audio/mpeg", "text"));
  const Json body = LastBody();
  EXPECT_EQ(TextAt(body, "contents/0/parts/1/inlineData/data"), Base64(ReadFile(Clip())));
  EXPECT_EQ(TextAt(body, "systemInstruction/parts/0/text"), "Judge.");
  EXPECT_EQ(PrintJson(At(body, "generationConfig")),
            R"({"maxOutputTokens":65000,"temperature":0.0,"seed":3,)"
            R"("responseMimeType":"application/json"})");
  EXPECT_GT(reserved_, 2 * (263 + 32 + 32));
  const std::string mp3 =
      SoundTrackAsMp3(Shared("benchmarks/ave-compass/audio-similarity/tune.wav"));
  EXPECT_NEAR(SoundTrackSeconds(scratch_.Write("a.mp3", mp3)).value_or(0), 1, 0.1);
}

TEST_F(JudgeMediaTest, RepliesAreCachedByContentAndAttempt) {
  Use("gemini");
  Ask({Video()});
  Ask({Video(scratch_.Write("copy.mp4", ReadFile(Clip())))});
  EXPECT_EQ(mock_.requests().size(), 1);
  Ask({Video(SilentClip())});
  question_.raw = {.attempt = 1};
  Ask({Video()});
  EXPECT_EQ(mock_.requests().size(), 3);
  MergeReplies(replies_);
  EXPECT_LT(ReadFile(replies_).size(), 1500);
}

TEST_F(JudgeMediaTest, OtherServersGetFramesAndFewerIfTheyAreTooMany) {
  Use("openai");
  Ask({Video(), Sound()});
  EXPECT_THAT(PartTypes(),
              ElementsAre("text", "image_url", "text", "image_url", "text", "input_audio", "text"));
  mock_.Script({JudgeRefuses(400, "At most 1 image(s) may be provided"), JudgeSays("fine")});
  EXPECT_EQ(Ask({Video()}).answer.text, "fine");
  EXPECT_THAT(PartTypes(), ElementsAre("text", "image_url", "text"));
}

TEST_F(JudgeMediaTest, WhatCannotBeShownCostsNoRequest) {
  Use("openai");
  server_.set_pictures_per_request(1);
  using Cause = MissedExhibit::Cause;
  const auto cause = [&](const std::vector<Exhibit>& exhibits) {
    const JudgeAnswer answer = Ask(exhibits);
    EXPECT_FALSE(answer.asked);
    return answer.missed.at(0).cause;
  };
  EXPECT_EQ(cause({Video("nowhere.mp4")}), Cause::kNoFile);
  EXPECT_EQ(cause({Video(scratch_.Write("text.mp4", "words"))}), Cause::kUnreadable);
  EXPECT_EQ(cause({{SilentClip(), Exhibit::Kind::kSound, ""}}), Cause::kNoSoundTrack);
  EXPECT_EQ(cause({Video(), Video()}), Cause::kBlindJudge);
  EXPECT_TRUE(mock_.requests().empty());
}

TEST_F(JudgeMediaTest, SoundIsRefusedOnceAndTheRefusalIsReplayed) {
  for (const MockServer::Response& refusal :
       {JudgeRefuses(500, "audio input is not supported - hint: provide the mmproj"),
        JudgeRefuses(400, "Content blocks are expected to be either text or image_url type."),
        JudgeRefuses(400, "At most 0 audio(s) may be provided in one prompt."),
        JudgeRefuses(400, "invalid message format")}) {
    Use("openai");
    std::atomic<int> refused = 0;
    mock_.Handle([&](const MockServer::Request& request) {
      if (request.body.find("input_audio") == std::string::npos) return JudgeSays("seen");
      ++refused;
      return refusal;
    });
    {
      std::vector<std::jthread> threads(4);
      for (std::jthread& thread : threads)
        thread = std::jthread([&] { EXPECT_FALSE(Ask({Sound()}).asked); });
    }
    for (const bool replay : {false, true}) {
      server_.set_replay(replay);
      const JudgeAnswer answer = Ask({Video(), Sound(/*needed=*/false)});
      EXPECT_EQ(answer.answer.text, "seen");
      EXPECT_EQ(answer.missed.at(0).cause, MissedExhibit::Cause::kDeafJudge);
    }
    EXPECT_EQ(refused, 1) << refusal.body;
  }
}

TEST_F(JudgeMediaTest, OneBadRecordingDoesNotMakeAJudgeDeaf) {
  Use("openai");
  mock_.Script({JudgeRefuses(400, "cannot decode the audio"), JudgeSays("heard"),
                JudgeRefuses(400, "bad audio"), JudgeSays("heard again")});
  const auto ask = [&](const char* label) {
    Exhibit sound = Sound();
    sound.label = label;
    return Ask({sound}).answer;
  };
  EXPECT_EQ(ask("tried twice").text, "heard");
  EXPECT_THAT(ask("refused").text, testing::HasSubstr("bad audio"));
  EXPECT_EQ(ask("the next").text, "heard again");
}

TEST_F(JudgeMediaTest, AJudgeThatRefusesPicturesIsBlindAndNotBroken) {
  Use("openai");
  mock_.Script({JudgeRefuses(500, "image input is not supported"), JudgeSays("heard")});
  EXPECT_EQ(Ask({Video()}).missed.at(0).cause, MissedExhibit::Cause::kBlindJudge);
  EXPECT_FALSE(Ask({Video(SilentClip())}).asked);
  EXPECT_EQ(Ask({Sound()}).answer.text, "heard");
}

TEST_F(JudgeMediaTest, FailedCallsAreCountedByTheProtocolAndAskedAgainOnlyIfUnanswered) {
  Use("gemini");
  question_.raw = {.tries = 4, .empty_fails = true, .pause_seconds = 0};
  mock_.Script({JudgeRefuses(500, "oops"), JudgeSays(" "), JudgeRefuses(400, "no"), {0}});
  for (const size_t calls : {4, 8}) {
    EXPECT_EQ(Ask({Video()}).answer.kind, Answer::Kind::kFailed);
    EXPECT_EQ(mock_.requests().size(), calls);
  }
  mock_.Script({JudgeSays("late")});
  question_.raw = {.attempt = 1};
  EXPECT_EQ(Ask({Video()}).answer.text, "late");
  question_.raw = {.attempt = 0};
  EXPECT_EQ(Ask({Video()}).answer.kind, Answer::Kind::kFailed);
  EXPECT_EQ(mock_.requests().size(), 9);
}

TEST_F(JudgeMediaTest, ALargeVideoIsUploadedOnceAndTheKeyStaysWithItsHost) {
  const ScopedVariable key("CINELOOM_LLM_API_KEY", kJudgeKey);
  Use("gemini");
  server_.add_key_variables("CINELOOM_LLM_API_KEY");
  ServeFiles();
  store_faults_ = 1;
  const Exhibit large = LargeVideo();
  for (const int attempt : {0, 1}) {
    question_.raw = {.attempt = attempt};
    EXPECT_EQ(Ask({Video(), large}).answer.text, "fine");
  }
  EXPECT_EQ(uploads_, 1);
  EXPECT_EQ(stored_, std::filesystem::file_size(large.path));
  EXPECT_EQ(TextAt(LastBody(), "contents/0/parts/3/fileData/fileUri"), "uri-1");
  EXPECT_NE(TextAt(LastBody(), "contents/0/parts/1/inlineData/data"), "");
  for (const auto& request : mock_.requests()) EXPECT_THAT(request.head, HasSubstr(kJudgeKey));
  for (const auto& request : store_.requests())
    EXPECT_THAT(request.head, Not(HasSubstr(kJudgeKey)));

  // Another spelling of the address is a stranger to this process, as all are to another rank.
  server_.set_url(mock_.url() + "/v1beta/");
  const size_t requests = mock_.requests().size();
  Ask({Video(), large});
  EXPECT_EQ(mock_.requests().size(), requests);
  question_.raw = {.attempt = 2};
  EXPECT_EQ(Ask({large}).answer.text, "fine");
  EXPECT_EQ(uploads_, 1);
}

TEST_F(JudgeMediaTest, AnUploadThatIsLostOrExpiredIsMadeAgain) {
  Use("gemini");
  ServeFiles();
  losses_ = 1;
  expiry_ = "2001-01-01T00:00:00Z";
  const Exhibit large = LargeVideo();
  EXPECT_EQ(Ask({large}).answer.text, "fine");
  EXPECT_EQ(uploads_, 2);
  question_.raw = {.attempt = 1};
  Ask({large});
  EXPECT_EQ(TextAt(LastBody(), "contents/0/parts/1/fileData/fileUri"), "uri-3");
}

TEST_F(JudgeMediaTest, AVideoThatGeminiCannotProcessFailsItsQuestionAlone) {
  Use("gemini");
  ServeFiles();
  final_state_ = "FAILED";
  const Exhibit large = LargeVideo();
  for (int i = 0; i < 2; ++i) EXPECT_THAT(Ask({large}).answer.text, HasSubstr("cannot process"));
  EXPECT_EQ(uploads_, 1);
}

}  // namespace
}  // namespace cineloom
