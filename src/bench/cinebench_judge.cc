#include "bench/cinebench_judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "llm/language_model.h"
#include "llm/tokens.h"
#include "media/probe.h"
#include "media/still_encoder.h"
#include "media/video_reader.h"
#include "schema/film_time.h"
#include "schema/llm.pb.h"
#include "subtitles/subtitle_file.h"
#include "text/utf8.h"

namespace cineloom::cinebench {
namespace {

constexpr int kMostJudgedFrames = 32;
constexpr int kJudgeReplyTokens = 300;

// The reason comes first, so that the score can rest on it.
constexpr const char* kJudgeSchema =
    R"({"type":"object","properties":{"reason":{"type":"string","maxLength":800},)"
    R"("score":{"type":"integer","minimum":1,"maximum":10}},"required":["reason","score"],)"
    R"("additionalProperties":false})";

std::string QuotedForJudge(const std::string& text) {
  return nlohmann::ordered_json(CleanText(text)).dump();
}

// The middle of the `index`th of `count` equal parts.
int64_t MiddleOfPart(int64_t index, int64_t count, int64_t whole) {
  return (2 * index + 1) * whole / (2 * count);
}

class JudgedVideo {
 public:
  explicit JudgedVideo(const std::filesystem::path& edit)
      : probe_(ProbeFilm(edit / "video.mp4", [](double) {})),
        fingerprint_(FingerprintFile(edit / "video.mp4")) {
    const std::filesystem::path captions = edit / "video.srt";
    if (FileExists(captions) && !CleanText(ReadFile(captions)).empty())
      cues_ = ReadSubtitleFile(captions).cues;
  }

  double seconds() const { return SecondsOf(probe_.film(), probe_.film().duration_ticks()); }
  int line_count() const { return static_cast<int>(cues_.size()); }

  // That many frames and lines, evenly spread, in playing order. This must outlive them.
  std::vector<PromptPart> Parts(int frames, int lines, int side) const {
    std::multimap<double, PromptPart> timed;
    for (int i = 0; i < frames; ++i) {
      const int64_t ticks = MiddleOfPart(i, frames, probe_.film().duration_ticks());
      const double at = SecondsOf(probe_.film(), ticks);
      timed.emplace(at, PromptPart{fmt::format("Frame at {:.1f} s:", at), {}, {}});
      timed.emplace(at, PromptPart{{},
                                   fmt::format("{}@{}x{}", fingerprint_, ticks, side),
                                   [this, ticks, side] { return JpegAt(ticks, side); }});
    }
    for (int i = 0; i < lines; ++i) {
      const TextCue& cue = cues_[MiddleOfPart(i, lines, line_count())];
      const double at = static_cast<double>(cue.start_ms) / 1000;
      timed.emplace(
          at, PromptPart{
                  fmt::format("Subtitle at {:.1f} s: {}", at, QuotedForJudge(cue.text)), {}, {}});
    }
    std::vector<PromptPart> parts;
    parts.reserve(timed.size());
    for (auto& [at, part] : timed) parts.push_back(std::move(part));
    return parts;
  }

 private:
  std::string JpegAt(int64_t ticks, int side) const {
    VideoReader reader(probe_.film(), probe_.media());
    // No picture begins after the last, however long that is shown.
    for (const int64_t from :
         {ticks, std::max<int64_t>(0, ticks - probe_.film().ticks_per_second())}) {
      reader.Seek(from, probe_.film().duration_ticks());
      if (const std::optional<Picture> picture = reader.Next())
        return StillEncoder(probe_.film(), probe_.media(), side).Encode(*picture);
    }
    throw Error(ErrorKind::kBadInput,
                fmt::format("{} has no picture at {:.1f} s", Printable(probe_.film().path()),
                            SecondsOf(probe_.film(), ticks)));
  }

  Memory probe_;
  std::string fingerprint_;
  std::vector<TextCue> cues_;
};

}  // namespace

Judgement JudgeEdit(LanguageModel& model, const std::string& prompt, const std::string& instruction,
                    const std::filesystem::path& edit) {
  if (!FileExists(edit / "video.mp4")) return {Judgement::Kind::kNoVideo, 0, "it has no video.mp4"};
  std::optional<JudgedVideo> video;
  try {
    video.emplace(edit);
  } catch (const Error& error) {
    return {Judgement::Kind::kNoVideo, 0, error.what()};
  }
  const Server& server = model.server();
  Question question;
  question.name = "review";
  question.instructions = prompt;
  question.schema = kJudgeSchema;
  question.reply_tokens = kJudgeReplyTokens;
  const std::string head = fmt::format("INSTRUCTION\n{}\nVIDEO, {:.1f} s long",
                                       QuotedForJudge(instruction), video->seconds());
  int frames = std::min({static_cast<int>(std::ceil(video->seconds())), kMostJudgedFrames,
                         server.pictures_per_request()});
  int lines = video->line_count();
  Answer answer{Answer::Kind::kTooLong, "the model's context is too small for one frame"};
  // Pictures take most of the room, so lines are thinned only once few of them are left.
  for (; frames > 0 && answer.kind == Answer::Kind::kTooLong; frames /= 2) {
    question.parts = video->Parts(frames, lines, server.picture_side());
    question.parts.insert(question.parts.begin(), {head, {}, {}});
    if (Fits(question, server)) answer = model.Ask(question);
    if (frames <= kMostJudgedFrames / 4) lines /= 2;
  }
  if (answer.kind != Answer::Kind::kGiven) return {Judgement::Kind::kInvalid, 0, answer.text};
  const nlohmann::ordered_json reply = nlohmann::ordered_json::parse(answer.text);
  return {Judgement::Kind::kValid, reply.at("score"),
          OneLine(reply.at("reason").get<std::string>())};
}

}  // namespace cineloom::cinebench
