#include "agents/editor_wishes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "agents/editor_words.h"
#include "text/strings.h"

namespace cineloom {
namespace {

using ToolTokens = std::span<const ToolToken>;

bool HasCue(ToolTokens tokens, auto... cues) {
  return std::ranges::any_of(tokens,
                             [&](const ToolToken& token) { return ((token.cue == cues) || ...); });
}

std::string TextOfToken(std::string_view text, const ToolToken& token) {
  return std::string(text.substr(token.begin, token.end - token.begin));
}

bool TakesText(const ToolToken& token) {
  return token.cue <= ToolCue::kMusic || token.cue == ToolCue::kSubtitles;
}

// Reads one operation into the wishes.
class WishReader {
 public:
  WishReader(std::string_view text, EditorWishes& wishes)
      : text_(text), tokens_(EditorWords::BuiltIn().Read(text)), wishes_(wishes) {}

  void Read() {
    QuoteBareTitle();
    const auto first = std::ranges::find_if(tokens_, TakesText);
    if (first != tokens_.end()) text_taker_ = first->cue;
    size_t begin = 0;
    for (size_t at = 0; at <= tokens_.size(); ++at) {
      const ToolCue cue = at < tokens_.size() ? tokens_[at].cue : ToolCue::kStop;
      if (cue != ToolCue::kAnd && cue != ToolCue::kStop) continue;
      ReadPart(ToolTokens(tokens_).subspan(begin, at - begin));
      if (cue == ToolCue::kStop) negated_ = false;
      begin = at + 1;
    }
    if (!understood_) {
      Warn(text_, "the editor has no tool for it");
    } else if (!unknown_.empty()) {
      wishes_.warnings.push_back(fmt::format(R"(in "{}", the editor could not act on "{}")", text_,
                                             fmt::join(unknown_, "\", \"")));
    }
  }

 private:
  void Warn(std::string_view words, std::string_view cause) {
    wishes_.warnings.push_back(fmt::format("\"{}\" was not carried out: {}", words, cause));
  }

  // Makes a quotation of the words after "call it" or "title:", up to the next request.
  void QuoteBareTitle() {
    const auto naming = std::ranges::find_if(tokens_, [&](const ToolToken& token) {
      const std::string_view rest = text_.substr(token.end);
      return token.cue == ToolCue::kNaming ||
             (token.cue == ToolCue::kTitle && (rest.starts_with(':') || rest.starts_with("：")));
    });
    if (naming == tokens_.end()) return;
    auto first = std::next(naming);
    if (first != tokens_.end() && PhraseOf(TextOfToken(text_, *first)) == " : ") ++first;
    auto end = first;
    for (; end != tokens_.end() && end->cue != ToolCue::kStop; ++end) {
      const ToolTokens next(end, std::min<size_t>(4, tokens_.end() - end));
      const bool joins = end->cue == ToolCue::kAnd || end->cue == ToolCue::kAdd;
      if (joins && std::ranges::any_of(next, &ToolToken::IsTool)) break;
    }
    if (first == end || HasCue({first, end}, ToolCue::kQuote)) return;
    *first = {ToolCue::kQuote, first->begin, std::prev(end)->end};
    tokens_.erase(std::next(first), end);
  }

  void ReadPart(ToolTokens part) {
    if (HasCue(part, ToolCue::kBeyond)) {
      Warn(text_.substr(part.front().begin, part.back().end - part.front().begin),
           "the editor has no tool for it");
      understood_ = true;
      return;
    }
    // "Sad and slow music" is about music from its first part on.
    const bool of_music = HasCue(std::ranges::any_of(part, &ToolToken::IsTool) ? part : tokens_,
                                 ToolCue::kMusic, ToolCue::kBeat);
    for (size_t at = 0; at < part.size(); ++at) {
      const ToolToken& token = part[at];
      // "Do not add music" stays negated, and "no music and with a title" does not.
      if (token.cue == ToolCue::kAdd && !HasCue(part.first(at), ToolCue::kNo)) negated_ = false;
      if (token.cue == ToolCue::kNo) negated_ = true;
      if (token.IsTool()) TakeTool(token.cue, part);
      if (token.cue == ToolCue::kQuote) TakeQuote(TextOfToken(text_, token));
      if (token.cue == ToolCue::kNumber && at + 1 < part.size()) TakeNumber(part, at);
      if (token.cue != ToolCue::kUnknown || negated_) continue;
      std::vector<std::string>& words = of_music ? wishes_.music.words : unknown_;
      // Ideographs come one by one.
      if (at == 0 || part[at - 1].cue != ToolCue::kUnknown || part[at - 1].end != token.begin) {
        words.emplace_back();
      }
      words.back() += TextOfToken(text_, token);
    }
  }

