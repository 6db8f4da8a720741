#include "memory/phrases.h"

#include "memory/name_tokens.h"
#include "text/strings.h"

namespace cineloom {

std::string Listed(std::span<const std::string> items) {
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += i + 1 == items.size() ? " and " : ", ";
    text += items[i];
  }
  return text;
}

std::string ListedNames(std::span<const int> characters) {
  constexpr size_t kMostNames = 5;
  const size_t named = characters.size() > kMostNames ? kMostNames - 1 : characters.size();
  std::vector<std::string> names;
  for (const int character : characters.first(named)) names.push_back(TokenOf(character));
  if (named < characters.size())
    names.push_back(Counted(std::ssize(characters.subspan(named)), "other"));
  return Listed(names);
}

std::string Sentences(const std::vector<std::string>& sentences) {
  std::string text;
  for (const std::string& sentence : sentences) {
    if (!sentence.empty()) text += (text.empty() ? "" : " ") + sentence;
  }
  return text;
}

}  // namespace cineloom
