#include "archive/seal.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"

namespace cineloom {
namespace {

// Archives store the result, so the recipe must never change.
constexpr std::string_view kSealStart = "cineloom-seal-1 ";
constexpr int64_t kSealBytes = kSealStart.size() + 32;
constexpr int64_t kSealedBlockBytes = 1 << 20;

// Fewer bytes if the file ends or cannot be read, which no seal will match.
std::string BytesAt(int descriptor, int64_t offset, int64_t count) {
  std::string bytes(count, '\0');
  int64_t done = 0;
  while (done < count) {
    const ssize_t got = pread(descriptor, &bytes[done], count - done, offset + done);
    if (got == 0 || (got < 0 && errno != EINTR)) break;
    done += std::max<ssize_t>(got, 0);
  }
  bytes.resize(done);
  return bytes;
}

std::string SealOf(int descriptor, int64_t size) {
  std::string hashes;
  for (int64_t at = 0; at < size; at += kSealedBlockBytes)
    hashes += HashBytes(BytesAt(descriptor, at, std::min(kSealedBlockBytes, size - at)));
  return std::string(kSealStart) + HashBytes(hashes);
}

}  // namespace

int64_t SizeOfOpenFile(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 ? status.st_size : 0;
}

int AppendSeal(const std::filesystem::path& file) {
  const int descriptor = open(file.c_str(), O_RDWR | O_APPEND | O_CLOEXEC);
  if (descriptor < 0) return errno;
  const std::string seal = SealOf(descriptor, SizeOfOpenFile(descriptor));
  errno = ENOSPC;  // A short write sets none.
  int code = write(descriptor, seal.data(), seal.size()) == kSealBytes ? 0 : errno;
  if (close(descriptor) != 0 && code == 0) code = errno;
  return code;
}

bool HasSealAt(int descriptor, int64_t size) {
  return BytesAt(descriptor, size, kSealBytes + 1) == SealOf(descriptor, size);
}

std::string ReadSeal(const std::filesystem::path& file) {
  try {
    const InputFile input(file);
    if (input.size() < kSealBytes) return {};
    std::string seal = input.Read(input.size() - kSealBytes, kSealBytes);
    return seal.starts_with(kSealStart) ? seal : "";
  } catch (const Error&) {
    return {};
  }
}

}  // namespace cineloom
