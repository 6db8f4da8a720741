#include "memory/link_text.h"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "inputs/sidecars.h"
#include "schema/memory.pb.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Strings = std::vector<std::string>;

constexpr int64_t kSecond = 90000;

Memory MemoryOf(int64_t seconds, const std::string& spoken = "") {
  Memory memory;
  memory.mutable_film()->set_ticks_per_second(kSecond);
  memory.mutable_film()->set_duration_ticks(seconds * kSecond);
  memory.mutable_media()->set_audio_language(spoken);
  return memory;
}

std::string Srt(const std::string& text) { return "1\n00:00:02,000 --> 00:00:03,500\n" + text; }

class LinkTextTest : public testing::Test {
 protected:
  // Each holds its own name as its one cue.
  void Write(const Strings& names) const {
    for (const std::string& name : names) folder.Write(name, Srt(name));
  }

  Strings Found(const std::string& film) const {
    Strings names;
    for (const SubtitleSidecar& sidecar : FindSidecars(folder.path() / film).subtitles) {
      names.push_back(sidecar.name + '=' + sidecar.tags.language);
    }
    return names;
  }

  Memory Link(Memory memory) const {
    LinkText(FindSidecars(folder.path() / "a.mkv"), memory);
    return memory;
  }

  std::string Dialogue(const Memory& before) const {
    const Memory memory = Link(before);
    return memory.lines().empty() ? "" : memory.lines(0).text();
  }

  ScratchFolder folder;
};

TEST_F(LinkTextTest, FindsEachFilmsOwnSidecars) {
  Write({"Alien.mkv", "Alien.2.mkv", "Alien.2.srt", "ALIEN.English.SRT", "Alien.en.hi.vtt",
         "Alien_zh-Hans.ass", "Aliens.srt", "Alien - Covenant.srt", "._Alien.srt",
         "Subs/Alien/2_French.srt", "Subs/German.srt"});
  EXPECT_THAT(Found("Alien.mkv"),
              ElementsAre("ALIEN.English.SRT=en", "Alien.en.hi.vtt=en", "Alien_zh-Hans.ass=zh",
                          "Subs/Alien/2_French.srt=fr"));
  EXPECT_THAT(Found("Alien.2.mkv"), ElementsAre("Alien.2.srt="));
}

TEST_F(LinkTextTest, AnyFileNameWorks) {
  Write({"活着 100% %03d.srt", "caf\xE9 [1].srt", "one/b.mkv", "one/subs/German.srt"});
  EXPECT_THAT(Found("活着 100% %03d.mov"), ElementsAre("活着 100% %03d.srt="));
  EXPECT_THAT(Found("caf\xE9 [1].mov"), ElementsAre("caf%E9 [1].srt="));
  EXPECT_THAT(Found("one/b.mkv"), ElementsAre("subs/German.srt=de"));
  EXPECT_THAT(Found("missing/b.mkv"), IsEmpty());
}

TEST_F(LinkTextTest, TheKeyFollowsNamesAndContentsButNotTheFolder) {
  const auto key = [&](const char* film) {
    return SidecarsKey(FindSidecars(folder.path() / film));
  };
  folder.Write("x/a.srt", "one");
  folder.Write("y/a.srt", "one");
  const std::string first = key("x/a.mkv");
  EXPECT_EQ(key("y/a.mkv"), first);
  folder.Write("y/a.srt", "two");
  EXPECT_NE(key("y/a.mkv"), first);
  std::filesystem::create_symlink("nowhere", folder.path() / "x/cast.json");
  EXPECT_NE(key("x/a.mkv"), first);
}

TEST_F(LinkTextTest, TheSpokenLanguageElseEnglishGivesTheLines) {
  Write({"a.de.srt", "a.en.sdh.srt", "a.en.srt", "a.fr.forced.srt", "a.descriptions.de.vtt"});
  EXPECT_EQ(Dialogue(MemoryOf(6, "de")), "a.de.srt");
  EXPECT_EQ(Dialogue(MemoryOf(6, "fr")), "a.en.srt");
  const Memory memory = Link(MemoryOf(6));
  std::vector<Track::Role> roles;
  for (const Track& track : memory.tracks()) roles.push_back(track.role());
  EXPECT_THAT(roles, ElementsAre(Track::ALTERNATE, Track::DESCRIPTION, Track::ALTERNATE,
                                 Track::DIALOGUE, Track::ALTERNATE));
  EXPECT_EQ(memory.cues_size(), 5);
}

