#include "base/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include "base/error.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPendingPrefix = ".cineloom-pending-";

[[noreturn]] void Fail(ErrorKind kind, std::string_view verb, const fs::path& path,
                       std::string_view cause) {
  throw Error(kind, fmt::format("cannot {} {}: {}", verb, Printable(path), cause));
}

// The length of the well-formed UTF-8 sequence that starts `text`, or 0.
size_t SequenceLength(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const size_t length = std::countl_one(lead);
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  char32_t code = lead & (0x7F >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3F);
  }
  const char32_t least = length == 2 ? 0x80 : 1 << (5 * length - 4);
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= least && code <= 0x10FFFF && !surrogate ? length : 0;
}

// Returns errno, or 0.
int Sync(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return errno;
  const int code = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  return code;
}

// Returns errno, or 0.
int WriteAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return errno;
    bytes.remove_prefix(std::max<ssize_t>(count, 0));
  }
  return 0;
}

}  // namespace

std::string Printable(const fs::path& path) {
  std::string result;
  for (std::string_view rest = path.native(); !rest.empty();) {
    const auto lead = static_cast<unsigned char>(rest[0]);
    const size_t length = lead < 0x20 || lead == 0x7F ? 0 : SequenceLength(rest);
    result += length == 0 ? fmt::format("%{:02X}", lead) : std::string(rest.substr(0, length));
    rest.remove_prefix(std::max<size_t>(length, 1));
  }
  return result;
}

std::string SystemErrorText(int code) { return std::generic_category().message(code); }

// Without O_NONBLOCK, opening a named pipe would wait for ever.
InputFile::InputFile(fs::path path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) Fail(ErrorKind::kBadInput, "read", path_, SystemErrorText(errno));
  struct stat status{};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
    close(descriptor_);
    Fail(ErrorKind::kBadInput, "read", path_, "it is not a regular file");
  }
  size_ = status.st_size;
}

InputFile::~InputFile() { close(descriptor_); }

std::string InputFile::Read(int64_t offset, int64_t count) const {
  std::string bytes(std::max<int64_t>(std::min(count, size_ - offset), 0), '\0');
  size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t got = pread(descriptor_, &bytes[done], bytes.size() - done, offset + done);
    if (got == 0) break;
    if (got < 0 && errno != EINTR) {
      Fail(ErrorKind::kBadInput, "read", path_, SystemErrorText(errno));
    }
    done += std::max<ssize_t>(got, 0);
  }
  bytes.resize(done);
  return bytes;
}

std::string ReadFile(const fs::path& path, int64_t max_bytes) {
  const InputFile file(path);
  if (file.size() > max_bytes) {
    Fail(ErrorKind::kBadInput, "read", path,
         fmt::format("it has {} bytes, and the limit is {}", file.size(), max_bytes));
  }
  return file.Read(0, file.size());
}

bool FileExists(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool IsFolder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

void RemoveTree(const fs::path& path) {
  std::error_code error;
  fs::remove_all(path, error);
  if (error) Fail(ErrorKind::kSystem, "remove", path, error.message());
}

std::vector<fs::path> ListFolder(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    paths.push_back(entry->path());
  }
  if (error) Fail(ErrorKind::kBadInput, "list", folder, error.message());
  std::ranges::sort(paths);
  return paths;
}

void MakeFolders(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) Fail(ErrorKind::kSystem, "make the folder", folder, error.message());
}

// Beside the target, as rename cannot cross file systems; random, as ranks on many hosts may race.
PendingFile::PendingFile(fs::path target) : target_(std::move(target)) {
  std::random_device random;
  temporary_ =
      target_.parent_path() / fmt::format("{}{:08x}{:08x}", kPendingPrefix, random(), random());
}

PendingFile::~PendingFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void PendingFile::Publish() {
  int code = Sync(temporary_);  // A full disk may be reported only here.
  if (code == 0 && rename(temporary_.c_str(), target_.c_str()) != 0) code = errno;
  if (code != 0) Fail(ErrorKind::kSystem, "write", target_, SystemErrorText(code));
  temporary_.clear();
  Sync(fs::absolute(target_).parent_path());  // Not every file system can sync a folder.
}

void PublishFile(const fs::path& path, std::string_view bytes) {
  PendingFile pending(path);
  const int descriptor =
      open(pending.path().c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) Fail(ErrorKind::kSystem, "write", path, SystemErrorText(errno));
  int code = WriteAll(descriptor, bytes);
  if (close(descriptor) != 0 && code == 0) code = errno;
  if (code != 0) Fail(ErrorKind::kSystem, "write", path, SystemErrorText(code));
  pending.Publish();
}

void RemovePendingFiles(const fs::path& folder) {
  if (!IsFolder(folder)) return;
  for (const fs::path& path : ListFolder(folder)) {
    if (path.filename().native().starts_with(kPendingPrefix)) unlink(path.c_str());
  }
}

}  // namespace cineloom
