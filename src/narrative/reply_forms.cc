#include "narrative/reply_forms.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <numeric>

#include "memory/name_tokens.h"
#include "schema/memory.pb.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

// Prose for estimates. Models use about four fifths of the words that they are allowed.
std::string Filler(int words) {
  constexpr std::array kWords{"somebody", "walks", "into", "the",    "narrow", "room", "and",
                              "asks",     "about", "a",    "letter", "that",   "was",  "hidden,"};
  std::string text;
  for (int i = 0; i < std::max(1, words * 4 / 5); ++i)
    text += fmt::format("{}{}", i > 0 ? " " : "", kWords.at(i % kWords.size()));
  return text;
}

// `given` is in lower case.
std::string CheckProse(const std::string& prose, const std::string& given, const Memory& memory) {
  if (OneLine(prose).empty()) return "a text is empty";
  const std::string stored = Tokenise(memory, prose);
  for (int row = 0; row < memory.characters_size(); ++row) {
    const std::string& name = memory.characters(row).name();
    if (stored.find(TokenOf(row)) != std::string::npos &&
        given.find(AsciiLower(name)) == std::string::npos) {
      return fmt::format("nothing that you were given names {}; use only the names given", name);
    }
  }
  return "";
}

}  // namespace

Form TextForm(int words) {
  // The limit is lax, since a reply that is a little long is not worth paying for twice.
  const int letters = 10 * words;
  return {fmt::format(R"({{"type":"string","minLength":2,"maxLength":{}}})", letters),
          AsData(Filler(words)), letters / 4};
}

Form OptionalTextForm(int words) {
  const int letters = 10 * words;
  return {fmt::format(R"({{"type":"string","maxLength":{}}})", letters), AsData(""), letters / 4};
}

Form IntegerForm(int least, int most, int usual) {
  return {fmt::format(R"({{"type":"integer","minimum":{},"maximum":{}}})", least, most),
          std::to_string(usual), 4};
}

Form NumberForm(int least, int most) {
  return {fmt::format(R"({{"type":"number","minimum":{},"maximum":{}}})", least, most),
          std::to_string(least), 6};
}

Form RowForm(std::span<const int> rows) {
  // Servers refuse schemas with long lists.
  constexpr size_t kMostListed = 30;
  const bool gapless = rows.back() - rows.front() + 1 == std::ssize(rows);
  std::vector<int> numbers;
  for (const int row : rows) numbers.push_back(row + 1);
  return {gapless || rows.size() > kMostListed
              ? fmt::format(R"({{"type":"integer","minimum":{},"maximum":{}}})", numbers.front(),
                            numbers.back())
              : fmt::format(R"({{"type":"integer","enum":[{}]}})", fmt::join(numbers, ",")),
          std::to_string(numbers.front()), 4};
}

Form ChoiceForm(const std::vector<std::string>& choices) {
  return {ReplyJson{{"type", "string"}, {"enum", choices}}.dump(), AsData(choices.front()), 12};
}

Form ListForm(const Form& item, int fewest, int usual, int most) {
  return {fmt::format(R"({{"type":"array","items":{},"minItems":{},"maxItems":{}}})", item.schema,
                      fewest, most),
          fmt::format("[{}]", fmt::join(std::vector(usual, item.typical), ", ")),
          most * (item.most_tokens + 2) + 2};
}

Form ObjectForm(const std::vector<std::pair<std::string, Form>>& fields) {
  std::vector<std::string> names;
  std::vector<std::string> schemas;
  std::vector<std::string> typical;
  int tokens = 4;
  for (const auto& [name, form] : fields) {
    names.push_back(AsData(name));
    schemas.push_back(fmt::format("{}:{}", names.back(), form.schema));
    typical.push_back(fmt::format("{}: {}", names.back(), form.typical));
    tokens += form.most_tokens + 10;
  }
  return {fmt::format(R"({{"type":"object","properties":{{{}}},"required":[{}],)"
                      R"("additionalProperties":false}})",
                      fmt::join(schemas, ","), fmt::join(names, ",")),
          fmt::format("{{{}}}", fmt::join(typical, ", ")), tokens};
}

Question MakeQuestion(std::string name, std::string instructions, std::vector<PromptPart> parts,
                      const Form& form, const Memory& memory) {
  std::string given;
  for (const PromptPart& part : parts) given += AsciiLower(part.text);
  Question question;
  question.name = std::move(name);
  question.instructions = std::move(instructions);
  question.parts = std::move(parts);
  question.schema = form.schema;
  question.reply_tokens = form.most_tokens;
  question.typical_reply = [typical = form.typical] { return typical; };
  question.check = [given = std::move(given), &memory](const ReplyJson& reply) {
    for (const ReplyJson& value : reply.flatten()) {
      if (!value.is_string()) continue;
      std::string fault = CheckProse(value.get<std::string>(), given, memory);
      if (!fault.empty()) return fault;
    }
    return std::string();
  };
  return question;
}

void AlsoCheck(Question& question, std::function<std::string(const ReplyJson&)> check) {
  question.check = [first = std::move(question.check),
                    second = std::move(check)](const ReplyJson& reply) {
    const std::string fault = first(reply);
    return fault.empty() ? second(reply) : fault;
  };
}

std::vector<int> RowsFrom(int first, int count) {
  std::vector<int> rows(count);
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

std::vector<int> RowsIn(const ReplyJson& numbers) {
  std::vector<int> rows;
  for (const ReplyJson& number : numbers) rows.push_back(number.get<int>() - 1);
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
  return rows;
}

std::string TextIn(const ReplyJson& prose, const Memory& memory) {
  return Tokenise(memory, OneLine(prose.get<std::string>()));
}

std::string AsData(std::string_view text) {
  return ReplyJson(text).dump(-1, ' ', false, ReplyJson::error_handler_t::replace);
}

std::string NamesOf(const Memory& memory, std::span<const int> characters) {
  std::vector<std::string_view> names;
  for (const int row : characters) names.emplace_back(memory.characters(row).name());
  return fmt::to_string(fmt::join(names, ", "));
}

std::string QuoteLine(const Memory& memory, int line) {
  constexpr size_t kMostBytes = 600;
  const int speaker = memory.lines(line).character();
  return fmt::format("{}: {}", speaker < 0 ? "Voice" : memory.characters(speaker).name(),
                     AsData(Utf8Prefix(memory.lines(line).text(), kMostBytes)));
}

}  // namespace cineloom
