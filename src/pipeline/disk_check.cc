#include "pipeline/disk_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/time.h"
#include "pipeline/job_spec.h"
#include "text/strings.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

// In megabytes: the least that real ones take, and the most that most do.
struct RoomNeeded {
  double least;
  double most;

  RoomNeeded operator*(double count) const { return {least * count, most * count}; }
  RoomNeeded operator+(RoomNeeded other) const { return {least + other.least, most + other.most}; }
};

constexpr RoomNeeded kRoomForAFilmHour{5, 50};
// The units' files, which go once the film's archive is written.
constexpr RoomNeeded kScratchForAFilmHour{5, 200};
constexpr RoomNeeded kRoomForAVideo{0.1, 50};

std::string CheckRoom(const fs::path& folder, RoomNeeded needed, const std::string& what) {
  std::error_code unknown;
  const double free = static_cast<double>(fs::space(folder, unknown).available) / 1e6;
  if (unknown || free >= needed.most) return "";
  const std::string text = fmt::format(
      "the disk of {} has {:.1f} MB of free space, and {} will take {:.1f} to {:.1f} MB",
      Printable(folder), free, what, needed.least, needed.most);
  if (free < needed.least)
    throw Error(ErrorKind::kUsage, text + "; make room, or choose another folder");
  return text;
}

}  // namespace

std::string CheckRoomForArchives(const fs::path& archives, const std::vector<FoundFilm>& films) {
  // A damaged header may claim any length, and must not hold up the other films.
  constexpr double kLongestBelievedSeconds = 12 * 3600;
  double seconds = 0;
  double longest = 0;
  for (const FoundFilm& film : films) {
    const double believed = std::min(film.seconds, kLongestBelievedSeconds);
    seconds += believed;
    longest = std::max(longest, believed);
  }
  return CheckRoom(archives,
                   kRoomForAFilmHour * (seconds / 3600) + kScratchForAFilmHour * (longest / 3600),
                   fmt::format("the analysis of {} of film", FormatDuration(seconds)));
}

std::string CheckRoomForEdits(const JobSpec& spec) {
  if (spec.estimate || !spec.stages.contains(kRenderStage) || !spec.study.variants.empty())
    return "";
  const int64_t count = std::ranges::count_if(
      spec.instructions, [&](const Instruction& one) { return !IsFolder(spec.edits / one.id()); });
  return CheckRoom(spec.edits, kRoomForAVideo * static_cast<double>(count),
                   Counted(count, "video"));
}

}  // namespace cineloom
