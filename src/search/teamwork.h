#pragma once

#include <cstring>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "base/team.h"

// Passing small things around a team that can only add. Where one member has something and the
// others have zeros, the sum is that thing.

namespace cineloom::search {

// Whether this member does the task of that number.
inline bool IsMine(size_t task, const Team& team) {
  return task % static_cast<size_t>(team.size) == static_cast<size_t>(team.rank);
}

// Returns once every member has come here.
inline void WaitForAll(const Team& team) {
  int64_t nothing = 0;
  team.sum({&nothing, 1});
}

// Gives every member each value as the one that `owns` it has it.
template <typename T, typename Owns>
void Exchange(std::span<T> values, const Team& team, const Owns& owns) {
  static_assert(std::is_trivially_copyable_v<T>);
  constexpr size_t kWords = (sizeof(T) + sizeof(int64_t) - 1) / sizeof(int64_t);
  if (values.empty()) return;
  std::vector<int64_t> words(values.size() * kWords);
  for (size_t i = 0; i < values.size(); ++i) {
    if (owns(i)) std::memcpy(&words[i * kWords], &values[i], sizeof(T));
  }
  team.sum(words);
  for (size_t i = 0; i < values.size(); ++i)
    std::memcpy(static_cast<void*>(&values[i]), &words[i * kWords], sizeof(T));
}

// For values whose numbers are those of their tasks.
template <typename T>
void Exchange(std::vector<T>& values, const Team& team) {
  Exchange(std::span(values), team, [&](size_t task) { return IsMine(task, team); });
}

// Gives every member the bytes of the first.
inline std::string Broadcast(const std::string& bytes, const Team& team) {
  int64_t size = team.rank == 0 ? std::ssize(bytes) : 0;
  team.sum({&size, 1});
  std::vector<int64_t> words(size / sizeof(int64_t) + 1);
  if (team.rank == 0) std::memcpy(words.data(), bytes.data(), bytes.size());
  team.sum(words);
  return {reinterpret_cast<const char*>(words.data()), static_cast<size_t>(size)};
}

}  // namespace cineloom::search
