#include "inputs/input_node.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "text/scan.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

constexpr auto kUnknownValues = std::to_array<std::string_view>(
    {"", "-", "–", "—", "?", "#n/a", "n/a", "na", "nan", "none", "null", "unknown", "\\n"});

// Also reads a list that a script has printed into one cell, such as ['a', 'b'].
std::vector<std::string> SplitItems(std::string_view text, std::string_view separators) {
  const bool printed = text == "[]" || text.starts_with("['") || text.starts_with("[\"");
  if (printed && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  std::vector<std::string> items(1);
  while (!text.empty()) {
    const std::string_view before = text;
    TakeCodePoint(text);
    const std::string_view character = before.substr(0, before.size() - text.size());
    if (separators.find(character) == std::string_view::npos) {
      items.back() += character;
    } else {
      items.emplace_back();
    }
  }
  for (std::string& item : items) {
    item = OneLine(item);
    if (printed && item.size() >= 2 && item.front() == item.back()) {
      item = item.substr(1, item.size() - 2);
    }
  }
  std::erase(items, "");
  return items;
}

}  // namespace

std::string FieldKey(std::string_view name) {
  std::string key = NameKey(name);
  std::erase_if(key, [](char byte) {
    return (byte & 0x80) == 0 && !IsAsciiLetter(byte) && !IsAsciiDigit(byte);
  });
  return key;
}

std::optional<bool> ParseFlag(std::string_view text) {
  constexpr auto kYes = std::to_array<std::string_view>(
      {"true", "t", "yes", "y", "on", "1", "1.0", "wahr", "vrai", "verdadero", "是"});
  constexpr auto kNo = std::to_array<std::string_view>(
      {"false", "f", "no", "n", "off", "0", "0.0", "falsch", "faux", "falso", "否"});
  const std::string word = NameKey(text);
  if (std::ranges::count(kYes, word) > 0) return true;
  if (std::ranges::count(kNo, word) > 0) return false;
  return std::nullopt;
}

const InputNode* InputFields::Find(Names names) const {
  const InputNode* found = nullptr;
  for (const InputNode& field : map_.children) {
    if (field.IsEmpty() || std::ranges::count(names, FieldKey(field.key)) == 0) continue;
    if (found != nullptr) {
      file_.Fail(field.line, fmt::format("{} repeats {}; keep one of them", QuoteValue(field.key),
                                         QuoteValue(found->key)));
    }
    found = &field;
  }
  return found;
}

std::string InputFields::Text(Names names) const {
  const InputNode* field = Find(names);
  if (field == nullptr) return {};
  if (field->type != InputNode::Type::kScalar) {
    file_.Fail(field->line, fmt::format("{} must be a single value", QuoteValue(field->key)));
  }
  return field->text;
}

std::vector<std::string> InputFields::List(Names names, std::string_view separators) const {
  const InputNode* field = Find(names);
  if (field == nullptr) return {};
  if (field->type == InputNode::Type::kScalar) {
    return separators.empty() ? std::vector{field->text} : SplitItems(field->text, separators);
  }
  std::vector<std::string> items;
  for (const InputNode& item : field->children) {
    if (field->type != InputNode::Type::kList || !item.children.empty()) {
      file_.Fail(item.line,
                 fmt::format("{} must be a text or a list of texts", QuoteValue(field->key)));
    }
    if (!item.IsEmpty()) items.push_back(item.text);
  }
  return items;
}

int InputFields::Number(Names names) const {
  const std::string value = NameKey(Text(names));
  if (std::ranges::count(kUnknownValues, value) > 0) return 0;
  std::string_view rest = value;
  // Spreadsheets write '2012 and ="2012" to keep a number as text, and 2012.0 after a blank cell.
  TakeAnyOf(rest, "'=\"+");
  const std::string_view digits = TakeDigits(rest);
  const bool has_fraction = TakePrefix(rest, ".") || TakePrefix(rest, ",");
  const bool thousands = has_fraction && TakeAnyOf(rest, "0").size() == 3;
  TakePrefix(rest, "\"");
  if (digits.empty() || !rest.empty() || thousands || DigitsValue(digits) > 9999) {
    const InputNode* field = Find(names);
    file_.Fail(field->line, fmt::format("{} must be a whole number of up to four digits, not {}",
                                        QuoteValue(field->key), QuoteValue(field->text)));
  }
  return DigitsValue(digits);
}

std::optional<bool> InputFields::Flag(Names names) const {
  const InputNode* field = Find(names);
  if (field == nullptr) return std::nullopt;
  const std::optional<bool> flag = ParseFlag(Text(names));
  if (!flag) {
    file_.Fail(field->line, fmt::format("{} must be true or false, not {}", QuoteValue(field->key),
                                        QuoteValue(field->text)));
  }
  return flag;
}

}  // namespace cineloom
