#include "cluster/fault_notes.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <iterator>
#include <utility>

#include "base/files.h"
#include "base/hash.h"
#include "cluster/unit_kinds.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kNotePrefix = "fault-";

}  // namespace

void AppendNote(const char* folder, const char* file, bool alone, std::string_view line) {
  std::array<char, 64> text{};
  size_t size = alone ? kAlonePrefix.copy(text.data(), text.size()) : 0;
  size += line.copy(text.data() + size, text.size() - size);
  mkdir(folder, 0777);
  const int note = open(file, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (note < 0) return;
  if (write(note, text.data(), size) > 0) fsync(note);
  close(note);
}

FaultNotes::FaultNotes(fs::path folder, bool retry) : folder_(std::move(folder)) {
  if (folder_.empty() || !IsFolder(folder_)) return;
  for (const fs::path& note : ListFolder(folder_)) {
    if (!note.filename().native().starts_with(kNotePrefix)) continue;
    if (retry) {
      std::error_code ignored;
      fs::resize_file(note, 0, ignored);
    }
    Reread(note);
  }
}

fs::path FaultNotes::PathOf(const std::string& item, const Unit& unit) const {
  if (folder_.empty()) return {};
  const std::string stage = KeyBuilder().Add(item).Add(StageOf(unit)).Add(InputOf(unit)).Finish();
  return folder_ / fmt::format("{}{}.{}", kNotePrefix, stage, PartOf(unit));
}

bool FaultNotes::Suspects(const fs::path& note) const {
  if (notes_.empty() || note.empty()) return false;
  const std::string stage = note.stem();
  const auto first = notes_.lower_bound(stage);
  return first != notes_.end() && first->first.starts_with(stage);
}

std::string FaultNotes::Conviction(const fs::path& note) const {
  if (notes_.empty() || note.empty()) return "";
  const std::string stage = note.stem();
  for (auto at = notes_.lower_bound(stage); at != notes_.end() && at->first.starts_with(stage);
       ++at) {
    if (!at->second.empty()) return at->second;
  }
  return "";
}

void FaultNotes::Learn(const fs::path& note, std::string_view text) {
  std::string& conviction = notes_[note.filename()];
  if (const size_t at = text.rfind(kAlonePrefix); at != std::string_view::npos) {
    text.remove_prefix(at + kAlonePrefix.size());
    conviction = text.substr(0, text.find('\n'));
  }
}

void FaultNotes::Reread(const fs::path& note) {
  std::ifstream file(note);
  if (file) Learn(note, std::string(std::istreambuf_iterator<char>(file), {}));
}

void FaultNotes::Add(const fs::path& note, bool alone, std::string_view line) {
  if (note.empty()) return;
  AppendNote(folder_.c_str(), note.c_str(), alone, line);
  Learn(note, fmt::format("{}{}", alone ? kAlonePrefix : "", line));
}

void FaultNotes::Clear(const fs::path& note) {
  if (notes_.empty() || notes_.erase(note.filename()) == 0) return;
  std::error_code ignored;
  fs::remove(note, ignored);
}

}  // namespace cineloom