  void TakeTool(ToolCue cue, ToolTokens part) {
    understood_ = true;
    // In "a song called", the words name the song.
    const bool names_other = cue == ToolCue::kNaming && text_taker_ != ToolCue::kCover &&
                             text_taker_ > ToolCue::kTitle && TakesText({text_taker_}) &&
                             HasCue(part, text_taker_);
    if (names_other) return;
    if (TakesText({cue})) text_taker_ = cue;
    const bool on = !negated_;
    Dressing& dressing = wishes_.dressing;
    switch (cue) {
      case ToolCue::kNaming:
      case ToolCue::kTitle:
        wishes_.titled = on;
        if (!on) dressing.cover.title = "";
        break;
      case ToolCue::kChapters:
        wishes_.chapters.wanted = on;
        break;
      case ToolCue::kSummaries:
        wishes_.summaries.wanted = on;
        break;
      case ToolCue::kCover:
        dressing.cover.opens = on;
        break;
      case ToolCue::kMusic:
        wishes_.music.wanted = on;
        break;
      case ToolCue::kBeat:
        wishes_.music.on_beat = on;
        break;
      case ToolCue::kSubtitles:
      case ToolCue::kSubtitleFile: {
        const bool burnt = on && !HasCue(part, ToolCue::kSubtitleFile, ToolCue::kQuote);
        dressing.subtitles = burnt ? Dressing::Subtitles::kBurnt : Dressing::Subtitles::kFile;
        break;
      }
      case ToolCue::kMute:
        dressing.mute = on;
        break;
      case ToolCue::kFilmSound:
        dressing.mute = !on || HasCue(part, ToolCue::kMute);
        break;
      case ToolCue::kEndCard:
        if (on && !HasCue(tokens_, ToolCue::kQuote)) Warn(text_, "give its words in quotes");
        break;
      default:
        TakePictureTool(cue, part);
    }
  }

  void TakePictureTool(ToolCue cue, ToolTokens part) {
    using Style = Transition::Style;
    Dressing& dressing = wishes_.dressing;
    if (const auto size = EditorWords::BuiltIn().SizeOf(cue); size && !negated_) {
      std::tie(dressing.output.width, dressing.output.height) = *size;
    }
    const bool at_ends = cue >= ToolCue::kFadeIn && cue <= ToolCue::kFadeBoth;
    // Music fades in any case.
    if ((at_ends || cue == ToolCue::kFade) && HasCue(part, ToolCue::kMusic)) return;
    if (at_ends && !HasCue(part, ToolCue::kBetween, ToolCue::kTransitions)) {
      const Time length = negated_ ? kNoTime : LengthIn(part).value_or(kEndFadeLength);
      if (cue != ToolCue::kFadeOut) dressing.fade_in = length;
      if (cue != ToolCue::kFadeIn) dressing.fade_out = length;
      return;
    }
    std::optional<Style> style;
    if (cue == ToolCue::kTransitions) style = wishes_.transition.value_or(Style::kDissolve);
    if (cue == ToolCue::kDissolve) style = Style::kDissolve;
    if (cue == ToolCue::kWipe) style = Style::kWipe;
    if (cue == ToolCue::kFade || at_ends) style = Style::kFade;
    if (cue == ToolCue::kCut) style = Style::kCut;
    if (!style) return;
    if (!negated_) {
      wishes_.transition = style;
      wishes_.transition_length = LengthIn(part).value_or(wishes_.transition_length);
    } else if (wishes_.transition == style) {
      wishes_.transition.reset();
    }
  }

  static std::optional<Time> LengthIn(ToolTokens part) {
    constexpr double kLongestEffect = 60;
    for (size_t at = 1; at < part.size(); ++at) {
      if (part[at].cue != ToolCue::kSeconds || part[at - 1].cue != ToolCue::kNumber) continue;
      return Time{std::llround(1000 * std::min(part[at - 1].number, kLongestEffect)),
                  kMilliseconds};
    }
    return std::nullopt;
  }

