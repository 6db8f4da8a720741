#include "llm/reply_cache.h"

#include <gmock/gmock.h>

#include "base/files.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class ReplyCacheTest : public testing::Test {
 protected:
  static void Keep(ReplyCache& cache, const std::string& key, const std::string& text) {
    cache.Keep(key, {Reply::Ending::kCutOff, text, 7, 3}, "model", "describe");
  }
  std::string Found(const std::string& key) const {
    return ReplyCache(path_).Find(key).value_or(Reply{.text = "(none)"}).text;
  }

  ScratchFolder folder_;
  fs::path path_ = folder_.path() / "replies/film.jsonl";
  fs::path segments_ = folder_.path() / "replies/film.jsonl.segments";
};

TEST_F(ReplyCacheTest, MakesNoFileWithoutAReply) {
  EXPECT_EQ(Found("a"), "(none)");
  MergeReplies(path_);
  EXPECT_TRUE(ListFolder(folder_.path()).empty());
}

TEST_F(ReplyCacheTest, MergesToTheSameBytesWhoeverWrote) {
  const fs::path other = folder_.path() / "other.jsonl";
  {
    ReplyCache first(path_);
    ReplyCache second(path_);
    ReplyCache alone(other);
    Keep(first, "b", "two\n\"lines\" 好");
    Keep(first, "a", "y");
    Keep(second, "a", "x");
    Keep(alone, "a", "x");
    Keep(alone, "b", "two\n\"lines\" 好");
  }
  EXPECT_EQ(Found("a"), "x");
  MergeReplies(path_);
  MergeReplies(other);
  EXPECT_THAT(ListFolder(path_.parent_path()), ElementsAre(path_));
  EXPECT_EQ(ReadFile(path_), ReadFile(other));
  EXPECT_EQ(Found("b"), "two\n\"lines\" 好");
}

TEST_F(ReplyCacheTest, OutlivesACrashWhileMerging) {
  ReplyCache cache(path_);
  Keep(cache, "a", "x");
  const std::string segment = ReadFile(ListFolder(segments_).at(0));
  MergeReplies(path_);
  folder_.Write(segments_ / "left.jsonl", segment);
  MergeReplies(path_);
  EXPECT_EQ(ReadFile(path_), segment);
}

TEST_F(ReplyCacheTest, LosesOnlyWhatIsTornOrAltered) {
  ReplyCache cache(path_);
  for (const char* key : {"a", "b", "c"}) Keep(cache, key, std::string("text of ") + key);
  const fs::path segment = ListFolder(segments_).at(0);
  std::string bytes = ReadFile(segment);
  bytes[bytes.find("text of a")] = 'n';
  folder_.Write(segment, bytes.substr(0, bytes.size() - 9));
  EXPECT_EQ(Found("a"), "(none)");
  EXPECT_EQ(Found("b"), "text of b");
  EXPECT_EQ(Found("c"), "(none)");
}

TEST_F(ReplyCacheTest, LeavesANewerFormatAlone) {
  const std::string newer = "{\"format_version\":2}\n";
  ReplyCache cache(path_);
  Keep(cache, "a", "x");
  folder_.Write(path_, newer);
  EXPECT_THAT(ErrorFrom([&] { Found("a"); }), HasSubstr("format version 2"));
  EXPECT_THAT(ErrorFrom([&] { MergeReplies(path_); }), HasSubstr("upgrade"));
  EXPECT_EQ(ReadFile(path_), newer);
}

}  // namespace
}  // namespace cineloom
