#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

// Files of flat JSON objects, one a line, each with a format version and a checksum. docs/llm.md
// describes the format.

namespace cineloom {

class JsonRecord {
 public:
  using Value = std::variant<int64_t, double, std::string>;

  JsonRecord& Add(std::string name, Value value);

  // A field that is missing, or of another type, is empty or 0.
  std::string Text(std::string_view name) const;
  double Number(std::string_view name) const;
  int64_t Integer(std::string_view name) const;

  // With version, checksum and line break.
  std::string Line() const;

 private:
  const Value* Find(std::string_view name) const;

  std::vector<std::pair<std::string, Value>> fields_;
};

// Visits the sound records, each with its line as written; none if there is no file. Passes over a
// torn line, logs an altered one, and throws Error(kNewerFormat) for one from a later release.
void ReadJsonLines(const std::filesystem::path& path,
                   const std::function<void(const JsonRecord&, const std::string& line)>& visit);

// The one writer of such a file. It makes the file and its folders when there is first something
// to write. Failures throw Error(kSystem).
class LineAppender {
 public:
  explicit LineAppender(std::filesystem::path path) : path_(std::move(path)) {}
  LineAppender(const LineAppender&) = delete;
  LineAppender& operator=(const LineAppender&) = delete;
  ~LineAppender();

  void Append(std::string_view lines);

  // Returns once all that was appended would outlast a power cut.
  void Sync();

 private:
  void Open();
  void Write(std::string_view bytes);
  [[noreturn]] void Fail();

  std::filesystem::path path_;
  int descriptor_ = -1;
};

}  // namespace cineloom
