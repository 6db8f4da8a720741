#include "agents/archive_aids.h"

#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "archive/archive.h"
#include "base/error.h"
#include "base/signals.h"
#include "schema/toolkit.pb.h"

namespace cineloom {
namespace {

void StopIfSignalled(double /*share*/) {
  if (StopSignalled()) throw Error(ErrorKind::kStopped, "stopped");
}

class LazySearcher {
 public:
  LazySearcher(std::filesystem::path archives, Encoders encoders)
      : archives_(std::move(archives)), encoders_(std::move(encoders)) {}

  std::vector<SearchHit> Search(const SearchQuery& query) {
    std::unique_lock lock(mutex_);
    const SearchOptions options{
        .progress = [](std::string_view, double share) { StopIfSignalled(share); }};
    const Searcher& searcher =
        searcher_ ? *searcher_ : searcher_.emplace(archives_, encoders_, options);
    lock.unlock();
    return searcher.Search(query);
  }

 private:
  std::filesystem::path archives_;
  Encoders encoders_;
  std::mutex mutex_;
  std::optional<Searcher> searcher_;
};

class LazyEntailer {
 public:
  explicit LazyEntailer(Model model) : model_(std::move(model)) {}

  Entailment Judge(const std::string& premise, const std::string& hypothesis) {
    std::unique_lock lock(mutex_);
    const Entailer& entailer = entailer_ ? *entailer_ : entailer_.emplace(model_);
    lock.unlock();
    return entailer.Judge(premise, hypothesis);
  }

 private:
  Model model_;
  std::mutex mutex_;
  std::optional<Entailer> entailer_;
};

}  // namespace

Aids AidsFor(const std::filesystem::path& archives, const Toolkit& toolkit) {
  const Encoders encoders = EncodersOf(toolkit);
  Aids aids;
  aids.search =
      std::bind_front(&LazySearcher::Search, std::make_shared<LazySearcher>(archives, encoders));
  if (!encoders.text.embed) return aids;
  aids.encoders = encoders;
  aids.meanings = [archives, encoders](const std::string& id) {
    return LoadMeanings(ArchivePath(archives, id), encoders, StopIfSignalled);
  };
  aids.key = encoders.text.key;
  if (toolkit.has_entailment()) {
    aids.entail =
        std::bind_front(&LazyEntailer::Judge, std::make_shared<LazyEntailer>(toolkit.entailment()));
    aids.key += toolkit.entailment().digest();
  }
  return aids;
}

}  // namespace cineloom
