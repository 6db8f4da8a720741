#include "llm/json_lines.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/progress.h"
#include "llm/json.h"
#include "text/strings.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

constexpr int kFormatVersion = 1;
constexpr std::string_view kChecksumField = R"(,"checksum":")";

std::string Sealed(std::string_view head) {
  return fmt::format("{}{}{}\"}}\n", head, kChecksumField, HashBytes(head));
}

JsonRecord RecordOf(const Json& object) {
  JsonRecord record;
  for (const auto& [name, value] : object.items()) {
    if (value.is_string()) record.Add(name, value.get<std::string>());
    if (value.is_number_integer()) record.Add(name, value.get<int64_t>());
    if (value.is_number_float()) record.Add(name, value.get<double>());
  }
  return record;
}

// Not every file system can.
void SyncFolder(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace

JsonRecord& JsonRecord::Add(std::string name, Value value) {
  fields_.emplace_back(std::move(name), std::move(value));
  return *this;
}

const JsonRecord::Value* JsonRecord::Find(std::string_view name) const {
  const auto found = std::ranges::find(fields_, name, &decltype(fields_)::value_type::first);
  return found != fields_.end() ? &found->second : nullptr;
}

std::string JsonRecord::Text(std::string_view name) const {
  const auto* text = std::get_if<std::string>(Find(name));
  return text != nullptr ? *text : "";
}

double JsonRecord::Number(std::string_view name) const {
  const auto* number = std::get_if<double>(Find(name));
  return number != nullptr ? *number : static_cast<double>(Integer(name));
}

int64_t JsonRecord::Integer(std::string_view name) const {
  const auto* number = std::get_if<int64_t>(Find(name));
  return number != nullptr ? *number : 0;
}

std::string JsonRecord::Line() const {
  Json object;
  object["format_version"] = kFormatVersion;
  for (const auto& field : fields_) {
    std::visit([&](const auto& value) { object[field.first] = value; }, field.second);
  }
  std::string head = PrintJson(object);
  head.pop_back();
  return Sealed(head);
}

void ReadJsonLines(const fs::path& path,
                   const std::function<void(const JsonRecord&, const std::string& line)>& visit) {
  if (!FileExists(path)) return;
  const InputFile readable(path);  // Says why not, which a stream cannot.
  std::ifstream stream(path, std::ios::binary);
  int altered = 0;
  for (std::string written; std::getline(stream, written);) {
    const std::string line = std::string(Trim(written)) + '\n';
    const Json object = ParseJson(line);
    if (!object.is_object()) continue;
    if (const int version = CountAt(object, "format_version"); version > kFormatVersion) {
      throw NewerFormatError(Printable(path), version, kFormatVersion);
    }
    if (line == Sealed(std::string_view(line).substr(0, line.rfind(kChecksumField)))) {
      visit(RecordOf(object), line);
    } else {
      ++altered;
    }
  }
  if (!stream.eof()) {
    throw Error(ErrorKind::kSystem,
                fmt::format("cannot read {}: {}", Printable(path), SystemErrorText(errno)));
  }
  if (altered > 0) {
    Log(fmt::format("{}: ignoring {} with a wrong checksum", Printable(path),
                    Counted(altered, "line")));
  }
}

LineAppender::~LineAppender() {
  if (descriptor_ >= 0) close(descriptor_);
}

// The file is closed, so that the next write mends what this one tore.
void LineAppender::Fail() {
  const std::string cause = SystemErrorText(errno);
  if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
  throw Error(ErrorKind::kSystem, fmt::format("cannot write {}: {}", Printable(path_), cause));
}

void LineAppender::Open() {
  const fs::path folder = fs::absolute(path_).parent_path();
  MakeFolders(folder);
  descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor_ < 0) Fail();
  SyncFolder(folder);
  SyncFolder(folder.parent_path());
  // A torn line must not take the next one with it.
  const off_t size = lseek(descriptor_, 0, SEEK_END);
  char last = '\n';
  if (size > 0 && pread(descriptor_, &last, 1, size - 1) < 0) Fail();
  if (last != '\n') Write("\n");
}

void LineAppender::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno != EINTR) {
      Fail();
    }
  }
}

void LineAppender::Append(std::string_view lines) {
  if (descriptor_ < 0) Open();
  Write(lines);
}

void LineAppender::Sync() {
  if (descriptor_ >= 0 && fdatasync(descriptor_) != 0) Fail();
}

}  // namespace cineloom
