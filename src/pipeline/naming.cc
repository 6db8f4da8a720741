#include "pipeline/naming.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "memory/archive_corpus.h"
#include "memory/characters.h"
#include "memory/corrections_file.h"
#include "memory/extractive.h"
#include "memory/series_cast.h"
#include "pipeline/corpus_index_phase.h"
#include "pipeline/output_folder.h"
#include "pipeline/pages.h"
#include "schema/memory.pb.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void FailToName(const std::string& message) {
  throw Error(ErrorKind::kUsage, message);
}

std::string Choices(std::vector<std::string> names) {
  constexpr size_t kMostShown = 20;
  if (names.empty()) return "none";
  if (names.size() > kMostShown) {
    names.resize(kMostShown);
    names.emplace_back("and more");
  }
  return fmt::to_string(fmt::join(names, ", "));
}

// The path of a film or of its archive will do for its id.
fs::path FindArchive(const fs::path& archives, const std::string& film) {
  if (!IsFolder(archives))
    FailToName(Printable(archives) +
               " is not a folder; give the one that `cineloom analyze` wrote to");
  const std::vector<std::string> ids = ArchiveCorpus(archives).FilmIds();
  for (const std::string& id : {film, fs::path(film).stem().native()}) {
    if (std::ranges::count(ids, id) > 0) return ArchivePath(archives, id);
  }
  FailToName(fmt::format("there is no film {} in {}; it has {}", QuoteValue(film),
                         Printable(archives), Choices(ids)));
}

[[noreturn]] void FailToFind(const std::string& name, const Memory& memory) {
  std::vector<std::string> names;
  for (const Character& character : memory.characters()) names.push_back(character.name());
  FailToName(fmt::format("{} has no character {}; it has {}", memory.film().id(), QuoteValue(name),
                         Choices(names)));
}

// The name stands even if this fails, and the next job's index stage passes it on.
void TellOtherEpisodes(const fs::path& archives) {
  CorpusIndexUnit unit;
  unit.set_archives(archives.native());
  try {
    const Outcome outcome = RunCorpusIndex(unit, Team(), [](double /*share*/) {});
    if (!outcome.corpus_indexed().detail().empty())
      Log("corpus index: " + outcome.corpus_indexed().detail());
  } catch (const Error& error) {
    Log(fmt::format("warning: the other episodes do not have the name yet: {}", error.what()));
  }
}

}  // namespace

std::string NameCharacter(const fs::path& archives, const std::string& film,
                          const std::string& old_name, const std::string& new_name) {
  const std::string name = OneLine(new_name);
  if (name.empty()) FailToName("the new name is empty");
  const fs::path path = FindArchive(archives, film);
  const OutputFolder lock(archives);
  const ArchiveReader archive(path);
  Memory memory = archive.ReadAll();
  CheckMemory(memory, path);

  const std::optional<int> from = FindCharacter(memory, old_name);
  if (!from) FailToFind(old_name, memory);
  const std::optional<int> into = FindCharacter(memory, name);
  // A label of the user's own could clash with those of a later analysis.
  if (!into && IsLabel(name)) {
    FailToName(
        fmt::format("nobody is {}, and only an analysis gives such labels; to take a name back, "
                    "remove its line from {} and analyse again",
                    QuoteValue(name), Printable(CorrectionsPath(path))));
  }
  const bool merges = into && into != from;
  const Correction correction{PointAt(memory, *from),
                              merges ? PointAt(memory, *into) : Pointer{name, {}}};
  if (!merges && (correction.from.name == name || IsLabel(name)))
    return correction.from.name + " has that name already";
  if (const std::optional<std::string> reason = ApplyCorrection(correction, memory))
    FailToName(fmt::format("cannot rename {}: {}", correction.from.name, *reason));
  NarrateExtractively(memory);  // A merge changes who takes part in what.
  ForgetOutdatedLoans(memory);

  // The record comes first: from it, the next analysis can mend the archive.
  std::vector<Correction> corrections = ReadCorrections(CorrectionsPath(path));
  corrections.push_back(correction);
  WriteCorrections(CorrectionsPath(path), corrections);
  WriteArchive(path, memory, [&](int key_frame) { return archive.ReadJpeg(key_frame); });
  if (SeriesOf(memory.film())) TellOtherEpisodes(archives);
  RefreshFolderPage(archives);
  return fmt::format("{}: {} {} {}", memory.film().id(), correction.from.name,
                     merges ? "is merged into" : "is now", correction.to.name);
}

}  // namespace cineloom
