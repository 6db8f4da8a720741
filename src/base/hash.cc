#include "base/hash.h"

#include <fmt/format.h>
#include <xxhash.h>

#include "base/files.h"

namespace cineloom {

std::string HashBytes(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

KeyBuilder& KeyBuilder::Add(std::string_view field) {
  fields_ += fmt::format("{}:{}", field.size(), field);
  return *this;
}

KeyBuilder& KeyBuilder::Add(int64_t field) {
  fields_ += fmt::format("#{};", field);
  return *this;
}

std::string FingerprintFile(const std::filesystem::path& path) {
  constexpr int64_t kSamples = 32;
  constexpr int64_t kSampleBytes = 64 << 10;
  const InputFile file(path);
  const int64_t size = file.size();
  std::string samples;
  if (size <= kSamples * kSampleBytes) {
    samples = file.Read(0, size);
  } else {
    for (int64_t i = 0; i < kSamples; ++i) {
      samples += file.Read((size - kSampleBytes) * i / (kSamples - 1), kSampleBytes);
    }
  }
  return fmt::format("{}-{}", size, HashBytes(samples));
}

}  // namespace cineloom
