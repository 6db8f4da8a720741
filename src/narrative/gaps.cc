#include "narrative/gaps.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "memory/phrases.h"
#include "memory/statements.h"
#include "schema/notices.h"
#include "schema/stages.h"

namespace cineloom {
namespace {

using Parts = std::vector<std::string>;

template <typename Table>
Parts RowsBy(Narration::Author author, const Table& table, std::string_view noun) {
  Parts parts;
  for (int row = 0; row < table.size(); ++row) {
    if (table[row].author() == author) parts.push_back(fmt::format("{} {}", noun, row + 1));
  }
  return parts;
}

Parts StoryBy(Narration::Author author, const Memory& memory) {
  Parts parts = RowsBy(author, memory.events(), "scene");
  if (!RowsBy(author, memory.acts(), "act").empty()) parts.emplace_back("the acts");
  if (AuthorOf(memory, -1) == author) parts.emplace_back("the synopsis");
  for (int row = 0; row < memory.characters_size(); ++row) {
    if (AuthorOf(memory, row) == author) parts.push_back(memory.characters(row).name());
  }
  return parts;
}

std::string Few(Parts parts) {
  constexpr size_t kMostNamed = 6;
  if (const size_t count = parts.size(); count > kMostNamed) {
    parts.resize(kMostNamed);
    parts.back() = fmt::format("{} more", count - kMostNamed + 1);
  }
  return Listed(parts);
}

void Note(std::string_view stage, const Parts& blocked, const Parts& failed, std::string_view cause,
          Memory& memory) {
  auto& notices = *memory.mutable_notices();
  notices.erase(std::ranges::remove(notices, stage, &Notice::stage).begin(), notices.end());
  if (!blocked.empty()) {
    AddWarning(
        memory, stage,
        fmt::format("the model's server blocked {}; the text there is extractive", Few(blocked)));
  }
  if (!failed.empty()) {
    AddNotice(memory, Notice::ERROR, stage,
              fmt::format("the model gave no usable reply on {} ({}); the text there is "
                          "extractive, and the next run asks again",
                          Few(failed), cause));
  }
}

}  // namespace

void NoteGapsInShots(std::string_view cause, Memory& memory) {
  Note(kDescribeStage, RowsBy(Narration::BLOCKED, memory.shots(), "shot"),
       RowsBy(Narration::FAILED, memory.shots(), "shot"), cause, memory);
}

void NoteGapsInStory(std::string_view cause, Memory& memory) {
  Note(kNarrateStage, StoryBy(Narration::BLOCKED, memory), StoryBy(Narration::FAILED, memory),
       cause, memory);
}

}  // namespace cineloom
