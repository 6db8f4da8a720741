#include "perceive/listen.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>
#include <future>
#include <numeric>

#include "base/error.h"
#include "compute/vectors.h"
#include "media/probe.h"
#include "schema/film_time.h"
#include "schema/memory.pb.h"
#include "schema/toolkit.pb.h"
#include "schema/unit.pb.h"
#include "support/test_files.h"
#include "text/words.h"

namespace cineloom {
namespace {

using testing::HasSubstr;

constexpr std::string_view kEnglish = "librispeech-1995-1837-0001";
constexpr std::string_view kChinese = "aishell-BAC009S0724W0121";

void GoOn(double /*share*/) {}

// The share of words, or of Chinese characters, that must be changed to give `truth`.
double ErrorRate(const std::string& truth, const Observed& observed) {
  const auto words_of = [](const std::string& text) {
    std::vector<Word> words = SplitWords(text);
    std::erase_if(words, [](const Word& word) { return word.kind == Word::Kind::kMark; });
    return words;
  };
  std::string text;
  for (const Utterance& utterance : observed.transcript()) text += utterance.text() + " ";
  const std::vector<Word> expected = words_of(truth);
  std::vector<int> costs(expected.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const Word& word : words_of(text)) {
    int diagonal = costs[0]++;
    for (size_t i = 1; i < costs.size(); ++i) {
      const int changed = diagonal + (word.text == expected[i - 1].text ? 0 : 1);
      diagonal = costs[i];
      costs[i] = std::min({changed, costs[i] + 1, costs[i - 1] + 1});
    }
  }
  return costs.back() / static_cast<double>(expected.size());
}

class ListenTest : public ExportedModelsTest {
 protected:
  static Model ModelAt(const std::filesystem::path& path) {
    Model model;
    model.set_path(path.native());
    return model;
  }

  static std::string Truth(std::string_view name) {
    std::string line;
    std::getline(std::ifstream(Shared(fmt::format("footage/speech/{}.txt", name))), line);
    return line;
  }

  void Listen(const std::filesystem::path& film) {
    probed_ = ProbeFilm(film, GoOn);
    FindSpeech(probed_, ModelAt(Shared("models/silero_vad.onnx")), heard_, GoOn);
  }

  // To a blank film of a recording, with these options of ffmpeg.
  void ListenTo(std::string_view name, int seconds, std::string_view options = "") {
    const auto film = folder_.path() / "film.mkv";
    const std::string command = fmt::format(
        "ffmpeg -v error -f lavfi -i color=s=32x32:r=2:d={} -i '{}/{}.wav' {} -c:a flac '{}'",
        seconds, Shared("footage/speech").native(), name, options, film.native());
    // NOLINTNEXTLINE(bugprone-command-processor,concurrency-mt-unsafe): our own words.
    ASSERT_EQ(std::system(command.c_str()), 0) << "run the tests through tools/env";
    Listen(film);
  }

  Observed Transcript(const Checkpoint& checkpoint = GoOn) const {
    Observed out;
    for (const Range& range : SplitSpeech(probed_.film(), heard_))
      Transcribe(probed_, heard_, range, ModelAt(Exported("ggml-base.bin")), out, checkpoint);
    return out;
  }

  Observed Voices() const {
    Observed out;
    for (const Range& range : SplitSpeech(probed_.film(), heard_))
      EmbedVoices(probed_, heard_, range, ModelAt(Exported("campplus.onnx")), out, GoOn);
    return out;
  }

  double Seconds(int64_t ticks) const { return SecondsOf(probed_.film(), ticks); }
  const Memory& probed() const { return probed_; }
  const Observed& heard() const { return heard_; }

