#include "memory/archive_corpus.h"

#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "schema/memory.pb.h"
#include "text/utf8.h"

namespace cineloom {

namespace fs = std::filesystem;

ArchiveStamp StampOfFile(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  const std::chrono::sys_time<std::chrono::nanoseconds> modified(
      std::chrono::seconds(status.st_mtim.tv_sec) +
      std::chrono::nanoseconds(status.st_mtim.tv_nsec));
  return {status.st_size, std::chrono::file_clock::from_sys(modified).time_since_epoch().count()};
}

// The listing itself tells folders from files, so a large corpus costs no stat here.
ArchiveCorpus::ArchiveCorpus(fs::path folder) : folder_(std::move(folder)) {
  std::error_code error;
  for (fs::directory_iterator entry(folder_, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (!entry->path().native().ends_with(kArchiveExtension)) continue;
    std::string id = entry->path().stem();
    std::error_code ignored;
    if (!id.starts_with('.') && IsValidUtf8(id) && !entry->is_directory(ignored))
      ids_.push_back(std::move(id));
  }
  if (error)
    throw Error(ErrorKind::kBadInput, "cannot list " + Printable(folder_) + ": " + error.message());
  std::ranges::sort(ids_);
}

const std::vector<ArchiveStamp>& ArchiveCorpus::Stamps() const {
  std::call_once(stamped_, [this] {
    stamps_.reserve(ids_.size());
    for (const std::string& id : ids_) stamps_.push_back(StampOfFile(ArchivePath(folder_, id)));
  });
  return stamps_;
}

std::shared_ptr<const Memory> ArchiveCorpus::Recall(const std::string& film_id) const {
  const fs::path path = ArchivePath(folder_, film_id);
  auto memory = std::make_shared<Memory>(ArchiveReader(path).ReadAllBut(
      {Memory::kFrameTicksFieldNumber, Memory::kObservedFieldNumber}));
  CheckMemory(*memory, path);
  // Swapped out, as clearing would keep their storage.
  google::protobuf::RepeatedPtrField<SeekPoint>().Swap(
      memory->mutable_media()->mutable_seek_points());
  return memory;
}

std::vector<int64_t> ArchiveCorpus::FrameTicks(const std::string& film_id) const {
  const Memory memory =
      ArchiveReader(ArchivePath(folder_, film_id)).ReadOnly({Memory::kFrameTicksFieldNumber});
  return {memory.frame_ticks().begin(), memory.frame_ticks().end()};
}

std::vector<std::pair<int64_t, int64_t>> ArchiveCorpus::SpeechTicks(
    const std::string& film_id) const {
  const Observed observed =
      ArchiveReader(ArchivePath(folder_, film_id)).ReadObserved({Observed::kSpeechFieldNumber});
  std::vector<std::pair<int64_t, int64_t>> ticks;
  for (const Speech& row : observed.speech())
    ticks.emplace_back(row.start_ticks(), row.end_ticks());
  return ticks;
}

std::string ArchiveCorpus::Key() const {
  KeyBuilder key;
  for (size_t film = 0; const ArchiveStamp& stamp : Stamps())
    key.Add(ids_[film++]).Add(stamp.bytes).Add(stamp.modified);
  return key.Finish();
}

void CheckMemory(const Memory& memory, const fs::path& archive) {
  const auto within = [](int index, int count) { return index >= 0 && index < count; };
  const auto all_within = [&](const auto& rows, int count) {
    return std::ranges::all_of(rows, [&](int row) { return within(row, count); });
  };
  const auto spans = [&](int first, int length, int count) {
    return within(first, count) && length > 0 && length <= count - first;
  };
  const auto is_character = [&](int index) {
    return index == -1 || within(index, memory.characters_size());
  };
  const Observed& observed = memory.observed();
  // The observations may have been left unread.
  const auto is_face = [&](int row) {
    return !memory.has_observed() || within(row, observed.faces_size());
  };
  const auto fits = [&](const Appearance& one) {
    return within(one.shot(), memory.shots_size()) && is_character(one.character()) &&
           std::ranges::all_of(one.faces(), is_face);
  };
  const bool sound =
      memory.film().ticks_per_second() > 0 && memory.shots_size() > 0 &&
      memory.media().rate_num() > 0 && memory.media().rate_den() > 0 &&
      std::ranges::all_of(
          memory.key_frames(),
          [&](const KeyFrame& frame) { return within(frame.shot(), memory.shots_size()); }) &&
      std::ranges::all_of(memory.events(),
                          [&](const Event& event) {
                            return spans(event.first_shot(), event.shot_count(),
                                         memory.shots_size()) &&
                                   all_within(event.key_shots(), memory.shots_size()) &&
                                   all_within(event.participants(), memory.characters_size());
                          }) &&
      std::ranges::all_of(memory.acts(),
                          [&](const Act& act) {
                            return spans(act.first_event(), act.event_count(),
                                         memory.events_size()) &&
                                   all_within(act.events(), memory.events_size());
                          }) &&
      std::ranges::all_of(memory.statements(),
                          [&](const Statement& one) {
                            return is_character(one.character()) && is_character(one.other()) &&
                                   all_within(one.events(), memory.events_size());
                          }) &&
      std::ranges::all_of(
          memory.cues(),
          [&](const Cue& cue) { return within(cue.track(), memory.tracks_size()); }) &&
      std::ranges::all_of(memory.lines(), is_character, &Line::character) &&
      std::ranges::all_of(memory.appearances(), fits) &&
      (observed.lips().empty() || observed.lips_size() == observed.faces_size());
  if (!sound) {
    throw Error(ErrorKind::kBadInput,
                "cannot read " + Printable(archive) +
                    ": its parts do not fit together; analyse its film again");
  }
}

}  // namespace cineloom
