#include "memory/cast_pictures.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "inputs/cast_file.h"
#include "inputs/paths.h"
#include "perceive/portrait.h"
#include "schema/notices.h"
#include "schema/stages.h"

namespace cineloom {
namespace {

const Portrait* Stored(const CastPicture& picture, const Observed& observed) {
  const auto found = std::ranges::find(observed.portraits(), picture.hash, &Portrait::hash);
  return found == observed.portraits().end() ? nullptr : &*found;
}

// Throws Error(kBadInput) with the reason if there is none to be had.
Embedding Embed(const CastPicture& picture, const Toolkit* toolkit, const Observed& observed) {
  const InputFile readable(picture.path);
  const Portrait* stored = Stored(picture, observed);
  if (stored != nullptr && !stored->embedding().empty())
    return {stored->embedding().begin(), stored->embedding().end()};
  if (toolkit == nullptr && stored == nullptr) {
    throw Error(ErrorKind::kBadInput,
                Printable(picture.path) + " needs the face models that the film was analysed with");
  }
  Embedding embedding = toolkit == nullptr ? Embedding() : EmbedPortrait(picture.path, *toolkit);
  if (embedding.empty())
    throw Error(ErrorKind::kBadInput, "no face was found in " + Printable(picture.path));
  return embedding;
}

}  // namespace

std::vector<CastPicture> FindCastPictures(const std::filesystem::path& cast_file) {
  std::vector<CastPicture> pictures;
  CastFile cast;
  try {
    if (!cast_file.empty()) cast = ReadCastFile(cast_file);
  } catch (const Error&) {
    return pictures;  // LinkText reports it.
  }
  for (int character = 0; character < std::ssize(cast.characters); ++character) {
    for (const std::string& written : cast.characters[character].faces) {
      CastPicture& picture =
          pictures.emplace_back(character, ResolveWrittenPath(cast_file, written));
      try {
        picture.hash = FingerprintFile(picture.path);
      } catch (const Error&) {
        picture.hash.clear();  // EmbedCast reports it.
      }
    }
  }
  return pictures;
}

bool HasPortraits(const std::vector<CastPicture>& pictures, const Memory& memory) {
  return std::ranges::all_of(pictures, [&](const CastPicture& picture) {
    return picture.hash.empty() || Stored(picture, memory.observed()) != nullptr;
  });
}

std::vector<Reference> EmbedCast(const std::vector<CastPicture>& pictures, const Toolkit* toolkit,
                                 Memory& memory) {
  std::vector<Reference> references;
  google::protobuf::RepeatedPtrField<Portrait> portraits;
  for (const CastPicture& picture : pictures) {
    if (picture.character >= memory.characters_size()) continue;
    Embedding embedding;
    try {
      embedding = Embed(picture, toolkit, memory.observed());
      references.push_back({picture.character, embedding});
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kBadInput) throw;
      AddWarning(memory, kLinkStage,
                 fmt::format("a picture of {} is left out: {}",
                             memory.characters(picture.character).name(), error.what()));
    }
    if (picture.hash.empty() ||
        (toolkit == nullptr && Stored(picture, memory.observed()) == nullptr))
      continue;
    Portrait& portrait = *portraits.Add();
    portrait.set_hash(picture.hash);
    portrait.mutable_embedding()->Assign(embedding.begin(), embedding.end());
  }
  *memory.mutable_observed()->mutable_portraits() = std::move(portraits);
  return references;
}

}  // namespace cineloom
