#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "text/text_file.h"

namespace cineloom {

inline constexpr size_t kMaxInputDepth = 64;
// Of one JSON file or table.
inline constexpr size_t kMaxInputValues = 2'000'000;

// A value from JSON, YAML or a table, with its place in the file. With it, each rule on fields is
// written once for all formats.
struct InputNode {
  enum class Type { kNull, kScalar, kList, kMap };

  Type type = Type::kNull;
  int line = 0;
  // As written; empty unless the parent is a map.
  std::string key;
  // A scalar, cleaned by CleanText.
  std::string text;
  std::vector<InputNode> children;

  bool IsEmpty() const { return text.empty() && children.empty(); }
};

// A key or column name without its case, spacing and punctuation: " Film_ID " gives "filmid".
std::string FieldKey(std::string_view name);

// Nothing if `text` is neither a yes nor a no.
std::optional<bool> ParseFlag(std::string_view text);

// The fields of one map. Each method takes the names that a field may have, as FieldKey gives them,
// and fails if a value has the wrong type or is given twice.
class InputFields {
 public:
  using Names = std::initializer_list<std::string_view>;

  InputFields(const TextFile& file, const InputNode& map) : file_(file), map_(map) {}

  // Null if the field is absent or empty.
  const InputNode* Find(Names names) const;

  std::string Text(Names names) const;

  // A list, or one text that any of the characters in `separators` divides.
  std::vector<std::string> List(Names names, std::string_view separators = {}) const;

  // A whole number from 0 to 9999; 0 if the field is absent or says that it is unknown.
  int Number(Names names) const;

  // True or false, as people and spreadsheets write them; nothing if the field is absent.
  std::optional<bool> Flag(Names names) const;

 private:
  const TextFile& file_;
  const InputNode& map_;
};

}  // namespace cineloom
