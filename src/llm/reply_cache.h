#pragma once

#include <filesystem>
#include <memory>
#include <string>

namespace cineloom {

// The replies that one film or edit has paid for: the file `path`, and the segments that writers
// have left beside it. Any number of processes may have it open, and any number of threads use it.
class ReplyCache {
 public:
  // Makes no file until there is a reply to keep.
  explicit ReplyCache(std::filesystem::path path);
  ~ReplyCache();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Folds the segments into `path`. No ReplyCache of it may be in use.
void MergeReplies(const std::filesystem::path& path);

}  // namespace cineloom