TEST_F(LinkTextTest, ASidecarBeatsAnEmbeddedTrackOnlyInAsGoodALanguage) {
  Memory memory = MemoryOf(6, "en");
  Track& track = *memory.add_tracks();
  track.set_embedded(true);
  track.set_language("en");
  memory.add_cues()->set_text("Embedded");
  folder.Write("a.srt", Srt("我们回家吧"));
  EXPECT_EQ(Dialogue(memory), "Embedded");
  folder.Write("a.srt", Srt("What have you done?"));
  EXPECT_EQ(Dialogue(memory), "What have you done?");
}

TEST_F(LinkTextTest, ClipsCuesToTheFilm) {
  folder.Write("a.srt", Srt("In\n\n2\n00:00:09,000 --> 00:00:10,000\nOut"));
  const Memory memory = Link(MemoryOf(3));
  ASSERT_EQ(memory.lines_size(), 1);
  EXPECT_EQ(memory.lines(0).start_ticks(), 2 * kSecond);
  EXPECT_EQ(memory.lines(0).end_ticks(), 3 * kSecond);
  ASSERT_EQ(memory.notices_size(), 1);
  EXPECT_THAT(memory.notices(0).text(), HasSubstr("a.srt: 1 of 2 cues start after the film ends"));
}

TEST_F(LinkTextTest, VoicesBecomeCharacters) {
  folder.Write("cast.json", R"({"characters": ["Wrong"]})");
  folder.Write("a.cast.json", R"({"Title": "A", "year": "2012", "characters": [
    {"name": "Zoé", "aliases": ["Bo", "Mum", "Twin"]}, {"name": "Bo", "aliases": ["Twin"]}]})");
  folder.Write("a.vtt",
               "WEBVTT\n\n00:01.000 --> 00:02.000\n0<v ZOÉ>1<v bo>2<v mum>3<v Twin>4<v Cy>5\n\n"
               "00:02.000 --> 00:03.000\n<v CY>6");
  Memory before = MemoryOf(6);
  before.mutable_film()->set_title("Given");
  const Memory memory = Link(before);
  std::vector<int> speakers;
  for (const Line& line : memory.lines()) speakers.push_back(line.character());
  EXPECT_THAT(speakers, ElementsAre(-1, 0, 1, 0, -1, 2, 2));
  ASSERT_EQ(memory.characters_size(), 3);
  EXPECT_EQ(memory.characters(2).name(), "Cy");
  EXPECT_EQ(memory.film().title(), "Given");
  EXPECT_EQ(memory.film().year(), 2012);
}

TEST_F(LinkTextTest, ABadSidecarLeavesANoticeAndTheRestGoesOn) {
  Write({"a.fr.srt"});
  folder.Write("a.en.srt", "Not found");
  folder.Write("cast.json", "{\"characters\": [\n{\"actor\": \"Ann\"}]}");
  const Memory memory = Link(MemoryOf(6));
  EXPECT_EQ(memory.lines_size(), 1);
  ASSERT_EQ(memory.notices_size(), 2);
  EXPECT_THAT(memory.notices(0).text(), HasSubstr("a.en.srt: it is not SRT"));
  EXPECT_THAT(memory.notices(1).text(), HasSubstr("cast.json, line 2: this character has no"));
  EXPECT_EQ(memory.notices(1).severity(), Notice::ERROR);
  EXPECT_EQ(memory.notices(1).stage(), "link");
}

using LinkSharedTextTest = SharedFilesTest;

TEST_F(LinkSharedTextTest, EveryLineOfAPlayHasItsSpeaker) {
  Memory memory = MemoryOf(36000);
  LinkText(FindSidecars(Shared("opencine/plays/romeo-and-juliet/romeo-and-juliet.mp4")), memory);
  EXPECT_THAT(memory.notices(), IsEmpty());
  EXPECT_EQ(memory.film().title(), "Romeo and Juliet");
  EXPECT_THAT(memory.film().aliases(), ElementsAre("罗密欧与朱丽叶"));
  int by_romeo = 0;
  for (const Line& line : memory.lines()) {
    ASSERT_GE(line.character(), 0) << line.text();
    by_romeo += memory.characters(line.character()).name() == "Romeo" ? 1 : 0;
  }
  EXPECT_EQ(by_romeo, 357);
}

}  // namespace
}  // namespace cineloom