  void TakeQuote(std::string words) {
    if (!TakesText({text_taker_})) {
      unknown_.push_back(std::move(words));
    } else if (text_taker_ <= ToolCue::kTitle) {
      wishes_.dressing.title = std::move(words);
    } else if (text_taker_ == ToolCue::kEndCard) {
      wishes_.end_text = std::move(words);
    } else if (text_taker_ == ToolCue::kCover || text_taker_ == ToolCue::kPoster) {
      wishes_.dressing.cover.title = std::move(words);
    } else if (text_taker_ == ToolCue::kMusic) {
      wishes_.music.words.push_back(std::move(words));
    } else {
      TextsWish& texts = text_taker_ == ToolCue::kChapters ? wishes_.chapters : wishes_.summaries;
      texts.wanted = true;
      texts.given.push_back(std::move(words));
    }
  }

  void TakeNumber(ToolTokens part, size_t at) {
    const double number = part[at].number;
    const ToolCue unit = part[at + 1].cue;
    const auto side = [](double length) { return length >= 16 && length <= kLongestVideoSide; };
    VideoFormat& format = wishes_.dressing.output;
    if (unit == ToolCue::kBpm && number > 0) {
      wishes_.music.bpm = number;
      wishes_.music.wanted = true;
    } else if (unit == ToolCue::kFps && number >= 1 && number <= kHighestVideoRate) {
      format.rate = RateNear(number);
    } else if (unit == ToolCue::kLines && side(number) && side(2 * number)) {
      SetLines(static_cast<int>(number), format);
    } else if (unit == ToolCue::kBy && at + 2 < part.size() && side(number) &&
               side(part[at + 2].number)) {
      format.width = static_cast<int>(number) / 2 * 2;
      format.height = static_cast<int>(part[at + 2].number) / 2 * 2;
    } else {
      const bool of_ours = unit >= ToolCue::kBpm && unit <= ToolCue::kBy;
      if (of_ours) unknown_.push_back(TextOfToken(text_, {unit, part[at].begin, part[at + 1].end}));
      return;
    }
    understood_ = true;
  }

  std::string_view text_;
  std::vector<ToolToken> tokens_;
  EditorWishes& wishes_;
  // The tool to which a quotation belongs.
  ToolCue text_taker_ = ToolCue::kUnknown;
  bool negated_ = false;
  bool understood_ = false;
  std::vector<std::string> unknown_;
};

// The quotation that the instruction gives as the title; a language model may have retyped it.
std::optional<std::string> TitleAsTyped(std::string_view text, ToolTokens tokens) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].cue > ToolCue::kTitle) continue;
    const ToolTokens next = tokens.subspan(at + 1, std::min<size_t>(3, tokens.size() - at - 1));
    const auto other = std::ranges::find_if(
        next, [](const ToolToken& token) { return token.cue != ToolCue::kFiller; });
    if (other != next.end() && other->cue == ToolCue::kQuote) return TextOfToken(text, *other);
  }
  return std::nullopt;
}

}  // namespace

EditorWishes ReadWishes(std::string_view instruction, const std::vector<std::string>& operations) {
  const EditorWords& words = EditorWords::BuiltIn();
  const std::vector<ToolToken> tokens = words.Read(instruction);
  EditorWishes wishes;
  for (const std::string& operation : operations) WishReader(operation, wishes).Read();

  std::string plain;
  for (const ToolToken& token : tokens) {
    plain += token.cue == ToolCue::kQuote ? ", " : TextOfToken(instruction, token) + " ";
  }
  plain = PhraseOf(plain);
  for (const std::string& phrase : words.anywhere()) {
    if (plain.find(phrase) != std::string::npos) WishReader(Trim(phrase), wishes).Read();
  }
  std::string& title = wishes.dressing.title;
  if (wishes.titled && (title.empty() || instruction.find(title) == std::string_view::npos)) {
    title = TitleAsTyped(instruction, tokens).value_or(title);
  }
  return wishes;
}

void ReadMoreWishes(std::string_view operation, EditorWishes& wishes) {
  WishReader(operation, wishes).Read();
}

void SetLines(int lines, VideoFormat& format) {
  format.height = lines / 2 * 2;
  format.width = 2 * static_cast<int>(std::lround(lines * 8.0 / 9));
}

Rational RateNear(double frames_a_second) {
  const int64_t whole = std::llround(frames_a_second);
  const Rational broadcast{1000 * whole, 1001};
  if (whole >= 12 && std::abs(frames_a_second - broadcast.ToDouble()) < 0.005) return broadcast;
  const int64_t thousandths = std::llround(1000 * frames_a_second);
  const int64_t common = std::gcd<int64_t, int64_t>(thousandths, 1000);
  return {thousandths / common, 1000 / common};
}

}  // namespace cineloom
