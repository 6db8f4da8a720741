#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace cineloom {

// 128 bits of XXH3, as 32 hexadecimal digits.
std::string HashBytes(std::string_view bytes);

// Builds a key from fields in order. Each field carries its length, so ("ab", "c") and ("a", "bc")
// differ. Never feed it serialised Protobuf messages: their bytes are not canonical.
class KeyBuilder {
 public:
  KeyBuilder& Add(std::string_view field);
  KeyBuilder& Add(int64_t field);
  std::string Finish() const { return HashBytes(fields_); }

 private:
  std::string fields_;
};

// Recognises a large file by its size and a hash of samples spread over it. Archives and edits
// store the result, so the recipe must never change.
std::string FingerprintFile(const std::filesystem::path& path);

}  // namespace cineloom
