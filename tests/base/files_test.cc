#include "base/files.h"

#include <gmock/gmock.h>

#include <fstream>

#include "base/hash.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(FilesTest, UnpublishedFileLeavesTheOldContentAndNoLitter) {
  const ScratchFolder folder;
  const auto path = folder.Write("a", "old");
  {
    const PendingFile pending(path);
    std::ofstream(pending.path()) << "half of the new";
  }
  EXPECT_EQ(ReadFile(path), "old");
  EXPECT_THAT(ListFolder(folder.path()), ElementsAre(path));
}

TEST(FilesTest, RemovesOnlyPendingFiles) {
  const ScratchFolder folder;
  const auto kept = folder.Write(".notes", "mine");
  const PendingFile pending(folder.path() / "a");
  std::ofstream(pending.path()) << "half";
  RemovePendingFiles(folder.path());
  EXPECT_THAT(ListFolder(folder.path()), ElementsAre(kept));
}

TEST(FilesTest, ErrorsNameTheFileAndTheCause) {
  const ScratchFolder folder;
  EXPECT_THAT(ErrorFrom([&] { ReadFile(folder.path() / "a"); }), HasSubstr("/a: No such file"));
  EXPECT_THAT(ErrorFrom([&] { ReadFile(folder.path()); }), HasSubstr("not a regular file"));
  EXPECT_THAT(ErrorFrom([&] { ReadFile(folder.Write("b", "123"), 2); }), HasSubstr("limit is 2"));
  EXPECT_THAT(ErrorFrom([&] { PublishFile(folder.path() / "c/d", ""); }), HasSubstr("c/d: No"));
}

TEST(FilesTest, PrintableEscapesOnlyWhatIsNotText) {
  EXPECT_EQ(Printable("活着 100% 🎬.mov"), "活着 100% 🎬.mov");
  EXPECT_EQ(Printable("caf\xE9\n"), "caf%E9%0A");
  EXPECT_EQ(Printable("\xC0\xAF\xED\xA0\x80\xE4\xB8"), "%C0%AF%ED%A0%80%E4%B8");
}

TEST(HashTest, FieldBoundariesAndTypesChangeTheKey) {
  EXPECT_NE(KeyBuilder().Add("ab").Add("c").Finish(), KeyBuilder().Add("a").Add("bc").Finish());
  EXPECT_NE(KeyBuilder().Add("1").Finish(), KeyBuilder().Add(1).Finish());
}

TEST(HashTest, FingerprintSeesBothEndsOfALargeFileButNotItsName) {
  const ScratchFolder folder;
  const std::string middle(5 << 20, 'x');
  const std::string original = FingerprintFile(folder.Write("a", "<" + middle + ">"));
  EXPECT_EQ(FingerprintFile(folder.Write("b", "<" + middle + ">")), original);
  EXPECT_NE(FingerprintFile(folder.Write("c", "[" + middle + ">")), original);
  EXPECT_NE(FingerprintFile(folder.Write("d", "<" + middle + "]")), original);
}

}  // namespace
}  // namespace cineloom
