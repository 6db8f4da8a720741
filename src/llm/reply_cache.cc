#include "llm/reply_cache.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <utility>
#include <vector>

#include "base/files.h"
#include "llm/json_lines.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

// As they are stored, in the order of Reply::Ending.
constexpr auto kEndings = std::to_array<std::string_view>(
    {"whole", "cut_off", "blocked", "too_long", "failed", "unheard", "unseen"});

fs::path SegmentFolder(const fs::path& path) { return path.native() + ".segments"; }

// Random, as writers on many hosts know nothing of each other.
fs::path NewSegment(const fs::path& path) {
  std::random_device random;
  return SegmentFolder(path) / fmt::format("{:08x}{:08x}.jsonl", random(), random());
}

std::vector<fs::path> Segments(const fs::path& path) {
  if (!IsFolder(SegmentFolder(path))) return {};
  std::vector<fs::path> files = ListFolder(SegmentFolder(path));
  std::erase_if(files, [](const fs::path& file) { return file.extension() != ".jsonl"; });
  return files;
}

struct Stored {
  JsonRecord record;
  std::string line;
};

// Where writers disagree the merged file wins, and then the least line, whatever they are named.
std::map<std::string, Stored> ReadAll(const fs::path& path, const std::vector<fs::path>& segments) {
  std::map<std::string, Stored> all;
  for (const fs::path& segment : segments) {
    ReadJsonLines(segment, [&](const JsonRecord& record, const std::string& line) {
      Stored& stored = all[record.Text("key")];
      if (stored.line.empty() || line < stored.line) stored = {record, line};
    });
  }
  ReadJsonLines(path, [&](const JsonRecord& record, const std::string& line) {
    all[record.Text("key")] = {record, line};
  });
  return all;
}

}  // namespace

struct ReplyCache::State {
  explicit State(fs::path file) : path(std::move(file)), segment(NewSegment(path)) {}

  fs::path path;
  std::mutex mutex;
  std::map<std::string, Reply> replies;
  std::map<std::string, std::mutex> claims;
  // Apart, so that readers do not wait for the disk.
  std::mutex segment_mutex;
  LineAppender segment;
};

ReplyCache::ReplyCache(fs::path path) : state_(std::make_unique<State>(std::move(path))) {
  for (const auto& [key, stored] : ReadAll(state_->path, Segments(state_->path))) {
    const JsonRecord& record = stored.record;
    const auto* ending = std::ranges::find(kEndings, record.Text("ending"));
    if (ending == kEndings.end()) continue;
    state_->replies[key] = {static_cast<Reply::Ending>(ending - kEndings.begin()),
                            record.Text("text"), record.Integer("input_tokens"),
                            record.Integer("output_tokens"), /*from_earlier_run=*/true};
  }
}

ReplyCache::~ReplyCache() = default;

const fs::path& ReplyCache::path() const { return state_->path; }

std::optional<Reply> ReplyCache::Find(const std::string& key) const {
  const std::scoped_lock lock(state_->mutex);
  const auto found = state_->replies.find(key);
  if (found == state_->replies.end()) return std::nullopt;
  return found->second;
}

void ReplyCache::Keep(const std::string& key, const Reply& reply, const std::string& model,
                      const std::string& question) {
  JsonRecord record;
  record.Add("key", key)
      .Add("model", model)
      .Add("question", question)
      .Add("ending", std::string(kEndings.at(static_cast<size_t>(reply.ending))))
      .Add("text", reply.text)
      .Add("input_tokens", reply.input_tokens)
      .Add("output_tokens", reply.output_tokens);
  {
    const std::scoped_lock lock(state_->segment_mutex);
    state_->segment.Append(record.Line());
    state_->segment.Sync();
  }
  const std::scoped_lock lock(state_->mutex);
  state_->replies.emplace(key, reply);
}

std::unique_lock<std::mutex> ReplyCache::Claim(const std::string& key) {
  std::unique_lock lock(state_->mutex);
  std::mutex& claim = state_->claims[key];
  lock.unlock();
  return std::unique_lock(claim);
}

// A crash leaves segments whose replies the file has too, which is harmless.
void MergeReplies(const fs::path& path) {
  const std::vector<fs::path> segments = Segments(path);
  if (!segments.empty()) {
    std::string lines;
    for (const auto& [key, stored] : ReadAll(path, segments)) lines += stored.line;
    PublishFile(path, lines);
    for (const fs::path& segment : segments) RemoveTree(segment);
  }
  std::error_code ignored;
  fs::remove(SegmentFolder(path), ignored);
}

}  // namespace cineloom
