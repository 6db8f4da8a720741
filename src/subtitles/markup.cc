#include "subtitles/markup.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "subtitles/clock.h"
#include "subtitles/entities.h"
#include "text/scan.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

constexpr auto kKnownTags =
    std::to_array<std::string_view>({"b", "br", "c", "div", "em", "font", "i", "lang", "p", "rb",
                                     "rp", "rt", "ruby", "s", "span", "strong", "u", "v"});

struct Tag {
  // Empty for a karaoke time.
  std::string name;
  bool closing = false;
  std::string_view annotation;
};

// Takes what follows "<", through ">".
std::optional<Tag> TakeTag(std::string_view& text) {
  std::string_view inside = TakeWhile(text, [](char byte) { return byte != '<' && byte != '>'; });
  if (!TakePrefix(text, ">")) return std::nullopt;
  if (std::string_view time = inside; TakeLooseClock(time) && time.empty()) return Tag{};
  Tag tag;
  tag.closing = TakePrefix(inside, "/");
  // Word processors and web pages turn the space into a no-break one.
  const size_t space =
      std::min({inside.find_first_of(" \t\n"), inside.find("\u00a0"), inside.size()});
  tag.name = AsciiLower(inside.substr(0, std::min(space, inside.find_first_of("./"))));
  if (tag.name.empty()) return std::nullopt;
  tag.annotation = inside.substr(space);
  return tag;
}

std::set<std::string> ClosedTags(std::string_view text) {
  std::set<std::string> names;
  while (!text.empty()) {
    TakeField(text, '<');
    if (const auto tag = TakeTag(text); tag && tag->closing) names.insert(tag->name);
  }
  return names;
}

// Takes styling that converters leave behind: {\an8} from ASS, {Y:i} from MicroDVD.
bool TakeBraces(std::string_view& text) {
  const bool micro_dvd = text.size() > 2 && IsAsciiLetter(text[1]) && text[2] == ':';
  if (!text.starts_with("{\\") && !(text.starts_with('{') && micro_dvd)) return false;
  const size_t end = text.find_first_of("{}", 1);
  if (end == std::string_view::npos || text[end] != '}') return false;
  text.remove_prefix(end + 1);
  return true;
}

class CueBuilder {
 public:
  explicit CueBuilder(CueTiming timing) : timing_(timing) {}

  void Append(char byte) {
    if (!in_reading_) text_ += byte;
  }

  void Apply(const Tag& tag) {
    if (tag.name == "br") {
      Append('\n');
    } else if (tag.name == "ruby") {
      in_ruby_ = !tag.closing;
      in_reading_ = false;
    } else if (tag.name == "rt" || tag.name == "rp") {
      in_reading_ = in_ruby_ && !tag.closing;
    } else if (tag.name == "v" && tag.closing) {
      voice_closed_ = true;
      closed_at_ = text_.size();
    } else if (tag.name == "v") {
      StartVoice(OneLine(DecodeEntities(tag.annotation)));
    }
  }

  std::vector<TextCue> Finish() {
    StartVoice({});
    return std::move(cues_);
  }

 private:
  void StartVoice(std::string voice) {
    const std::string_view text = text_;
    const size_t spoken = voice_closed_ ? closed_at_ : text.size();
    Emit(text.substr(0, spoken), voice_);
    Emit(text.substr(spoken), {});
    text_.clear();
    voice_ = std::move(voice);
    voice_closed_ = false;
  }

  void Emit(std::string_view raw, const std::string& voice) {
    const std::string text = OneLine(DecodeEntities(raw));
    // The dash before a voice tag only marks the change of speaker.
    if (text.empty() || text == "-") return;
    // Past any real number of speakers, the rest joins the last, and meets the limit of its length.
    constexpr size_t kMostVoices = 100;
    if (!cues_.empty() && (cues_.back().voice == voice || cues_.size() == kMostVoices)) {
      cues_.back().text += ' ' + text;
    } else {
      cues_.push_back({timing_.start_ms, timing_.end_ms, text, voice});
    }
  }

  CueTiming timing_;
  std::vector<TextCue> cues_;
  std::string text_;
  std::string voice_;
  bool voice_closed_ = false;
  size_t closed_at_ = 0;
  bool in_ruby_ = false;
  // A ruby's reading repeats its word.
  bool in_reading_ = false;
};

}  // namespace

std::vector<TextCue> ParseTaggedText(std::string_view text, CueTiming timing) {
  const std::set<std::string> closed = ClosedTags(text);
  const auto is_markup = [&](const Tag& tag) {
    return tag.name.empty() || closed.contains(tag.name) ||
           std::ranges::count(kKnownTags, tag.name) > 0;
  };
  CueBuilder builder(timing);
  while (!text.empty()) {
    std::string_view ahead = text;
    const std::optional<Tag> tag = TakePrefix(ahead, "<") ? TakeTag(ahead) : std::nullopt;
    if (tag && is_markup(*tag)) {
      builder.Apply(*tag);
      text = ahead;
    } else if (TakePrefix(text, "\\N")) {
      builder.Append('\n');
    } else if (TakePrefix(text, "\\h")) {
      builder.Append(' ');
    } else if (!TakeBraces(text)) {
      builder.Append(text.front());
      text.remove_prefix(1);
    }
  }
  return builder.Finish();
}

}  // namespace cineloom
