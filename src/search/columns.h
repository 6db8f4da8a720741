#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// A table is a struct whose static VisitColumns passes its members to a function. They are stored
// as they lie in memory, so they load without parsing.

namespace cineloom::search {

template <typename T>
std::string_view BytesOf(const std::vector<T>& column) {
  static_assert(std::has_unique_object_representations_v<T> || std::is_floating_point_v<T>);
  return {reinterpret_cast<const char*>(column.data()), column.size() * sizeof(T)};
}

inline std::string_view BytesOf(const std::string& text) { return text; }

template <typename T>
std::string_view BytesOf(const T& value) {
  static_assert(std::has_unique_object_representations_v<T>);
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// False if the bytes are too many or too few.
template <typename T>
bool SetFromBytes(std::string_view bytes, std::vector<T>& column) {
  if (bytes.size() % sizeof(T) != 0) return false;
  column.resize(bytes.size() / sizeof(T));
  std::ranges::copy(bytes, reinterpret_cast<char*>(column.data()));
  return true;
}

inline bool SetFromBytes(std::string_view bytes, std::string& text) {
  text = bytes;
  return true;
}

template <typename T>
bool SetFromBytes(std::string_view bytes, T& value) {
  if (bytes.size() != sizeof value) return false;
  std::ranges::copy(bytes, reinterpret_cast<char*>(&value));
  return true;
}

// Each column, after its length in 8 bytes.
template <typename Table>
std::string Pack(const Table& table) {
  std::string bytes;
  const auto append = [&](std::string_view column) {
    bytes.append(BytesOf(uint64_t{column.size()})).append(column);
  };
  Table::VisitColumns(table, [&](const auto&... columns) { (append(BytesOf(columns)), ...); });
  return bytes;
}

template <typename Table>
std::optional<Table> Unpack(std::string_view bytes) {
  const auto take = [&](auto& column) {
    uint64_t size = 0;
    if (!SetFromBytes(bytes.substr(0, sizeof size), size)) return false;
    bytes.remove_prefix(sizeof size);
    if (size > bytes.size() || !SetFromBytes(bytes.substr(0, size), column)) return false;
    bytes.remove_prefix(size);
    return true;
  };
  Table table;
  bool whole = false;
  Table::VisitColumns(table, [&](auto&... columns) { whole = (take(columns) && ...); });
  return whole && bytes.empty() ? std::optional(std::move(table)) : std::nullopt;
}

}  // namespace cineloom::search
