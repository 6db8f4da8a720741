#include "memory/watched_film.h"

#include <cstring>
#include <utility>

#include "base/error.h"
#include "base/record_file.h"
#include "perceive/bars.h"

namespace cineloom {
namespace {

bool ReadObservation(RecordReader& reader, Observation& observation) {
  const std::optional<std::string> record = reader.Next();
  if (!record) return false;
  if (!observation.ParseFromString(*record) ||
      observation.frames().signatures().size() !=
          observation.frames().ticks_size() * sizeof(Signature)) {
    throw Error(ErrorKind::kSystem, "a watch unit's file has the wrong layout");
  }
  return true;
}

}  // namespace

WatchedFilm::WatchedFilm(std::vector<std::filesystem::path> files, Observed& observed)
    : files_(std::move(files)) {
  BarFinder bar_finder;
  Observation seen;
  for (int file = 0; file < std::ssize(files_); ++file) {
    RecordReader reader(files_[file]);
    for (int64_t offset = 0; ReadObservation(reader, seen); offset = reader.offset()) {
      frame_ticks_.insert(frame_ticks_.end(), seen.frames().ticks().begin(),
                          seen.frames().ticks().end());
      damaged_ += seen.frames().damaged();
      observed.MergeFrom(seen.sensed());
      if (seen.has_still()) stills_.push_back({seen.still().ticks(), file, offset});
      if (seen.still().has_margins()) bar_finder.Add(seen.still().margins());
    }
  }
  bars_ = bar_finder.Bars();
}

void WatchedFilm::ReadSignatures(const std::function<void(int64_t, const Signature&)>& take,
                                 const Checkpoint& checkpoint) const {
  Observation seen;
  Signature signature;
  for (size_t file = 0; file < files_.size(); ++file) {
    checkpoint(static_cast<double>(file) / static_cast<double>(files_.size()));
    RecordReader reader(files_[file]);
    while (ReadObservation(reader, seen)) {
      const char* bytes = seen.frames().signatures().data();
      for (const int64_t ticks : seen.frames().ticks()) {
        std::memcpy(&signature, bytes, sizeof signature);
        bytes += sizeof signature;
        take(ticks, CropSignature(signature, bars_));
      }
    }
  }
}

std::string WatchedFilm::ReadJpeg(const StillPlace& place) const {
  RecordReader reader(files_[place.file], place.offset);
  Observation seen;
  ReadObservation(reader, seen);
  return std::move(*seen.mutable_still()->mutable_jpeg());
}

}  // namespace cineloom
