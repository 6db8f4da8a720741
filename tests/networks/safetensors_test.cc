#include "networks/safetensors.h"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "support/test_files.h"

namespace cineloom {
namespace {

constexpr std::string_view kTable =
    R"({"__metadata__":{"format":"pt"},"t":{"dtype":"F32","shape":[2,2],"data_offsets":[0,16]}})";

template <typename Value>
std::string BytesOf(Value value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
  return {bytes.begin(), bytes.end()};
}

std::string TensorFile(std::string_view header, float last = 4) {
  return BytesOf(header.size()) + std::string(header) + BytesOf(std::array{1.F, 2.F, 3.F, last});
}

std::string RefusalOf(const std::string& bytes) {
  const ScratchFolder folder;
  return ErrorFrom([&] { Safetensors(folder.Write("file", bytes)).Read("t", {2, 2}); });
}

std::string RefusalWith(std::string_view part, std::string_view replacement) {
  std::string header(kTable);
  return RefusalOf(TensorFile(header.replace(header.find(part), part.size(), replacement)));
}

TEST(SafetensorsTest, ReadsTensorsAndRows) {
  const ScratchFolder folder;
  const Safetensors file(folder.Write("file", TensorFile(kTable)));
  EXPECT_THAT(file.Read("t", {2, 2}), testing::ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(file.ReadRow("t", 1, 2), testing::ElementsAre(3, 4));
  EXPECT_EQ(ErrorFrom([&] { file.ReadRow("t", 2, 2); }), "its t has no row 2");
}

TEST(SafetensorsTest, AFileCutAnywhereIsRefused) {
  const std::string whole = TensorFile(kTable);
  for (size_t size = 0; size < whole.size(); ++size) {
    EXPECT_EQ(RefusalOf(whole.substr(0, size)),
              size < 9 ? "it is no safetensors file" : "it is cut short");
  }
}

TEST(SafetensorsTest, EachFaultIsNamed) {
  EXPECT_EQ(RefusalOf("<!DOCTYPE html><title>Sign in</title>"), "it is no safetensors file");
  EXPECT_EQ(RefusalWith("]}}", "]}"), "its header is damaged");
  EXPECT_EQ(RefusalWith("[0,16]", "[-8,8]"), "its header is damaged");
  EXPECT_EQ(RefusalWith("[0,16]", "[0]"), "its header is damaged");
  EXPECT_EQ(RefusalWith("F32", "BF16"), "its t should be F32, but is BF16");
  EXPECT_EQ(RefusalWith("[2,2]", "[4,1]"), "its t should be [2, 2], but is [4, 1]");
  EXPECT_EQ(RefusalWith("[0,16]", "[0,12]"), "its t is not as large as its shape says");
  EXPECT_EQ(RefusalWith("\"t\"", "\"u\""), "it is another network, with no t");
  EXPECT_EQ(RefusalOf(TensorFile(kTable, NAN)), "its t holds values that are no numbers");
}

}  // namespace
}  // namespace cineloom
