#include "agents/names.h"

#include <fmt/format.h>

#include <algorithm>

#include "schema/memory.pb.h"

namespace cineloom {
namespace {

std::vector<Word> SplitName(std::string_view name) {
  const Vocabulary& vocabulary = Vocabulary::BuiltIn();
  std::vector<Word> words = vocabulary.Words(name);
  std::erase_if(words, [](const Word& word) { return word.kind == Word::Kind::kMark; });
  const Vocabulary::Entry* first = words.size() > 1 ? vocabulary.Find(words[0].text) : nullptr;
  if (first != nullptr && first->roles.Has(Role::kArticle)) words.erase(words.begin());
  return words;
}

}  // namespace

Keys NameWords(std::string_view name) {
  Keys words;
  for (const Word& word : SplitName(name)) words.push_back(word.text);
  return words;
}

Keys NameKeys(std::string_view name) { return Vocabulary::BuiltIn().KeysOf(SplitName(name)); }

Names::Names(std::shared_ptr<const NameIndex> index) {
  if (!index) return;
  lookups_ = std::make_shared<Lookups>();
  lookups_->index = std::move(index);
}

void Names::AddFilm(const std::string& film_id, std::string_view name) {
  if (const Keys words = NameWords(name); !words.empty()) names_[words].films.insert(film_id);
}

void Names::Add(const std::string& film_id, const Memory& memory) {
  AddFilm(film_id, memory.film().title());
  AddFilm(film_id, memory.film().series());
  if (const int episode = memory.film().episode(); episode > 0) {
    for (const auto& wording : Vocabulary::BuiltIn().episode_names()) {
      AddFilm(
          film_id,
          fmt::format(fmt::runtime(wording), fmt::arg("series", memory.film().series()),
                      fmt::arg("season", memory.film().season()), fmt::arg("episode", episode)));
    }
  }
  for (const std::string& alias : memory.film().aliases()) AddFilm(film_id, alias);
  for (const Character& character : memory.characters()) {
    names_[NameWords(character.name())].casts.insert(film_id);
    for (const std::string& alias : character.aliases()) {
      names_[NameWords(alias)].casts.insert(film_id);
    }
  }
}

const Names::Bearers* Names::Find(const Keys& words) const {
  const auto found = names_.find(words);
  const Bearers* added = found == names_.end() ? nullptr : &found->second;
  if (!lookups_) return added;
  const std::scoped_lock lock(lookups_->mutex);
  const auto [entry, is_new] = lookups_->found.try_emplace(words);
  Bearers& all = entry->second;
  if (is_new && added != nullptr) all = *added;
  if (is_new) lookups_->index->AddBearers(words, all);
  return all.films.empty() && all.casts.empty() ? nullptr : &all;
}

bool Names::Starts(const Keys& words) const {
  if (lookups_ && lookups_->index->Starts(words)) return true;
  const auto next = names_.lower_bound(words);
  return next != names_.end() && std::ranges::mismatch(words, next->first).in1 == words.end();
}

}  // namespace cineloom
