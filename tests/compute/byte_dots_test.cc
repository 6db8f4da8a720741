#include "compute/byte_dots.h"

#include <gmock/gmock.h>

#include "every_target.h"
#include "random_data.h"

namespace cineloom {
namespace {

TEST(ByteDotsTest, IsExactOnEveryTarget) {
  constexpr size_t kRows = 9;
  for (const size_t size : {1, 63, 64, 384, 777}) {
    SCOPED_TRACE(size);
    std::vector<int16_t> query;
    for (const float value : RandomFloats(size, 1, -16384, 16384))
      query.push_back(static_cast<int16_t>(value));
    const std::vector<uint8_t> bytes = RandomBytes(size * kRows, 2);
    const std::vector<int8_t> table(bytes.begin(), bytes.end());
    std::vector<int32_t> expected(kRows);
    for (size_t i = 0; i < table.size(); ++i) expected[i / size] += query[i % size] * table[i];
    OnEveryTarget([&] {
      std::vector<int32_t> dots(kRows);
      ByteDots(query, table, dots);
      EXPECT_EQ(dots, expected);
    });
  }
}

}  // namespace
}  // namespace cineloom