 private:
  ScratchFolder folder_;
  Memory probed_;
  Observed heard_;
};

TEST_F(ListenTest, TranscribesEnglishAtItsTimeAndAlikeOnEveryThread) {
  ListenTo(kEnglish, 70, "-af adelay=50s");
  auto other_thread = std::async(std::launch::async, [&] { return Transcript(); });
  const Observed out = Transcript();
  EXPECT_EQ(out.SerializeAsString(), other_thread.get().SerializeAsString());

  EXPECT_LE(ErrorRate(Truth(kEnglish), out), 0.15);
  ASSERT_GE(out.transcript_size(), 2);
  EXPECT_EQ(out.transcript(0).language(), "en");
  EXPECT_THAT(out.transcript(0).text(), testing::EndsWith("life."));
  EXPECT_NEAR(Seconds(out.transcript(0).start_ticks()), 50.1, 0.3);
  EXPECT_NEAR(Seconds(out.transcript().rbegin()->end_ticks()), 58.6, 0.3);
}

TEST_F(ListenTest, TranscribesChineseInSimplifiedCharactersWhateverTheTrackClaims) {
  ListenTo(kChinese, 5, "-metadata:s:a language=eng");
  const Observed out = Transcript();
  ASSERT_GE(out.transcript_size(), 1);
  EXPECT_EQ(out.transcript(0).language(), "zh");
  EXPECT_THAT(out.transcript(0).text(), testing::StartsWith("广州"));
  EXPECT_LE(ErrorRate(Truth(kChinese), out), 0.35);
}

TEST_F(ListenTest, HearsDialogueUnderMusic) {
  Listen(Shared("footage/tears-of-steel/tears-of-steel.mp4"));
  const Observed out = Transcript();
  const auto said_at = [&](double seconds) {
    for (const Utterance& line : out.transcript()) {
      if (Seconds(line.start_ticks()) <= seconds && seconds < Seconds(line.end_ticks()))
        return line.text();
    }
    return std::string();
  };
  // The first comes after twelve seconds of music.
  EXPECT_THAT(said_at(23.9), HasSubstr("jerk"));
  EXPECT_THAT(said_at(26), HasSubstr("our passions"));
  EXPECT_THAT(said_at(32), HasSubstr("robot hand"));
  EXPECT_THAT(said_at(62), HasSubstr("pretty"));
  EXPECT_EQ(said_at(57), "");
}

TEST_F(ListenTest, InventsNoLinesForAFilmWithoutDialogue) {
  Listen(Shared("footage/big-buck-bunny/big-buck-bunny.mp4"));
  EXPECT_THAT(Transcript().transcript(), testing::IsEmpty());
}

TEST_F(ListenTest, AStopReachesThroughWhisper) {
  ListenTo(kEnglish, 9);
  int calls = 0;
  const Checkpoint stop = [&](double /*share*/) {
    if (++calls == 4) throw Error(ErrorKind::kStopped, "stopped");
  };
  EXPECT_EQ(ErrorFrom([&] { Transcript(stop); }), "stopped");
  EXPECT_EQ(calls, 4);
}

TEST_F(ListenTest, AFilmWithoutSoundHasNoSpeechAndNoWork) {
  ListenTo(kEnglish, 9, "-an");
  EXPECT_EQ(heard().speech_size(), 0);
  EXPECT_TRUE(SplitSpeech(probed().film(), heard()).empty());
}

// Who alone speaks throughout those seconds; empty if nobody does.
std::string SoleSpeaker(const std::filesystem::path& rttm, double from, double to) {
  std::ifstream file(rttm);
  std::string unused;
  std::string speaker;
  std::string found;
  int heard = 0;
  for (double start = 0, length = 0; file >> unused >> unused >> unused >> start >> length >>
                                     unused >> unused >> speaker >> unused >> unused;) {
    if (start < to && from < start + length) ++heard;
    if (start <= from && to <= start + length) found = speaker;
  }
  return heard == 1 ? found : "";
}

TEST_F(ListenTest, WindowsOfOneVoiceAreAlikeAndThoseOfTwoAreNot) {
  ListenTo("ami-dev00", 30);
  const Observed out = Voices();
  std::vector<std::pair<const VoiceSample*, std::string>> labelled;
  for (const VoiceSample& voice : out.voices()) {
    EXPECT_NEAR(Dot(voice.embedding(), voice.embedding()), 1, 1e-4);
    EXPECT_LT(Seconds(voice.end_ticks() - voice.start_ticks()), 1.75);
    EXPECT_TRUE(std::ranges::any_of(heard().speech(), [&](const Speech& speech) {
      return speech.start_ticks() <= voice.start_ticks() && voice.end_ticks() <= speech.end_ticks();
    }));
    const std::string speaker =
        SoleSpeaker(Shared("footage/speech/ami-dev00.rttm"), Seconds(voice.start_ticks()),
                    Seconds(voice.end_ticks()));
    if (!speaker.empty()) labelled.emplace_back(&voice, speaker);
  }

  std::vector<float> same;
  std::vector<float> different;
  for (const auto& [voice, speaker] : labelled) {
    for (const auto& [later, later_speaker] : labelled) {
      if (later->start_ticks() < voice->end_ticks()) continue;
      (speaker == later_speaker ? same : different)
          .push_back(Dot(voice->embedding(), later->embedding()));
    }
  }
  ASSERT_GE(std::min(same.size(), different.size()), 10);
  std::ranges::sort(same);
  std::ranges::sort(different);
  EXPECT_GT(same[same.size() / 2], 0.3);
  EXPECT_LT(different[different.size() * 9 / 10], 0.2);
}

TEST(SplitSpeechTest, CoversEndlessSpeechInEvenParts) {
  Film film;
  film.set_ticks_per_second(1000);
  film.set_duration_ticks(3'600'000);
  Observed heard;
  heard.add_speech()->set_end_ticks(film.duration_ticks());

  double shares = 0;
  int64_t end = 0;
  for (const Range& range : SplitSpeech(film, heard)) {
    EXPECT_EQ(range.start_ticks(), end);
    end = range.end_ticks();
    EXPECT_THAT(end - range.start_ticks(),
                testing::AllOf(testing::Ge(60'000), testing::Le(180'000)));
    shares += range.share();
  }
  EXPECT_EQ(end, film.duration_ticks());
  EXPECT_NEAR(shares, 1, 1e-9);
}

}  // namespace
}  // namespace cineloom
