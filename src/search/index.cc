#include "search/index.h"

#include "search/encoders.h"
#include "search/film_indexer.h"

namespace cineloom {
namespace {

bool HasAll(const search::FilmIndexer& indexer, const Encoders& encoders) {
  const auto is_current = [&](const Encoder& encoder) {
    return !encoder.embed || (indexer.HasText() && indexer.HasVectors(encoder));
  };
  return is_current(encoders.text) && is_current(encoders.word) && is_current(encoders.picture);
}

}  // namespace

bool IsIndexCurrent(const std::filesystem::path& archive, const Toolkit& toolkit) {
  return HasAll(search::FilmIndexer(archive, {}), EncodersOf(toolkit));
}

void UpdateIndex(const std::filesystem::path& archive, const Toolkit& toolkit,
                 const Checkpoint& checkpoint) {
  UpdateIndex(archive, EncodersOf(toolkit), checkpoint);
}

void UpdateIndex(const std::filesystem::path& archive, const Encoders& encoders,
                 const Checkpoint& checkpoint) {
  const search::FilmIndexer indexer(archive, {});
  if (HasAll(indexer, encoders)) return;
  const search::FilmText film = indexer.Text();
  const double text_share = encoders.picture.embed ? 0.2 : 1;
  if (encoders.text.embed) {
    const double half = text_share / 2;
    indexer.Meanings(film, encoders.text, [&](double share) { checkpoint(share * half); });
    if (encoders.word.embed)
      indexer.Words(film, encoders.word, [&](double share) { checkpoint(half + share * half); });
  }
  if (encoders.picture.embed) {
    indexer.Pictures(film, encoders.picture,
                     [&](double share) { checkpoint(text_share + share * (1 - text_share)); });
  }
}

}  // namespace cineloom
