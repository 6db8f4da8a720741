#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "llm/reply.h"

namespace cineloom {

// The replies that one film or edit has paid for: the file `path`, and the segments that writers
// have left beside it. Any number of processes may have it open, and any number of threads use it.
class ReplyCache {
 public:
  // Makes no file until there is a reply to keep.
  explicit ReplyCache(std::filesystem::path path);
  ~ReplyCache();

  const std::filesystem::path& path() const;

  // Sees what was there when this was opened, and what it has kept since.
  std::optional<Reply> Find(const std::string& key) const;

  // The reply is on disk when this returns. `model` and `question` are for those who read the file.
  void Keep(const std::string& key, const Reply& reply, const std::string& model,
            const std::string& question);

  // Makes other threads with the same question wait, so that it is paid for once.
  std::unique_lock<std::mutex> Claim(const std::string& key);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Folds the segments into `path`. No ReplyCache of it may be in use.
void MergeReplies(const std::filesystem::path& path);

}  // namespace cineloom
