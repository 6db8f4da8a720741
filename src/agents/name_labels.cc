#include "agents/name_labels.h"

#include <algorithm>
#include <span>
#include <utility>

#include "agents/names.h"
#include "search/corpus_index.h"

namespace cineloom {
namespace {

using LabelRole = search::Label::Role;

// Raise it when Names takes other names from a memory, or splits them otherwise.
constexpr int kLabelsVersion = 1;

search::Key KeyOfWords(std::span<const std::string> words) {
  search::Key key = 0;
  for (const std::string& word : words) key = search::KeyOfPair(key, search::KeyOf(word));
  return key;
}

class StoredNames : public NameIndex {
 public:
  StoredNames(std::shared_ptr<const search::CorpusIndex> index,
              std::shared_ptr<const ArchiveCorpus> corpus)
      : index_(std::move(index)), corpus_(std::move(corpus)) {}

  bool Knows(const std::string& film_id) const override {
    const auto found = std::ranges::lower_bound(corpus_->ids(), film_id);
    return found != corpus_->ids().end() && *found == film_id &&
           index_->RowOf(found - corpus_->ids().begin()) != nullptr;
  }

  void AddBearers(const Keys& words, NameBearers& bearers) const override {
    for (const auto& [film, role] : index_->BearersOf(KeyOfWords(words))) {
      if (role == LabelRole::kPlannerTitle) bearers.films.insert(corpus_->ids()[film]);
      if (role == LabelRole::kPlannerCharacter) bearers.casts.insert(corpus_->ids()[film]);
    }
  }

  bool Starts(const Keys& words) const override {
    return std::ranges::any_of(index_->BearersOf(KeyOfWords(words)), [](const auto& bearer) {
      return bearer.role != LabelRole::kTitle && bearer.role != LabelRole::kCharacter;
    });
  }

 private:
  std::shared_ptr<const search::CorpusIndex> index_;
  std::shared_ptr<const ArchiveCorpus> corpus_;
};

}  // namespace

std::vector<search::Label> PlannerLabels(const std::string& film_id, const Memory& memory) {
  Names names;
  names.AddFilm(film_id, film_id);
  names.Add(film_id, memory);
  std::vector<search::Label> labels;
  for (const auto& [words, bearers] : names.added()) {
    if (!bearers.films.empty()) labels.push_back({KeyOfWords(words), LabelRole::kPlannerTitle});
    if (!bearers.casts.empty()) labels.push_back({KeyOfWords(words), LabelRole::kPlannerCharacter});
    for (size_t count = 1; count < words.size(); ++count)
      labels.push_back({KeyOfWords(std::span(words).first(count)), LabelRole::kPlannerOpening});
  }
  return labels;
}

std::string KeyOfPlannerLabels() {
  return std::to_string(kLabelsVersion) + " " + Vocabulary::BuiltIn().hash();
}

std::shared_ptr<const NameIndex> NamesIn(std::shared_ptr<const search::CorpusIndex> index,
                                         std::shared_ptr<const ArchiveCorpus> corpus) {
  if (!index || index->manifest().naming != KeyOfPlannerLabels()) return nullptr;
  return std::make_shared<StoredNames>(std::move(index), std::move(corpus));
}

}  // namespace cineloom
