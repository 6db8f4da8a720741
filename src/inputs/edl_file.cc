#include "inputs/edl_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

#include "text/scan.h"
#include "text/strings.h"
#include "text/text_file.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

std::pair<int, int> LabelOf(const Timecode& timecode) {
  return {timecode.whole_seconds, timecode.frame};
}

class EdlReader {
 public:
  explicit EdlReader(const TextFile& file) : file_(file) {}

  std::vector<CutRange> Read() {
    for (const std::string_view text : Split(file_.text(), '\n')) {
      ++line_;
      ReadLine(OneLine(text));
    }
    if (rows_.empty()) file_.Fail(0, "it has no events; is it a CMX3600 list?");
    EndEvent();
    std::vector<CutRange> ranges;
    for (Row& row : rows_) {
      // The outgoing side of a dissolve is given again, with no length.
      if (!row.shown || LabelOf(row.times.record_in) == LabelOf(row.times.record_out)) continue;
      CutRange& range = ranges.emplace_back();
      range.place = fmt::format("{}, line {}", file_.name(), row.line);
      range.names = {row.media, row.clip, row.reel};
      std::erase(range.names, "");
      range.edl = row.times;
      range.on_timecode = true;
    }
    std::ranges::stable_sort(ranges, {},
                             [](const CutRange& range) { return LabelOf(range.edl->record_in); });
    return ranges;
  }

 private:
  struct Row {
    int line = 0;
    int event = 0;
    bool shown = false;
    std::string reel;
    std::string clip;
    std::string media;
    EdlTimes times;
  };

  void ReadLine(const std::string& text) {
    const std::string lower = AsciiLower(text);
    const std::vector<std::string_view> words = Split(text, ' ');
    if (text.empty()) return;
    if (lower.starts_with("fcm")) {
      drop_frame_ = lower.find("non") == std::string::npos;
    } else if (IsAllDigits(words.front())) {
      ReadEvent(words);
    } else if (rows_.empty()) {
      return;
    } else if (lower.starts_with("m2 ")) {
      ReadSpeed(words);
    } else {
      ReadComment(text);
    }
  }

  // NUMBER REEL CHANNELS TRANSITION [LENGTH], and four timecodes.
  void ReadEvent(const std::vector<std::string_view>& words) {
    if (words.size() < 8) file_.Fail(line_, "an event needs a reel, channels and four timecodes");
    const std::span<const std::string_view> labels = std::span(words).last(4);
    std::array<Timecode, 4> times;
    for (size_t i = 0; i < times.size(); ++i) {
      const std::optional<Timecode> timecode = ParseTimecode(labels[i]);
      if (!timecode) file_.Fail(line_, QuoteValue(labels[i]) + " is not a timecode");
      times.at(i) = *timecode;
      times.at(i).drop_frame |= drop_frame_;
    }
    // Counted from the end, as reels have been seen with spaces in their names.
    size_t transition = words.size() - 5;
    const auto is_detail = [](std::string_view word) {
      return IsAllDigits(word) || word == "B" || word == "O" || word == "(F)";
    };
    while (transition > 3 && is_detail(words[transition])) --transition;
    const std::string channels = AsciiLower(words[transition - 1]);
    const bool keyed =
        words[transition] == "KO" || (words[transition] == "K" && words[transition + 1] != "B");
    Row row;
    row.line = line_;
    row.event = DigitsValue(words.front());
    row.reel = std::string(words[1].begin(), words[transition - 2].end());
    const std::string reel = AsciiLower(row.reel);
    row.shown = (channels == "b" || channels.find('v') != std::string::npos) && !keyed &&
                reel != "bl" && reel != "blk" && reel != "black" && reel != "bars";
    row.times = {times[0], times[1], times[2], times[3], std::nullopt};
    if (!rows_.empty() && rows_.back().event != row.event) EndEvent();
    rows_.push_back(std::move(row));
  }

  // M2 REEL FRAMES_A_SECOND SOURCE_IN
  void ReadSpeed(const std::vector<std::string_view>& words) {
    const std::optional<double> speed =
        words.size() < 4 ? std::nullopt : ParseSeconds(words[words.size() - 2]);
    const std::optional<Timecode> from = ParseTimecode(words.back());
    if (!speed || !from) file_.Fail(line_, "a speed change needs a reel, a rate and a timecode");
    if (std::abs(*speed) > 1e6) file_.Fail(line_, "this speed is out of range");
    Row* row = &rows_.back();
    if (LabelOf(row->times.source_in) != LabelOf(*from)) row = &rows_[first_of_event_];
    row->times.speed = speed;
  }

  // Of an event's two lines, FROM speaks of the first and TO of the second.
  void ReadComment(std::string_view text) {
    TakeAnyOf(text, "* ");
    const std::string key = AsciiLower(Trim(TakeField(text, ':')));
    const bool to = key.starts_with("to ") || key == "otio reference to";
    const bool names_clip = key == "from clip name" || key == "to clip name" || key == "clip name";
    const bool names_media = key == "source file" || key == "from clip" || key == "to clip" ||
                             key == "from file" || key == "to file" ||
                             key.starts_with("otio reference");
    if (!names_clip && !names_media) return;
    Row& first = rows_[first_of_event_];
    std::string Row::* const field = names_clip ? &Row::clip : &Row::media;
    Row& named = to || !(first.*field).empty() ? rows_.back() : first;
    named.*field = names_clip ? std::string(Trim(text)) : MediaFileName(Trim(text));
  }

  // An editor that names only one side of a dissolve means the incoming one.
  void EndEvent() {
    if (Row& last = rows_.back(); last.clip.empty() && last.media.empty()) {
      last.clip = rows_[first_of_event_].clip;
      last.media = rows_[first_of_event_].media;
    }
    first_of_event_ = rows_.size();
  }

  const TextFile& file_;
  std::vector<Row> rows_;
  size_t first_of_event_ = 0;
  int line_ = 0;
  bool drop_frame_ = false;
};

}  // namespace

std::vector<CutRange> ReadEdlFile(const std::filesystem::path& path) {
  const TextFile file(path, ErrorKind::kBadInput);
  return EdlReader(file).Read();
}

}  // namespace cineloom
