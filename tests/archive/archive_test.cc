#include "archive/archive.h"

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include "base/error.h"
#include "base/files.h"
#include "schema/memory.pb.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

using testing::HasSubstr;

Memory Sample() {
  Memory memory;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(R"(
    film { id: "雨" aliases: ["a", ""] path: "/caf\351" duration_ticks: 9007199254740993
           picture_area { y: 4 } asked {} }
    media { mirrored: true audio_stream: -1 seek_points { position: -1 } }
    frame_ticks: [0, 40, 80]
    shots { end_ticks: 40 palette: [0.25, 0.75] }
    shots { transition: DISSOLVE }
    shots { palette: 1 }
    key_frames { shot: 0 }
    key_frames { shot: 2 ticks: 80 }
    lines { text: "Ça va?" character: -1 }
    characters { name: "Ida" }
    characters { name: "Bo" aliases: ["B", "Boris"] }
    statements { kind: ARC other: -1 text: "{c0} leaves" author: MODEL events: [0, 2] }
    narration { described_by: "m" }
  )",
                                                            &memory));
  Observed& observed = *memory.mutable_observed();
  observed.mutable_likeness()->set_face(0.4F);
  observed.mutable_picture_subtitles()->set_read(2);
  observed.add_faces()->add_embedding(1);
  observed.add_faces()->set_ticks(40);
  return memory;
}

// Longer than a chunk, so that pictures straddle them.
std::string Picture(int key_frame) {
  std::string bytes(70'000, static_cast<char>(key_frame));
  return bytes;
}

TEST(ArchiveTest, GivesBackWhatItWasGiven) {
  const ScratchFolder folder;
  const auto path = ArchivePath(folder.path(), "a");
  WriteArchive(path, Sample(), Picture);
  const ArchiveReader archive(path);
  EXPECT_EQ(archive.ReadAll().SerializeAsString(), Sample().SerializeAsString());
  EXPECT_EQ(archive.ReadJpeg(0), Picture(0));
  EXPECT_EQ(archive.ReadJpeg(1), Picture(1));

  const Memory part = archive.ReadOnly({Memory::kShotsFieldNumber});
  EXPECT_EQ(part.shots_size(), 3);
  EXPECT_EQ(part.lines_size(), 0);
}

TEST(ArchiveTest, AFailedWriteKeepsTheOldFile) {
  const ScratchFolder folder;
  const auto path = ArchivePath(folder.path(), "a");
  WriteArchive(path, Sample(), Picture);
  const auto fail = [](int) -> std::string { throw Error(ErrorKind::kStopped, "stopped"); };
  EXPECT_EQ(ErrorFrom([&] { WriteArchive(path, Sample(), fail); }), "stopped");
  EXPECT_EQ(ArchiveReader(path).ReadJpeg(1), Picture(1));
  EXPECT_EQ(ListFolder(folder.path()).size(), 1);
}

TEST(ArchiveTest, NoticesDamage) {
  const ScratchFolder folder;
  const auto path = ArchivePath(folder.path(), "a");
  WriteArchive(path, Sample(), Picture);
  const std::string whole = ReadFile(path);
  const auto verify = [&](const std::string& bytes) {
    return ErrorFrom([&] { ArchiveReader(folder.Write("b.h5", bytes)).Verify(); });
  };
  std::string changed = whole;
  changed[whole.find(std::string(1000, 1))] = 2;
  EXPECT_THAT(verify(changed), HasSubstr("b.h5: it is damaged"));
  EXPECT_THAT(verify(whole.substr(0, whole.size() / 2)), HasSubstr("b.h5: it is damaged"));
  EXPECT_THAT(verify("some notes"), HasSubstr("b.h5 is not a Cineloom archive"));
}

TEST(ArchiveTest, NoticesAChangedByteAnywhere) {
  const ScratchFolder folder;
  const auto path = ArchivePath(folder.path(), "a");
  WriteArchive(path, Sample(), Picture);
  const std::string whole = ReadFile(path);
  std::vector<size_t> places{whole.find("Boris"), whole.size() - 1, whole.size() - 48};
  for (size_t at = 0; at < whole.size(); at += at < 100 ? 1 : 997) places.push_back(at);
  for (const size_t at : places) {
    std::string changed = whole;
    changed.at(at) ^= 1;
    const auto copy = folder.Write("b.h5", changed);
    EXPECT_THAT(ErrorFrom([&] { const ArchiveReader checked(copy, ArchiveReader::Check::kFirst); }),
                HasSubstr("b.h5"))
        << at;
  }
}

TEST(ArchiveTest, AnOpenArchiveOutlastsItsReplacement) {
  const ScratchFolder folder;
  const auto path = ArchivePath(folder.path(), "a");
  WriteArchive(path, Sample(), Picture);
  const ArchiveReader archive(path);
  WriteArchive(path, Memory(), Picture);
  EXPECT_TRUE(archive.HasSeal());
  EXPECT_EQ(archive.Verify().shots_size(), 3);
}

}  // namespace
}  // namespace cineloom
