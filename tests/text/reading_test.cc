#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "support/test_files.h"
#include "text/csv.h"
#include "text/decode.h"
#include "text/language.h"
#include "text/text_file.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

using std::string_view_literals::operator""sv;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(OneLineTest, JoinsLinesAsTheScriptWants) {
  EXPECT_EQ(OneLine(" Wait,\r\n\u00A0 Ann\t"), "Wait, Ann");
  EXPECT_EQ(OneLine("你好，\n回家吧 好"), "你好，回家吧 好");
  EXPECT_EQ(OneLine("집에\n갑시다"), "집에 갑시다");
}

TEST(OneLineTest, GivesValidTextWithoutControls) {
  EXPECT_EQ(OneLine("a\0b\xFF\u200E\x1B[32mz"sv), "ab\uFFFDz");
}

TEST(NameKeyTest, IgnoresCaseWidthAndComposition) {
  EXPECT_EQ(NameKey("ZOE\u0301  Ｂ"), NameKey("zoé b"));
  EXPECT_NE(NameKey("Zoe"), NameKey("Zoé"));
}

TEST(DecodeTextTest, ReadsUnicodeWithOrWithoutAMark) {
  for (const std::string_view bytes : {"\uFEFFRain"sv, "\xFF\xFER\0a\0i\0n\0"sv, "\0R\0a\0i\0n"sv,
                                       "\xFF\xFE\0\0R\0\0\0a\0\0\0i\0\0\0n\0\0\0"sv}) {
    EXPECT_EQ(DecodeText(bytes).text, "Rain");
    EXPECT_EQ(DecodeText(bytes).certainty, Certainty::kSure);
  }
}

TEST(DecodeTextTest, KnowsShortTextByItsShape) {
  EXPECT_EQ(DecodeText("\xD6\xBB\xD2\xAA\xD3\xEA").text, "只要雨");
  const DecodedText western = DecodeText("Adi\xF3s, se\xF1or");
  EXPECT_EQ(western.text, "Adiós, señor");
  EXPECT_EQ(western.certainty, Certainty::kLikely);
}

TEST(DecodeTextTest, TheLanguageSettlesDoubt) {
  const std::string_view bytes = "Uka\x9E \xF8\x65ku";
  EXPECT_EQ(DecodeText(bytes).certainty, Certainty::kUnsure);
  EXPECT_EQ(DecodeText(bytes, "cs").text, "Ukaž řeku");
  EXPECT_EQ(DecodeText(bytes, "da").text, "Ukaž øeku");
}

TEST(DecodeTextTest, AStrayByteDoesNotSpoilUtf8) {
  EXPECT_EQ(DecodeText("我们回家吧 caf\xE9").text, "我们回家吧 café");
}

TEST(TextFileTest, NormalisesLineEndsAndDropsAFence) {
  const ScratchFolder folder;
  const TextFile file(folder.Write("a", "```csv\r\na\rb\r\r\n\uFEFFc\n```\n\x1A"),
                      ErrorKind::kUsage);
  EXPECT_EQ(file.text(), "\na\nb\nc\n");
}

TEST(TextFileTest, NamesWhatIsNotText) {
  const ScratchFolder folder;
  const auto error = [&](std::string_view bytes) {
    return ErrorFrom([&] { const TextFile file(folder.Write("a.csv", bytes), ErrorKind::kUsage); });
  };
  EXPECT_THAT(error("PK\x03\x04..."), HasSubstr("a.csv: it is a workbook"));
  EXPECT_THAT(error("\0\0\0\x18\x01\x02\x03\x04mp42"sv), HasSubstr("not a text file"));
}

TEST(LanguageTest, NormalisesCodesAndNames) {
  for (const char* tag : {"en", "eng", "en-US", "English"}) EXPECT_EQ(NormaliseLanguage(tag), "en");
  for (const char* tag : {"chi", "zho", "zh-Hans", "CHS", "中文"}) {
    EXPECT_EQ(NormaliseLanguage(tag), "zh");
  }
  for (const char* tag : {"fre", "fra", "Français"}) EXPECT_EQ(NormaliseLanguage(tag), "fr");
  for (const char* tag : {"", "und", "forced", "1080p", "\xFF"})
    EXPECT_EQ(NormaliseLanguage(tag), "");
}

TEST(LanguageTest, GuessesOnlyWithEvidence) {
  EXPECT_EQ(GuessLanguage("What have you done with the key?"), "en");
  EXPECT_EQ(GuessLanguage("Das ist nicht mein Haus."), "de");
  EXPECT_EQ(GuessLanguage("我们回家吧"), "zh");
  EXPECT_EQ(GuessLanguage("家に帰りましょう"), "ja");
  EXPECT_EQ(GuessLanguage("Chodźmy do domu."), "");
}

TEST(CsvReaderTest, ReadsQuotesAndCountsLines) {
  CsvReader reader("a; \"b;\"\"c\"\"\nd\" ;\n;;\n\"e\" f;5\" nail\n\"g;h\n", ';');
  EXPECT_THAT(reader.Next().value_or(CsvRow{}).cells, ElementsAre("a", "b;\"c\"\nd", ""));
  const CsvRow typed = reader.Next().value_or(CsvRow{});
  EXPECT_THAT(typed.cells, ElementsAre("\"e\" f", "5\" nail"));
  EXPECT_EQ(typed.line, 4);
  EXPECT_FALSE(typed.broken_quote);
  EXPECT_TRUE(reader.Next().value_or(CsvRow{}).broken_quote);
  EXPECT_FALSE(reader.Next());
}

}  // namespace
}  // namespace cineloom
