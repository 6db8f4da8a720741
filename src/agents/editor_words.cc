#include "agents/editor_words.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "agents/vocabulary.h"
#include "text/strings.h"
#include "text/words.h"

namespace cineloom {
namespace {

// clang-format off
constexpr std::array kToolCueNames = {
    "naming", "title", "end_card", "chapters", "summaries", "cover", "poster", "music", "beat",
    "dissolve", "wipe", "fade", "cut", "transitions", "fade_in", "fade_out", "fade_both",
    "subtitles", "subtitle_file", "mute", "film_sound", "vertical", "square", "widescreen", "uhd",
    "beyond", "between", "no", "and", "stop", "add", "seconds", "bpm", "fps", "lines", "by", "filler"};
// clang-format on
static_assert(kToolCueNames.size() == static_cast<size_t>(ToolCue::kQuote));

constexpr size_t kLongestCueWords = 7;

using QuoteMarks = std::pair<std::string_view, std::string_view>;
constexpr auto kQuoteMarkPairs = std::to_array<QuoteMarks>({{"\"", "\""},
                                                            {"'", "'"},
                                                            {"“", "”"},
                                                            {"‘", "’"},
                                                            {"「", "」"},
                                                            {"『", "』"},
                                                            {"《", "》"},
                                                            {"«", "»"}});

bool IsAlnumAt(std::string_view text, size_t at) {
  return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
}

// Where the quotation whose text starts at `begin` ends. It may hold quotations and apostrophes.
std::optional<size_t> FindClosingMark(std::string_view text, size_t begin,
                                      const QuoteMarks& marks) {
  const auto& [open, close] = marks;
  const bool single = close == "'" || close == "’";
  // After an s, the mark may be a plural's apostrophe; it closes only if no later one does.
  std::optional<size_t> doubtful;
  int depth = 0;
  for (size_t at = begin; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    const size_t after = at + close.size();
    const bool space_follows = after >= text.size() || text[after] == ' ';
    if (rest.starts_with(open) && (open != close || (text[at - 1] == ' ' && !space_follows))) {
      if (doubtful) return doubtful;
      ++depth;
    } else if (!rest.starts_with(close) || (single && IsAlnumAt(text, after))) {
      continue;
    } else if (depth > 0) {
      --depth;
    } else if (single && text[at - 1] == 's' && space_follows && !doubtful) {
      doubtful = at;
    } else {
      return at;
    }
  }
  return doubtful;
}

std::vector<Word> WordsWithoutHyphens(std::string_view text) {
  std::vector<Word> words = SplitWords(text);
  std::erase_if(words, [](const Word& word) { return word.text == "-" || word.text == "_"; });
  return words;
}

std::vector<std::string> PhrasesIn(const YAML::Node& node) {
  std::vector<std::string> phrases;
  for (const std::string_view phrase : Split(node.Scalar(), '|')) {
    phrases.push_back(PhraseOf(phrase));
  }
  return phrases;
}

// For a word that starts no phrase of the editor's.
ToolToken LoneToken(std::string_view text, const Word& word) {
  ToolToken token{ToolCue::kUnknown, word.begin, word.end};
  if (word.kind == Word::Kind::kNumber) {
    const auto [end, error] = std::from_chars(text.begin() + word.begin, text.end(), token.number,
                                              std::chars_format::fixed);
    token.cue = ToolCue::kNumber;
    token.end = std::max<size_t>(end - text.begin(), word.end);
  } else if (word.kind == Word::Kind::kMark || Vocabulary::BuiltIn().Find(word.text) != nullptr) {
    token.cue = ToolCue::kFiller;
  }
  return token;
}

}  // namespace

std::string PhraseOf(std::string_view text) {
  std::string phrase = " ";
  for (const Word& word : WordsWithoutHyphens(text)) phrase += word.text + " ";
  return phrase;
}

const EditorWords& EditorWords::BuiltIn() {
  static const EditorWords words(
#include "configs/editor.yaml.inc"
  );
  return words;
}

EditorWords::EditorWords(const std::string& yaml) {
  const YAML::Node root = YAML::Load(yaml);
  for (size_t i = 0; i < kToolCueNames.size(); ++i) {
    const auto cue = static_cast<ToolCue>(i);
    for (const std::string& phrase : PhrasesIn(root["cues"][kToolCueNames[i]])) {
      cues_.emplace(phrase, cue);
    }
    if (const YAML::Node size = root["sizes"][kToolCueNames[i]]) {
      sizes_[cue] = {size[0].as<int>(), size[1].as<int>()};
    }
  }
  anywhere_ = PhrasesIn(root["anywhere"]);
  for (const YAML::Node& mood : root["moods"]) {
    moods_.push_back(
        {PhrasesIn(mood["words"]), mood["bpm"].as<double>(), mood["energy"].as<double>()});
  }
}

std::optional<std::pair<int, int>> EditorWords::SizeOf(ToolCue cue) const {
  const auto found = sizes_.find(cue);
  return found == sizes_.end() ? std::nullopt : std::optional(found->second);
}

void EditorWords::ReadPlain(std::string_view text, size_t begin, size_t end,
                            std::vector<ToolToken>& tokens) const {
  const std::string_view plain = text.substr(begin, end - begin);
  const std::vector<Word> words = WordsWithoutHyphens(plain);
  for (size_t at = 0; at < words.size();) {
    ToolToken token = LoneToken(plain, words[at]);
    std::string phrase = " ";
    for (size_t last = at; last < std::min(words.size(), at + kLongestCueWords); ++last) {
      phrase += words[last].text + " ";
      const auto found = cues_.find(phrase);
      if (found != cues_.end()) token = {found->second, words[at].begin, words[last].end};
    }
    ++at;
    while (at < words.size() && words[at].begin < token.end) ++at;
    tokens.push_back({token.cue, begin + token.begin, begin + token.end, token.number});
  }
}

std::vector<ToolToken> EditorWords::Read(std::string_view text) const {
  std::vector<ToolToken> tokens;
  size_t read = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto* const marks = std::ranges::find_if(kQuoteMarkPairs, [&](const QuoteMarks& pair) {
      return text.substr(at).starts_with(pair.first);
    });
    if (marks == kQuoteMarkPairs.end() || (text[at] == '\'' && IsAlnumAt(text, at - 1))) continue;
    const size_t begin = at + marks->first.size();
    const std::optional<size_t> end = FindClosingMark(text, begin, *marks);
    if (!end) continue;
    ReadPlain(text, read, at, tokens);
    tokens.push_back({ToolCue::kQuote, begin, *end});
    read = *end + marks->second.size();
    at = read - 1;
  }
  ReadPlain(text, read, text.size(), tokens);
  return tokens;
}

}  // namespace cineloom
