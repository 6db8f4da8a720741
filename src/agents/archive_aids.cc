#include "agents/archive_aids.h"

#include <memory>
#include <mutex>
#include <optional>
#include <utility>

namespace cineloom {
namespace {

class LazySearcher {
 public:
  LazySearcher(std::filesystem::path archives, Encoders encoders)
      : archives_(std::move(archives)), encoders_(std::move(encoders)) {}

  std::vector<SearchHit> Search(const SearchQuery& query) {
    std::unique_lock lock(mutex_);
    const Searcher& searcher = searcher_ ? *searcher_ : searcher_.emplace(archives_, encoders_);
    lock.unlock();
    return searcher.Search(query);
  }

 private:
  std::filesystem::path archives_;
  Encoders encoders_;
  std::mutex mutex_;
  std::optional<Searcher> searcher_;
};

}  // namespace

Aids AidsFor(const std::filesystem::path& archives, const Toolkit& toolkit) {
  const Encoders encoders = EncodersOf(toolkit);
  Aids aids;
  aids.search =
      std::bind_front(&LazySearcher::Search, std::make_shared<LazySearcher>(archives, encoders));
  aids.key = encoders.text.key;
  return aids;
}

}  // namespace cineloom
