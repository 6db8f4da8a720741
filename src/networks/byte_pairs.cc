#include "networks/byte_pairs.h"

#include <fmt/format.h>
#include <unicode/regex.h>
#include <unicode/unistr.h>

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "schema/toolkit.pb.h"

namespace cineloom {
namespace {

constexpr size_t kMarksInPair = 4;

// GPT-2's, which tokenizer.json implies. No merge crosses these words.
constexpr const char16_t* kBytePairWords =
    uR"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\p{WSpace}\p{L}\p{N}]+)"
    uR"(|[\p{WSpace}]+(?!\P{WSpace})|[\p{WSpace}]+)";

void CheckSplitting(UErrorCode status) {
  if (U_FAILURE(status) != 0)
    throw Error(ErrorKind::kSystem, fmt::format("ICU cannot split text: {}", u_errorName(status)));
}

// The vocabulary spells a visible byte as in Latin-1, and the others in turn from U+0100.
std::array<int, 256> IdsOfBytes(const nlohmann::json& ids) {
  std::array<int, 256> found{};
  UChar32 spare = 0x100;
  for (UChar32 byte = 0; byte < std::ssize(found); ++byte) {
    const bool visible = (byte > 0x20 && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
    std::string spelling;
    icu::UnicodeString(visible ? byte : spare++).toUTF8String(spelling);
    found[byte] = ids.at(spelling).get<int>();
  }
  return found;
}

}  // namespace

class BytePairTokenizer::Vocabulary {
 public:
  explicit Vocabulary(const std::string& path) {
    const nlohmann::json file = nlohmann::json::parse(ReadFile(path));
    const nlohmann::json& ids = file.at("model").at("vocab");
    const auto id = [&](const std::string& piece) { return ids.at(piece).get<int>(); };
    start_ = id("<s>");
    end_ = id("</s>");
    bytes_ = IdsOfBytes(ids);
    for (int rank = 0; const nlohmann::json& merge : file.at("model").at("merges")) {
      const auto both = merge.get<std::string>();
      const size_t space = both.find(' ');
      const std::string left = both.substr(0, space);
      const std::string right = both.substr(space + 1);
      merges_[{id(left), id(right)}] = {rank++, id(left + right)};
    }
    UErrorCode status = U_ZERO_ERROR;
    words_.reset(icu::RegexPattern::compile(kBytePairWords, 0, status));
    CheckSplitting(status);
  }

  // The first `count` ids of a text.
  std::vector<int> Ids(std::string_view text, size_t count) const {
    const icu::UnicodeString whole = icu::UnicodeString::fromUTF8(text);
    UErrorCode status = U_ZERO_ERROR;
    const std::unique_ptr<icu::RegexMatcher> matcher(words_->matcher(whole, status));
    CheckSplitting(status);
    std::vector<int> ids;
    while (ids.size() < count && matcher->find(status) != 0) {
      std::string word;
      AppendWord(matcher->group(status).toUTF8String(word), ids);
    }
    CheckSplitting(status);
    if (ids.size() > count) ids.resize(count);
    return ids;
  }

  void AppendMarked(const std::vector<int>& text, std::vector<int>& ids) const {
    ids.push_back(ids.empty() ? start_ : end_);
    ids.insert(ids.end(), text.begin(), text.end());
    ids.push_back(end_);
  }

 private:
  struct Merge {
    int rank;
    int id;
  };

  // Merges by rank, then from the left. A queue keeps a long run of letters from taking its square.
  void AppendWord(std::string_view word, std::vector<int>& ids) const {
    std::map<size_t, int> pieces;          // By their first byte.
    std::set<std::pair<int, size_t>> due;  // A rank, and the left piece.
    const auto merge_at = [&](auto left) -> const Merge* {
      if (left == pieces.end() || std::next(left) == pieces.end()) return nullptr;
      const auto found = merges_.find({left->second, std::next(left)->second});
      return found == merges_.end() ? nullptr : &found->second;
    };
    const auto offer = [&](auto left) {
      if (const Merge* merge = merge_at(left)) due.emplace(merge->rank, left->first);
    };
    for (size_t at = 0; at < word.size(); ++at)
      pieces[at] = bytes_[static_cast<unsigned char>(word[at])];
    for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) offer(piece);
    while (!due.empty()) {
      const auto [rank, at] = due.extract(due.begin()).value();
      const auto left = pieces.find(at);
      const Merge* merge = merge_at(left);
      // An earlier merge may have taken either piece.
      if (merge == nullptr || merge->rank != rank) continue;
      left->second = merge->id;
      pieces.erase(std::next(left));
      offer(left);
      if (left != pieces.begin()) offer(std::prev(left));
    }
    for (const auto& [at, id] : pieces) ids.push_back(id);
  }

  int start_;
  int end_;
  std::array<int, 256> bytes_;
  std::map<std::pair<int, int>, Merge> merges_;
  std::unique_ptr<icu::RegexPattern> words_;
};

BytePairTokenizer::BytePairTokenizer(const Model& model) : limit_(model.tokens()) {
  if (std::cmp_less(model.tokens(), kMarksInPair))
    throw Error(ErrorKind::kUsage, model.name() + " is no model of text, as it reads no tokens");
  static std::mutex mutex;
  // Never destroyed, as a worker may still run at the exit.
  static auto& loaded = *new std::map<std::string, Vocabulary>;
  const std::scoped_lock lock(mutex);
  const std::string& path = model.companion_path();
  const auto unusable = [&](std::string_view cause) {
    return Error(ErrorKind::kUsage, fmt::format("cannot use {} for the model {}: {}",
                                                Printable(path), model.name(), cause));
  };
  try {
    vocabulary_ = &loaded.try_emplace(path, path).first->second;
  } catch (const nlohmann::json::exception&) {
    throw unusable("it is not RoBERTa's tokenizer.json");
  } catch (const Error& error) {
    throw unusable(error.what());
  }
}

std::vector<int> BytePairTokenizer::PairIds(std::string_view first, std::string_view second) const {
  const size_t room = limit_ - kMarksInPair;
  const std::vector<int> last = vocabulary_->Ids(second, room);
  std::vector<int> ids;
  vocabulary_->AppendMarked(vocabulary_->Ids(first, room - last.size()), ids);
  vocabulary_->AppendMarked(last, ids);
  return ids;
}

}  // namespace cineloom
