#include "networks/tokenizer.h"

#include <fmt/format.h>
#include <sentencepiece_processor.h>
#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "base/cpu_time.h"
#include "base/error.h"
#include "base/files.h"
#include "schema/toolkit.pb.h"

namespace cineloom {
namespace {

using Pieces = sentencepiece::SentencePieceProcessor;

const Pieces* LoadPieces(const Model& model) {
  static std::mutex mutex;
  // Never destroyed, as freeing 250,000 pieces would only delay the exit.
  static auto& loaded = *new std::map<std::string, std::unique_ptr<Pieces>>;
  const std::scoped_lock lock(mutex);
  std::unique_ptr<Pieces>& kept = loaded[model.companion_path()];
  if (kept) return kept.get();
  const CpuCharge charge(&CpuTime::networks);
  auto pieces = std::make_unique<Pieces>();
  if (!pieces->Load(model.companion_path()).ok()) {
    throw Error(ErrorKind::kUsage,
                fmt::format("cannot use {} for the model {}: it is no SentencePiece vocabulary",
                            Printable(model.companion_path()), model.name()));
  }
  kept = std::move(pieces);
  return kept.get();
}

std::vector<int> FirstPieces(const Pieces& pieces, std::string_view text, size_t count) {
  std::vector<int> ids = pieces.EncodeAsIds(text);
  if (ids.size() > count) ids.resize(count);
  return ids;
}

// XLM-RoBERTa puts four marks of its own in place of the vocabulary's three.
constexpr int kStartMark = 0;
constexpr int kEndMark = 2;
constexpr int kUnknownMark = 3;

std::vector<int> RobertaIds(const Pieces& pieces, std::string_view text, size_t limit) {
  std::vector<int> ids{kStartMark};
  for (const int id : FirstPieces(pieces, text, limit - 2))
    ids.push_back(id == pieces.unk_id() ? kUnknownMark : id + 1);
  ids.push_back(kEndMark);
  return ids;
}

// SigLIP reads its embedding from the last position, so the padding matters.
std::vector<int> SiglipIds(const Pieces& pieces, std::string_view text, size_t limit) {
  std::string lower;
  icu::UnicodeString::fromUTF8(text).toLower(icu::Locale::getRoot()).toUTF8String(lower);
  std::vector<int> ids = FirstPieces(pieces, lower, limit - 1);
  ids.push_back(pieces.eos_id());
  ids.resize(limit, pieces.pad_id());
  return ids;
}

}  // namespace

Tokenizer::Tokenizer(const Model& model) : pieces_(LoadPieces(model)), limit_(model.tokens()) {
  if (model.tokens() < 4)
    throw Error(ErrorKind::kUsage, model.name() + " is no model of text, as it reads no tokens");
}

std::vector<int> Tokenizer::Ids(std::string_view text) const {
  // Of the two families, only SigLIP's vocabulary has a piece for padding.
  return (pieces_->pad_id() >= 0 ? SiglipIds : RobertaIds)(*pieces_, text, limit_);
}

}  // namespace cineloom
