#include "render/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "base/files.h"
#include "media/audio_reader.h"
#include "media/painting.h"

namespace cineloom {
namespace {

using RenderFault = std::optional<std::string>;

constexpr int kLevels = VideoTrace::kLevelsPerSecond;
constexpr double kMostSyncErrorSeconds = 0.02;

RenderFault FaultInShape(const DecodedVideo& found, const VideoTrace& meant) {
  // AAC comes in frames of this length.
  constexpr int64_t kMostPadding = 1024;
  const VideoTrace& trace = found.trace;
  if (trace.lumas.empty()) return "it has no picture";
  if (trace.samples == 0) return "it has no sound";
  if (found.damaged > 0) return fmt::format("{} of its packets are damaged", found.damaged);
  if (trace.width != meant.width || trace.height != meant.height) {
    return fmt::format("it is {}x{}, not {}x{}", trace.width, trace.height, meant.width,
                       meant.height);
  }
  if (trace.lumas.size() != meant.lumas.size()) {
    return fmt::format("it has {} frames, not {}", trace.lumas.size(), meant.lumas.size());
  }
  if (found.mistimed > 0) return fmt::format("{} of its frames come off time", found.mistimed);
  if (std::abs(trace.samples - meant.samples) > kMostPadding) {
    return fmt::format("its sound lasts {:.3f} s, not {:.3f} s",
                       Time{trace.samples, kSampleTime}.Seconds(),
                       Time{meant.samples, kSampleTime}.Seconds());
  }
  return std::nullopt;
}

RenderFault FaultInPictures(const VideoTrace& found, const VideoTrace& meant, Rational rate) {
  // The coarsest quality moves a picture's mean by less.
  constexpr int kMostLumaError = 14;
  for (int64_t frame = 0; frame < std::ssize(meant.lumas); ++frame) {
    if (std::abs(found.lumas[frame] - meant.lumas[frame]) <= kMostLumaError) continue;
    return fmt::format("its picture is {} at {}",
                       found.lumas[frame] <= kBlackLuma + 2 ? "black" : "not the timeline's",
                       FormatClock(Time{frame, rate.Inverse()}.Seconds()));
  }
  return std::nullopt;
}

// By how much the sound comes late, if its swells fit the meant ones far better so.
double SoundLagSeconds(const VideoTrace& found, const VideoTrace& meant) {
  constexpr int kMostLag = kLevels / 2;
  const auto levels_of = [](std::vector<float> energies) {
    for (float& energy : energies) energy = std::sqrt(energy);
    return energies;
  };
  const std::vector<float> heard = levels_of(found.energies);
  const std::vector<float> wanted = levels_of(meant.energies);
  const int64_t count = std::min(std::ssize(heard), std::ssize(wanted));
  const int reach = static_cast<int>(std::min<int64_t>(kMostLag, count / 4));
  const auto misfit = [&](int lag) {
    double sum = 0;
    for (int64_t i = reach; i < count - reach; ++i) sum += std::abs(heard[i + lag] - wanted[i]);
    return sum;
  };
  // A steady tone fits anywhere, so a lag must also mend a tenth of the sound.
  double best =
      std::min(misfit(0) / 3, misfit(0) - std::accumulate(wanted.begin(), wanted.end(), 0.0) / 10);
  int best_lag = 0;
  for (int lag = -reach; lag <= reach && best > 0; ++lag) {
    if (const double now = misfit(lag); now < best) {
      best = now;
      best_lag = lag;
    }
  }
  return static_cast<double>(best_lag) / kLevels;
}

RenderFault FaultInSound(const DecodedVideo& found, const VideoTrace& meant) {
  const double lag = found.sound_delay_seconds + SoundLagSeconds(found.trace, meant);
  if (std::abs(lag) > kMostSyncErrorSeconds) {
    return fmt::format("its sound comes {:.0f} ms {}", std::abs(lag) * 1000,
                       lag > 0 ? "late" : "early");
  }
  // In each tenth of a second, what is above -50 dB must not have lost 30 dB.
  constexpr int64_t kWindow = kLevels / 10;
  constexpr double kAudibleEnergy = 1e-5 * kChannels * kSampleRate / 10;
  const std::vector<float>& heard = found.trace.energies;
  const int64_t count = std::min(std::ssize(heard), std::ssize(meant.energies));
  for (int64_t at = 0; at + kWindow <= count; at += kWindow) {
    const auto energy = [&](const std::vector<float>& all) {
      return std::accumulate(all.begin() + at, all.begin() + at + kWindow, 0.0);
    };
    if (energy(meant.energies) > kAudibleEnergy && energy(heard) < energy(meant.energies) / 1000) {
      return "it is silent at " + FormatClock(static_cast<double>(at) / kLevels);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> FaultIn(const DecodedVideo& found, const VideoTrace& meant,
                                   Rational rate) {
  if (RenderFault fault = FaultInShape(found, meant)) return fault;
  if (RenderFault fault = FaultInPictures(found.trace, meant, rate)) return fault;
  return FaultInSound(found, meant);
}

std::optional<std::string> PublishChecked(
    const std::filesystem::path& path, Rational rate,
    const std::function<VideoTrace(const std::filesystem::path&)>& write,
    const Checkpoint& checkpoint) {
  const auto attempt = [&]() -> RenderFault {
    PendingFile file(path);
    const VideoTrace meant = write(file.path());
    try {
      RenderFault fault = FaultIn(DecodeVideo(file.path(), rate, checkpoint), meant, rate);
      if (fault) return fault;
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::kStopped) throw;
      return error.what();
    }
    file.Publish();
    return std::nullopt;
  };
  RenderFault first = attempt();
  if (const RenderFault second = first ? attempt() : std::nullopt) {
    throw Error(ErrorKind::kSystem,
                fmt::format("{} failed its check twice, and was not kept: {}; is the disk sound?",
                            Printable(path), *second));
  }
  return first;
}

}  // namespace cineloom
