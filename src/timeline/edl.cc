#include "timeline/edl.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/files.h"
#include "inputs/timecode.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

constexpr size_t kMostEdlEvents = 999;
constexpr size_t kReelLength = 8;
constexpr size_t kEdlTitleBytes = 70;
constexpr int64_t kLongestEdlTransition = 999;

// Each source's reel: its id in A-Z and 0-9, numbered if need be.
std::vector<std::string> NameReels(const std::vector<ConformSource>& sources) {
  std::set<std::string> taken = {"", "AX", "BL", "BLK", "BLACK", "BARS"};
  std::vector<std::string> reels;
  for (const ConformSource& source : sources) {
    std::string letters;
    for (const char byte : source.film) {
      if (byte >= 'a' && byte <= 'z') letters += static_cast<char>(byte - 'a' + 'A');
      if ((byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9')) letters += byte;
    }
    if (letters.empty()) letters = "FILM";
    std::string reel = letters.substr(0, kReelLength);
    for (int number = 2; !taken.insert(reel).second; ++number) {
      const std::string digits = std::to_string(number);
      reel = letters.substr(0, kReelLength - digits.size()) + digits;
    }
    reels.push_back(std::move(reel));
  }
  return reels;
}

// A file's name keeps its spaces, but nothing that some reader takes for the end of a line.
std::string EdlName(const std::filesystem::path& path) {
  const std::string printable = Printable(path);
  std::string name;
  for (std::string_view rest = printable; !rest.empty();) {
    const char32_t code = TakeCodePoint(rest).value_or(U'?');
    AppendCodePoint(code == 0x85 || code == 0x2028 || code == 0x2029 ? U' ' : code, name);
  }
  return name;
}

// What plays from `in` to `out` of the edit. A null clip is black.
struct EdlEvent {
  const ConformClip* clip = nullptr;
  int64_t in = 0;
  int64_t out = 0;
  // Its first so many frames take over from `from`.
  int64_t blend = 0;
  const ConformClip* from = nullptr;
  bool wipes = false;
};

// A transition starts its event, so one that is centred on a cut begins before it.
std::vector<EdlEvent> ListEdlEvents(const Conform& conform) {
  std::vector<EdlEvent> events;
  const auto fade_to_black = [&](int64_t frames) {
    const EdlEvent last = events.back();
    events.back().out -= frames;
    events.push_back({nullptr, last.out - frames, last.out, frames, last.clip});
  };
  const auto limited = [](int64_t frames) { return std::min(frames, kLongestEdlTransition); };
  // Some readers take no list that starts with a transition.
  if (const int64_t lead = conform.clips.front().record_in; lead > 0 || conform.fade_in > 0)
    events.push_back({nullptr, 0, lead});
  for (const ConformClip& clip : conform.clips) {
    EdlEvent event{&clip, clip.record_in, clip.RecordOut()};
    if (&clip == &conform.clips.front()) {
      event.blend = limited(conform.fade_in);
    } else if (clip.style == Transition::Style::kFade) {
      event.blend = limited(clip.reach);
      fade_to_black(event.blend);
    } else if (clip.reach > 0) {
      const int64_t reach = limited(2 * clip.reach) / 2;
      event.in = events.back().out -= reach;
      event.blend = 2 * reach;
      event.from = events.back().clip;
      event.wipes = clip.style == Transition::Style::kWipe;
    }
    events.push_back(event);
  }
  if (conform.fade_out > 0) fade_to_black(limited(conform.fade_out));
  return events;
}

class EdlWriter {
 public:
  explicit EdlWriter(const Conform& conform)
      : conform_(conform), reels_(NameReels(conform.sources)) {
    if (std::ranges::all_of(conform.sources, [](const auto& one) { return one.channels == 0; }))
      channels_ = "V";
  }

  std::string Write(std::span<const EdlEvent> events, const std::string& part) {
    text_ = fmt::format("TITLE: {}{}\n",
                        Utf8Prefix(OneLine(conform_.name), kEdlTitleBytes - part.size()), part);
    SayMode(conform_.drop_frame);
    for (int number = 1; const EdlEvent& event : events) AddEvent(number++, event);
    return std::move(text_);
  }

 private:
  void SayMode(bool drop_frame) {
    text_ += drop_frame ? "FCM: DROP FRAME\n" : "FCM: NON-DROP FRAME\n";
    drop_frame_ = drop_frame;
  }

  bool HasOwnRate(const ConformClip& clip) const {
    return conform_.SourceOf(clip).rate != conform_.rate;
  }

  bool DropsFrames(const ConformClip* clip) const {
    return clip == nullptr || HasOwnRate(*clip) ? conform_.drop_frame
                                                : conform_.SourceOf(*clip).drop_frame;
  }

  std::string RecordCode(int64_t frame) const {
    return FormatTimecode(frame, conform_.rate.ToDouble(), conform_.drop_frame);
  }

  // A list has one rate, in which films of another are counted too.
  std::string SourceCode(const ConformClip* clip, int64_t frame, int64_t event_in) const {
    if (clip == nullptr) return RecordCode(frame - event_in);
    const ConformSource& source = conform_.SourceOf(*clip);
    const int64_t in = Time{source.first_frame + clip->source_in, source.rate.Inverse()}.In(
        conform_.rate.Inverse());
    return FormatTimecode(std::max<int64_t>(in + frame - clip->record_in, 0),
                          conform_.rate.ToDouble(), DropsFrames(clip));
  }

  void AddLine(int number, const ConformClip* clip, const std::string& how, int64_t in,
               int64_t out) {
    if (DropsFrames(clip) != drop_frame_) SayMode(!drop_frame_);
    text_ += fmt::format("{:03}  {:<8} {:<5} {:<8} {} {} {} {}\n", number,
                         clip == nullptr ? "BL" : reels_[clip->source], channels_, how,
                         SourceCode(clip, in, in), SourceCode(clip, out, in), RecordCode(in),
                         RecordCode(out));
  }

  void AddComment(std::string_view key, const ConformClip* clip, bool whole_path) {
    if (clip == nullptr) return;
    const std::filesystem::path& file = conform_.SourceOf(*clip).file;
    text_ += fmt::format("* {}: {}\n", key, EdlName(whole_path ? file : file.filename()));
  }

  void AddEvent(int number, const EdlEvent& event) {
    text_ += "\n";
    if (event.blend == 0) {
      AddLine(number, event.clip, "C", event.in, event.out);
      AddComment("FROM CLIP NAME", event.clip, /*whole_path=*/false);
      AddComment("FROM FILE", event.clip, /*whole_path=*/true);
    } else {
      AddLine(number, event.from, "C", event.in, event.in);
      AddLine(number, event.clip,
              fmt::format("{:<4} {:03}", event.wipes ? "W001" : "D", event.blend), event.in,
              event.out);
      AddComment("FROM CLIP NAME", event.from, /*whole_path=*/false);
      AddComment("TO CLIP NAME", event.clip, /*whole_path=*/false);
      // OpenTimelineIO takes any other name of a file for that of the outgoing one.
      AddComment("OTIO REFERENCE TO", event.clip, /*whole_path=*/true);
    }
    if (event.clip == nullptr) return;
    const ConformClip& clip = *event.clip;
    if (const ConformSource& source = conform_.SourceOf(clip); HasOwnRate(clip)) {
      const double rate = source.rate.ToDouble();
      text_ +=
          fmt::format("* COMMENT: THE FILM HAS {:.5g} FPS, AND THE CLIP STARTS AT ITS {}\n", rate,
                      FormatTimecode(source.first_frame + clip.source_in, rate, source.drop_frame));
    }
    if (!clip.marker.empty())
      text_ += fmt::format("* LOC: {} GREEN   {}\n", RecordCode(clip.record_in), clip.marker);
  }

  const Conform& conform_;
  std::vector<std::string> reels_;
  std::string_view channels_ = "AA/V";
  std::string text_;
  // The mode that the text has named last.
  bool drop_frame_ = false;
};

// How many of the events the next list takes. If it can, the one after it starts with a cut.
size_t EventsInNextList(std::span<const EdlEvent> events) {
  if (events.size() <= kMostEdlEvents) return events.size();
  for (size_t count = kMostEdlEvents; count > kMostEdlEvents / 2; --count) {
    if (events[count].blend == 0) return count;
  }
  return kMostEdlEvents;
}

}  // namespace

std::vector<std::string> FormatEdls(const Conform& conform) {
  const std::vector<EdlEvent> events = ListEdlEvents(conform);
  EdlWriter writer(conform);
  std::vector<std::string> lists;
  for (std::span<const EdlEvent> rest = events; !rest.empty();) {
    const size_t count = EventsInNextList(rest);
    const bool whole = count == events.size();
    lists.push_back(
        writer.Write(rest.first(count), whole ? "" : fmt::format(" PART {}", lists.size() + 1)));
    rest = rest.subspan(count);
  }
  return lists;
}

}  // namespace cineloom
