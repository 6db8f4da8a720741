// Encodings, words, tables and subtitles.
#include <algorithm>

#include "fuzz/target.h"
#include "subtitles/ass.h"
#include "subtitles/subtitle_file.h"
#include "subtitles/webvtt.h"
#include "text/csv.h"
#include "text/decode.h"
#include "text/escape.h"
#include "text/language.h"
#include "text/utf8.h"
#include "text/words.h"

namespace cineloom {
namespace {

void FuzzEncodings(const FuzzInput& input) {
  for (const char* language : {"", "ru", "ja"}) {
    const DecodedText decoded = DecodeText(input.bytes, language);
    Promise(IsValidUtf8(decoded.text), "decoded text is UTF-8");
    Promise(!decoded.encoding.empty(), "the encoding has a name");
  }
}

void FuzzWords(const FuzzInput& input) {
  const std::string clean = CleanText(input.bytes);
  Promise(IsValidUtf8(clean) && CleanText(clean) == clean, "clean text stays as it is");
  const std::string line = OneLine(input.bytes);
  Promise(line.find('\n') == std::string::npos && OneLine(line) == line, "a line stays as it is");
  Promise(NameKey(input.bytes) == NameKey(line), "a name's key ignores its spacing");
  Promise(IsValidUtf8(QuoteValue(input.bytes)), "a value is shortened between characters");
  const std::string markup = EscapeMarkup(input.bytes);
  Promise(IsValidUtf8(markup) && markup.find_first_of("<>\"") == std::string::npos,
          "escaped text holds no markup");
  Promise(GuessLanguage(input.bytes).size() <= 2, "a guessed language is a code");
  size_t from = 0;
  for (const Word& word : SplitWords(input.bytes)) {
    Promise(from <= word.begin && word.begin < word.end && word.end <= input.bytes.size(),
            "words lie in order within the text");
    from = word.end;
    Promise(IsValidUtf8(Stem(word.text)), "a stem is UTF-8");
  }
}

void FuzzCsv(const FuzzInput& input) {
  const auto lines = std::ranges::count(input.bytes, '\n') + 1;
  for (const char separator : {',', '\t'}) {
    CsvReader reader(input.bytes, separator);
    int line = 0;
    while (const std::optional<CsvRow> row = reader.Next()) {
      Promise(line < row->line && row->line <= lines, "rows start on ever later lines");
      line = row->line;
    }
  }
  const std::string cell = "a" + std::string(input.bytes);
  const std::string written = CsvTextCell(cell) + ",b\n";
  const CsvRow row = CsvReader(written, ',').Next().value_or(CsvRow{});
  Promise(row.cells == std::vector<std::string>{cell, "b"}, "a written cell is read back");
}

void CheckCues(const std::vector<TextCue>& cues) {
  Promise(std::ranges::is_sorted(cues, {}, &TextCue::start_ms), "cues are ordered");
  for (const TextCue& cue : cues) {
    Promise(0 <= cue.start_ms && cue.start_ms < cue.end_ms, "a cue has a length");
    Promise(!cue.text.empty() && cue.text == OneLine(cue.text), "a cue's text is one clean line");
    Promise(cue.voice == OneLine(cue.voice), "a cue's voice is one clean line");
  }
}

void FuzzSubtitleFile(const FuzzInput& input) {
  const TimedText text = ReadSubtitleFile(input.AsFile("film.srt"));
  CheckCues(text.cues);
  Promise(std::ranges::all_of(text.warnings, IsValidUtf8), "warnings are readable");
}

// As they come out of a film's container, which need not be UTF-8.
void FuzzEmbeddedCue(const FuzzInput& input) {
  CheckCues(ParseWebVttPayload(input.bytes, 0, 1));
  CheckCues(ParseDecodedAssEvent(input.bytes, 0, 1));
}

}  // namespace

std::vector<FuzzTarget> TextTargets() {
  return {{"encodings", FuzzEncodings},
          {"words", FuzzWords},
          {"csv", FuzzCsv},
          {"subtitles", FuzzSubtitleFile},
          {"cue", FuzzEmbeddedCue}};
}

}  // namespace cineloom
