#include "cluster/last_words.h"

#include <gtest/gtest.h>

#include <csignal>

#include "base/files.h"
#include "cluster/fault_notes.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

class LastWordsTest : public testing::Test {
 protected:
  FaultNotes Notes() const { return {folder_.path(), /*retry=*/false}; }
  std::filesystem::path Note() const { return Notes().PathOf("film", Unit()); }

  Terms TermsOf(bool alone) const {
    Terms terms;
    terms.set_note(Note().native());
    terms.set_alone(alone);
    return terms;
  }

 private:
  ScratchFolder folder_;
};

TEST_F(LastWordsTest, ALackOfMemoryIsNotedUntilTheUnitEnds) {
  {
    const LastWords words(TermsOf(/*alone=*/true));
    LastWords::WatchMemory(int64_t{1} << 40);
    EXPECT_FALSE(Notes().Suspects(Note()));
    LastWords::WatchMemory(1024);
    EXPECT_EQ(Notes().Conviction(Note()), "ran out of memory");
  }
  EXPECT_FALSE(FileExists(Note()));
}

TEST_F(LastWordsTest, OnlyACrashAloneConvicts) {
  for (const bool alone : {false, true}) {
    const auto crash = [&] {
      LastWords::CatchCrashes();
      const LastWords words(TermsOf(alone));
      std::abort();
    };
    EXPECT_EXIT(crash(), testing::KilledBySignal(SIGABRT), "");
    EXPECT_TRUE(Notes().Suspects(Note()));
    EXPECT_EQ(Notes().Conviction(Note()), alone ? "crashed" : "");
  }
}

}  // namespace
}  // namespace cineloom
