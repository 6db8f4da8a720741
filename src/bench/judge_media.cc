#include "bench/judge_media.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <optional>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "llm/endpoint.h"
#include "media/frame_samples.h"
#include "media/probe.h"
#include "media/sound_track.h"
#include "media/still_encoder.h"
#include "net/retries.h"
#include "schema/film_time.h"
#include "schema/llm.pb.h"
#include "text/strings.h"

namespace cineloom {
namespace {

using MissCause = MissedExhibit::Cause;

constexpr double kMostFramesASecond = 4;

// Empty for a container that Gemini does not take.
std::string VideoTypeOf(const Memory& probe) {
  const std::string& container = probe.media().container();
  if (container.starts_with("mov,")) return "video/mp4";
  static const std::map<std::string, std::string> types{
      {"avi", "video/avi"}, {"asf", "video/wmv"}, {"flv", "video/x-flv"}, {"mpeg", "video/mpeg"}};
  if (const auto found = types.find(container); found != types.end()) return found->second;
  return AsciiLower(probe.film().path()).ends_with(".webm") ? "video/webm" : "";
}

// An exhibit whose file has been opened. Its parts point into it, and are used by one thread.
class OpenExhibit {
 public:
  // Throws Error(kBadInput).
  OpenExhibit(const Exhibit& exhibit, const Server& server)
      : exhibit_(exhibit), key_(FingerprintFile(exhibit.path)), side_(server.picture_side()) {
    if (IsSound()) {
      seconds_ = SoundTrackSeconds(exhibit.path);
      return;
    }
    probe_ = ProbeFilm(exhibit.path, [](double) { ThrowIfStopped(); });
    seconds_ = SecondsOf(probe_.film(), probe_.film().duration_ticks());
    if (server.api() == Server::GEMINI && server.pictures_per_request() > 0)
      video_type_ = VideoTypeOf(probe_);
  }

  const Exhibit& exhibit() const { return exhibit_; }
  bool IsSound() const { return exhibit_.kind == Exhibit::Kind::kSound; }
  bool LacksTrack() const { return !seconds_; }
  bool IsSampled() const { return !IsSound() && video_type_.empty(); }

  int UsefulFrames() const {
    return static_cast<int>(std::max(2.0, std::ceil(seconds_.value_or(0) * kMostFramesASecond)));
  }

  void AddParts(int most_frames, std::vector<PromptPart>& parts) {
    if (!exhibit_.label.empty()) parts.push_back({exhibit_.label, {}, {}});
    if (!IsSampled()) {
      parts.push_back({{}, {}, {}, std::make_shared<Recording>(IsSound() ? Mp3() : WholeFile())});
      return;
    }
    ticks_ = SpreadFrames(probe_.film(), probe_.media(), std::min(most_frames, UsefulFrames()));
    jpegs_.clear();
    parts.push_back({fmt::format("(A video of {:.1f} s, shown as {} without sound.)",
                                 seconds_.value_or(0), Counted(std::ssize(ticks_), "frame")),
                     {},
                     {}});
    for (size_t i = 0; i < ticks_.size(); ++i) {
      parts.push_back({fmt::format("At {:.2f} s:", SecondsOf(probe_.film(), ticks_[i])),
                       fmt::format("{}@{}", key_, ticks_[i]), [this, i] { return Jpegs().at(i); }});
    }
  }

 private:
  Recording WholeFile() const {
    return {key_, video_type_, seconds_.value_or(0),
            [this] { return InputFile(exhibit_.path).size(); },
            [this](int64_t offset, int64_t count) {
              return InputFile(exhibit_.path).Read(offset, count);
            }};
  }

  Recording Mp3() {
    return {key_ + ".mp3", "audio/mpeg", seconds_.value_or(0),
            [this] { return std::ssize(Mp3Bytes()); },
            [this](int64_t offset, int64_t count) { return Mp3Bytes().substr(offset, count); }};
  }

  const std::string& Mp3Bytes() {
    if (mp3_.empty()) mp3_ = SoundTrackAsMp3(exhibit_.path);
    return mp3_;
  }

