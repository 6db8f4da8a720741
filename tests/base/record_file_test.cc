#include "base/record_file.h"

#include <gtest/gtest.h>

#include "support/test_files.h"

namespace cineloom {
namespace {

TEST(RecordFileTest, IsWholeOnlyWhenPublishedAndUntouched) {
  const ScratchFolder folder;
  const auto path = folder.path() / "records";
  RecordWriter writer(path);
  writer.Add("one");
  writer.Add("two");
  EXPECT_FALSE(IsWholeRecordFile(path));
  writer.Publish();
  EXPECT_TRUE(IsWholeRecordFile(path));

  RecordReader reader(path);
  EXPECT_EQ(reader.Next(), "one");
  EXPECT_EQ(RecordReader(path, reader.offset()).Next(), "two");

  const std::string whole = ReadFile(path);
  for (size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 1;
    EXPECT_FALSE(IsWholeRecordFile(folder.Write("changed", changed))) << at;
    EXPECT_FALSE(IsWholeRecordFile(folder.Write("short", whole.substr(0, at)))) << at;
  }
}

}  // namespace
}  // namespace cineloom
