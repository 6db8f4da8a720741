#include "agents/revision_words.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <charconv>

#include "agents/editor_words.h"
#include "agents/tokens.h"
#include "text/strings.h"

namespace cineloom {
namespace {

void ReplaceEvery(std::string& text, const std::string& from, const std::string& to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
}

// The same bytes, but for those inside quotation marks.
std::string WithoutQuotations(std::string_view text) {
  std::string masked(text);
  for (const ToolToken& token : EditorWords::BuiltIn().Read(text)) {
    if (token.cue == ToolCue::kQuote)
      std::fill(masked.begin() + token.begin, masked.begin() + token.end, '_');
  }
  return masked;
}

}  // namespace

const RevisingWords& RevisingWords::BuiltIn() {
  static const RevisingWords words(
#include "configs/revising.yaml.inc"
  );
  return words;
}

RevisingWords::RevisingWords(const std::string& yaml) {
  const YAML::Node root = YAML::Load(yaml);
  std::map<std::string, std::string> known;
  const auto expand = [&](std::string expression) {
    for (const auto& [name, value] : known)
      ReplaceEvery(expression, "{" + name + "}", "(?:" + value + ")");
    return expression;
  };
  for (const auto& entry : root["words"]) {
    // Each line break of a folded text has become a space.
    std::string expression = entry.second.Scalar();
    for (size_t at = 0; (at = expression.find(" |", at)) != std::string::npos; ++at) {
      const std::string_view before = std::string_view(expression).substr(0, at);
      if (std::ranges::count(before, '(') == std::ranges::count(before, ')'))
        expression.erase(at, 1);
    }
    words_.emplace(entry.first.Scalar(), known[entry.first.Scalar()] = expand(expression));
  }
  for (const auto& [key, patterns] : {std::pair("changes", &changes_), {"places", &places_}}) {
    for (const YAML::Node& entry : root[key])
      patterns->emplace_back(entry.begin()->first.Scalar(), expand(entry.begin()->second.Scalar()));
  }
  factors_ = root["factors"].as<std::map<std::string, double>>();
  louder_db_ = root["louder_db"].as<double>();
  words_.emplace("bare", expand("(?s){preamble}(?<bare>.*?){postamble}"));
}

std::optional<Phrasing> RevisingWords::Read(const Patterns& patterns, std::string_view text) {
  const std::string masked = WithoutQuotations(text);
  for (const auto& [kind, pattern] : patterns) {
    const std::optional<Pattern::Groups> groups = pattern.Match(masked);
    if (!groups) continue;
    Phrasing phrasing{kind, {}};
    for (const auto& [name, range] : *groups) phrasing.groups[name] = Trim(range.Of(text));
    return phrasing;
  }
  return std::nullopt;
}

bool RevisingWords::Is(std::string_view text, const std::string& name) const {
  return words_.at(name).Match(WithoutQuotations(text)).has_value();
}

bool RevisingWords::Holds(std::string_view text, const std::string& name) const {
  return !words_.at(name).FindAll(WithoutQuotations(text)).empty();
}

std::vector<Pattern::Range> RevisingWords::Find(std::string_view text,
                                                const std::string& name) const {
  std::string masked = WithoutQuotations(text);
  for (const Pattern::Range range : words_.at("unbroken").FindAll(masked))
    std::fill(masked.begin() + range.begin, masked.begin() + range.end, '_');
  return words_.at(name).FindAll(masked);
}

std::vector<std::string> RevisingWords::SplitAt(std::string_view text,
                                                const std::string& name) const {
  std::vector<std::string> items;
  size_t begin = 0;
  for (const Pattern::Range range : Find(text, name)) {
    items.emplace_back(Trim(text.substr(begin, range.begin - begin)));
    begin = range.end;
  }
  items.emplace_back(Trim(text.substr(begin)));
  std::erase(items, "");
  return items;
}

std::string RevisingWords::Bare(std::string_view clause) const {
  clause = Trim(clause);
  const std::optional<Pattern::Groups> groups = words_.at("bare").Match(clause);
  return groups ? groups->at("bare").Of(clause) : std::string(clause);
}

double NumberIn(std::string_view text) {
  const Vocabulary& vocabulary = Vocabulary::BuiltIn();
  for (const Word& word : vocabulary.Words(text)) {
    double value = 0;
    std::from_chars(word.text.data(), word.text.data() + word.text.size(), value);
    if (word.kind == Word::Kind::kNumber) return value;
    if (const Vocabulary::Entry* entry = vocabulary.Find(word.text)) return entry->ordinal;
  }
  return 0;
}

Length LengthIn(std::string_view text) {
  // The first reading takes "a second" for another one.
  for (const std::string& words :
       {std::string(text), "1 " + std::string(Split(text, ' ').back())}) {
    const Tokens tokens = Tokenize(words, Names());
    if (const size_t at = Find(tokens, Role::kLength); at < tokens.size()) return tokens[at].length;
  }
  return {};
}

}  // namespace cineloom
