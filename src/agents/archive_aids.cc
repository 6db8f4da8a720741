#include "agents/archive_aids.h"

#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "agents/name_labels.h"
#include "archive/archive.h"
#include "base/error.h"
#include "base/progress.h"
#include "base/signals.h"
#include "schema/toolkit.pb.h"
#include "search/corpus_index.h"

namespace cineloom {
namespace {

void StopIfSignalled(double /*share*/) {
  if (StopSignalled()) throw Error(ErrorKind::kStopped, "stopped");
}

class LazySearcher {
 public:
  LazySearcher(std::shared_ptr<const ArchiveCorpus> corpus, Encoders encoders)
      : corpus_(std::move(corpus)), encoders_(std::move(encoders)) {}

  std::shared_ptr<const NameIndex> IndexedNames() { return NamesIn(Index(), corpus_); }

  std::vector<SearchHit> Search(const SearchQuery& query) { return Loaded().Search(query); }

 private:
  const std::shared_ptr<const search::CorpusIndex>& Index() {
    std::call_once(opened_, [this] { index_ = search::CorpusIndex::Open(*corpus_); });
    return index_;
  }

  const Searcher& Loaded() {
    const std::scoped_lock lock(mutex_);
    if (searcher_) return *searcher_;
    const SearchOptions options{
        .progress = [](std::string_view, double share) { StopIfSignalled(share); }};
    const Searcher& searcher = searcher_.emplace(*corpus_, Index(), encoders_, options);
    if (!searcher.advice().empty()) Log(searcher.advice());
    return searcher;
  }

  std::shared_ptr<const ArchiveCorpus> corpus_;
  Encoders encoders_;
  std::once_flag opened_;
  std::shared_ptr<const search::CorpusIndex> index_;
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

Aids AidsFor(const std::shared_ptr<const ArchiveCorpus>& corpus, const Toolkit& toolkit) {
  const Encoders encoders = EncodersOf(toolkit);
  Aids aids;
  const auto searcher = std::make_shared<LazySearcher>(corpus, encoders);
  aids.search = std::bind_front(&LazySearcher::Search, searcher);
  aids.names = std::bind_front(&LazySearcher::IndexedNames, searcher);
  if (!encoders.text.embed) return aids;
  aids.encoders = encoders;
  aids.meanings = [archives = corpus->folder(), encoders](const std::string& id) {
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