  const std::vector<std::string>& Jpegs() {
    if (!jpegs_.empty()) return jpegs_;
    StillEncoder encoder(probe_.film(), probe_.media(), side_);
    VisitFrames(probe_.film(), probe_.media(), ticks_, [&](const Picture& picture) {
      ThrowIfStopped();
      jpegs_.push_back(encoder.Encode(picture));
    });
    return jpegs_;
  }

  const Exhibit& exhibit_;
  std::string key_;
  int side_;
  Memory probe_;
  std::optional<double> seconds_;
  std::string video_type_;
  std::vector<int64_t> ticks_;
  std::vector<std::string> jpegs_;
  std::string mp3_;
};

// One question's exhibits, less those that turn out to be of no use.
class Showing {
 public:
  Showing(const std::vector<Exhibit>& exhibits, const Server& server) {
    for (const Exhibit& exhibit : exhibits) Open(exhibit, server);
    const auto sampled = std::ranges::count_if(open_, &OpenExhibit::IsSampled);
    if (sampled == 0) return;
    for (const auto& open : open_) frames_ = std::max(frames_, open->UsefulFrames());
    frames_ = std::min(frames_, server.pictures_per_request() / static_cast<int>(sampled));
    if (frames_ > 0) return;
    Drop(&OpenExhibit::IsSampled, MissCause::kBlindJudge,
         fmt::format("{} takes {} in a request, and {} must be shown", ServerLabel(server),
                     Counted(server.pictures_per_request(), "picture"), Counted(sampled, "video")));
  }

  JudgeAnswer Ask(LanguageModel& model, const Question& question) {
    while (true) {
      const auto needed = std::ranges::find_if(
          missed_, [](const MissedExhibit& missed) { return missed.exhibit.needed; });
      if (needed != missed_.end()) return {false, {Answer::Kind::kFailed, needed->reason}, missed_};
      Question shown = question;
      shown.parts.clear();
      for (const auto& open : open_) open->AddParts(frames_, shown.parts);
      shown.parts.insert(shown.parts.end(), question.parts.begin(), question.parts.end());
      Answer answer = model.Ask(shown);
      if (!Yield(answer)) return {true, std::move(answer), missed_};
    }
  }

 private:
  void Open(const Exhibit& exhibit, const Server& server) {
    if (!FileExists(exhibit.path)) {
      missed_.push_back({exhibit, MissCause::kNoFile, "there is no " + Printable(exhibit.path)});
      return;
    }
    try {
      open_.push_back(std::make_unique<OpenExhibit>(exhibit, server));
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kBadInput) throw;
      missed_.push_back({exhibit, MissCause::kUnreadable, error.what()});
    }
    Drop(&OpenExhibit::LacksTrack, MissCause::kNoSoundTrack,
         Printable(exhibit.path) + " has no sound track");
  }

  bool Drop(bool (OpenExhibit::*is)() const, MissCause cause, const std::string& reason) {
    for (const auto& open : open_) {
      if ((*open.*is)()) missed_.push_back({open->exhibit(), cause, reason});
    }
    return std::erase_if(open_, [&](const auto& open) { return (*open.*is)(); }) > 0;
  }

  // Gives up what the server will not take, and says whether there was any such.
  bool Yield(const Answer& answer) {
    if (answer.kind == Answer::Kind::kUnheard)
      return Drop(&OpenExhibit::IsSound, MissCause::kDeafJudge, answer.text);
    if (answer.kind == Answer::Kind::kUnseen)
      return Drop(&OpenExhibit::IsSampled, MissCause::kBlindJudge, answer.text);
    if (answer.kind != Answer::Kind::kTooLong) return false;
    frames_ /= 2;
    return frames_ > 0;
  }

  std::vector<std::unique_ptr<OpenExhibit>> open_;
  std::vector<MissedExhibit> missed_;
  // The most for each sampled video.
  int frames_ = 0;
};

}  // namespace

JudgeAnswer AskJudge(LanguageModel& model, const Question& question,
                     const std::vector<Exhibit>& exhibits) {
  return Showing(exhibits, model.server()).Ask(model, question);
}

bool HasSoundTrack(const std::filesystem::path& video) {
  try {
    return SoundTrackSeconds(video).has_value();
  } catch (const Error&) {
    return false;
  }
}

}  // namespace cineloom
