#include "net/sha256.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <array>
#include <memory>

#include "base/error.h"
#include "base/files.h"
#include "net/retries.h"

namespace cineloom {
namespace {

class Hasher {
 public:
  Hasher() { Check(context_ ? EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) : 0); }

  void Add(std::string_view bytes) {
    Check(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()));
  }

  std::string Finish() {
    std::array<unsigned char, 32> digest{};
    Check(EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr));
    return fmt::format("{:02x}", fmt::join(digest, ""));
  }

 private:
  static void Check(int result) {
    if (result != 1) throw Error(ErrorKind::kSystem, "OpenSSL cannot compute SHA-256");
  }

  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context_{EVP_MD_CTX_new(),
                                                                   EVP_MD_CTX_free};
};

}  // namespace

std::string Sha256OfBytes(std::string_view bytes) {
  Hasher hasher;
  hasher.Add(bytes);
  return hasher.Finish();
}

std::string Sha256OfFile(const std::filesystem::path& path) {
  constexpr int64_t kPieceBytes = 1 << 20;
  const InputFile file(path);
  Hasher hasher;
  for (int64_t offset = 0; offset < file.size(); offset += kPieceBytes) {
    ThrowIfStopped();
    hasher.Add(file.Read(offset, kPieceBytes));
  }
  return hasher.Finish();
}

}  // namespace cineloom
