#include "search/corpus_update.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "archive/archive.h"
#include "memory/series_cast.h"
#include "schema/memory.pb.h"
#include "search/centres.h"
#include "search/corpus_draft.h"
#include "search/corpus_index.h"
#include "search/film_indexer.h"
#include "search/index.h"
#include "search/teamwork.h"

namespace cineloom {
namespace search {
namespace {

namespace fs = std::filesystem;

// False if `read` finds an archive damaged or too new, which is that film's failure alone.
template <typename Read>
bool TryToRead(const Read& read) {
  try {
    read();
    return true;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kBadInput && error.kind() != ErrorKind::kNewerFormat) throw;
    return false;
  }
}

// Each step shares out films or segments by their numbers, and ends with every member knowing what
// the others found. So all hold the same manifest throughout.
class Updater {
 public:
  Updater(const fs::path& archives, const CorpusRecipe& recipe, const Team& team,
          const Checkpoint& checkpoint)
      : archives_(archives), recipe_(recipe), team_(team), checkpoint_(checkpoint) {}

  CorpusUpdate Run() && {
    // Members on other hosts could list the folder otherwise, so only one does.
    const std::string bytes = Broadcast(
        team_.rank == 0 ? Pack(MakeDraft(archives_, recipe_, Suspects::kVerify)) : "", team_);
    draft_ = Unpack<Draft>(bytes).value_or(Draft());
    if (manifest().recipe.empty()) return {};
    FindSeries(Step(0, 0.05));
    NameAcrossEpisodes(Step(0.05, 0.15));
    CountVectors(Step(0.15, 0.3));
    KeepOrTrain(kMeaningSpace, Step(0.3, 0.55));
    KeepOrTrain(kPictureSpace, Step(0.55, 0.6));
    WriteSegments(Step(0.6, 1));
    if (team_.rank == 0) WriteManifest(archives_, manifest());
    WaitForAll(team_);

    update_.films = static_cast<int>(films().size());
    update_.changed = static_cast<int>(std::ranges::count(draft_.changed, 1));
    update_.segments = static_cast<int>(manifest().segments.size());
    for (size_t film = 0; film < films().size(); ++film) {
      if (films()[film].entries < 0) update_.unreadable.push_back(IdOf(film));
    }
    return std::move(update_);
  }

 private:
  Manifest& manifest() { return draft_.manifest; }
  std::vector<FilmRow>& films() { return draft_.manifest.films; }

  std::string IdOf(size_t film) const {
    return std::string(draft_.manifest.IdOf(draft_.manifest.films[film]));
  }
  fs::path PathOf(size_t film) const { return ArchivePath(archives_, IdOf(film)); }

  Checkpoint Step(double from, double to) const {
    return [this, from, to](double share) { checkpoint_(from + share * (to - from)); };
  }

  template <typename Work>
  void ForMyChangedFilms(const Checkpoint& checkpoint, const Work& work) {
    for (size_t film = 0; film < films().size(); ++film) {
      if (!IsMine(film, team_) || draft_.changed[film] == 0) continue;
      checkpoint(static_cast<double>(film) / static_cast<double>(films().size()));
      work(film, films()[film]);
    }
    Exchange(films(), team_);
  }

  void FindSeries(const Checkpoint& checkpoint) {
    ForMyChangedFilms(checkpoint, [&](size_t film, FilmRow& row) {
      row.series = 0;
      TryToRead([&] {
        const Memory head = ArchiveReader(PathOf(film)).ReadOnly({Memory::kFilmFieldNumber});
        if (const std::optional<std::string> series = SeriesOf(head.film()))
          row.series = KeyOf(*series);
      });
    });
  }

  // The episodes of each series that has gained, lost or changed one.
  std::map<Key, std::vector<size_t>> ChangedSeries() {
    std::set<Key> changed(draft_.series.begin(), draft_.series.end());
    for (size_t film = 0; film < films().size(); ++film) {
      if (draft_.changed[film] != 0) changed.insert(films()[film].series);
    }
    changed.erase(0);
    std::map<Key, std::vector<size_t>> episodes;
    for (size_t film = 0; film < films().size(); ++film) {
      if (changed.contains(films()[film].series)) episodes[films()[film].series].push_back(film);
    }
    return episodes;
  }

  // For those of this member's episodes whose names must change.
  std::map<size_t, std::vector<Loan>> PlanLoans(const Checkpoint& checkpoint) {
    std::map<size_t, std::vector<Loan>> plans;
    for (const auto& [series, episodes] : ChangedSeries()) {
      if (std::ranges::none_of(episodes, [&](size_t film) { return IsMine(film, team_); }))
        continue;
      SeriesCast cast;
      std::map<size_t, EpisodeCast> mine;
      for (const size_t film : episodes) {
        checkpoint(0);
        TryToRead([&] {
          EpisodeCast episode = ReadEpisodeCast(PathOf(film));
          cast.Add(episode);
          if (IsMine(film, team_)) mine.emplace(film, std::move(episode));
        });
      }
      for (const auto& [film, episode] : mine) {
        if (std::vector<Loan> loans = cast.LoansFor(episode); loans != episode.loans)
          plans.emplace(film, std::move(loans));
      }
    }
    return plans;
  }

  void NameAcrossEpisodes(const Checkpoint& checkpoint) {
    const std::map<size_t, std::vector<Loan>> plans = PlanLoans(checkpoint);
    WaitForAll(team_);  // Nobody reads an archive that another is writing.
    std::vector<int64_t> renamed(films().size());
    for (double done = 0; const auto& plan : plans) {
      const size_t film = plan.first;
      const double share = done++ / static_cast<double>(plans.size());
      checkpoint(share);
      TryToRead([&] {
        WriteLoans(PathOf(film), plan.second);
        renamed.at(film) = 1;
        UpdateIndex(PathOf(film), recipe_.encoders, [&](double) { checkpoint(share); });
      });
    }
    Exchange(renamed, team_);
    for (size_t film = 0; film < renamed.size(); ++film) {
      if (renamed[film] == 0) continue;
      ++update_.renamed;
      draft_.changed[film] = 1;
      manifest().segments[films()[film].segment] = {};
    }
  }

  // Nothing is embedded for a film that has no embeddings, but damaged ones are mended.
  std::optional<VectorTable> VectorsOf(const FilmIndexer& indexer, const FilmText& text,
                                       size_t space, const Checkpoint& checkpoint) const {
    const std::string& model = draft_.manifest.models[space];
    if (model.empty()) return std::nullopt;
    const bool meanings = space == kMeaningSpace;
    std::optional<VectorTable> table = indexer.StoredVectors(model);
    if (table && table->keys == (meanings ? text.text_keys : text.frame_keys)) return table;
    const Encoder& encoder = meanings ? recipe_.encoders.text : recipe_.encoders.picture;
    if (!encoder.embed || !indexer.HasVectors(encoder)) return std::nullopt;
    return meanings ? indexer.Meanings(text, encoder, checkpoint)
                    : indexer.Pictures(text, encoder, checkpoint);
  }

  // This also makes the words of films that were analysed with no model.
  void CountVectors(const Checkpoint& checkpoint) {
    ForMyChangedFilms(checkpoint, [&](size_t film, FilmRow& row) {
      const double share = static_cast<double>(film) / static_cast<double>(films().size());
      row.vectors = {-1, -1};
      TryToRead([&] {
        const FilmIndexer indexer(PathOf(film), {});
        const FilmText text = indexer.Text();
        for (const size_t space : kSpaces) {
          if (const auto table =
                  VectorsOf(indexer, text, space, [&](double) { checkpoint(share); }))
            row.vectors[space] = std::ssize(table->keys);
        }
      });
    });
  }

  // Centres are kept while the films that they were trained on have half of the embeddings.
  void KeepOrTrain(size_t space, const Checkpoint& checkpoint) {
    BlockFileName& name = manifest().centres[space];
    std::vector<int64_t> counts;
    int64_t known = 0;
    int64_t unknown = 0;
    for (const FilmRow& row : films()) {
      counts.push_back(std::max<int64_t>(row.vectors[space], 0));
      (name.bytes > 0 && row.trained[space] != 0 ? known : unknown) += counts.back();
    }
    if (unknown <= known) return;
    const auto vectors_of = [&](size_t film) {
      return FilmIndexer(PathOf(film), {})
          .StoredVectors(manifest().models[space])
          .value_or(VectorTable());
    };
    const VectorTable& centres = centres_[space] =
        TrainCentres(counts, vectors_of, team_, checkpoint);
    name = {};
    if (team_.rank == 0 && !centres.keys.empty()) {
      BlockWriter writer;
      writer.Add(centres);
      name = std::move(writer).Publish(CorpusIndexFolder(archives_));
    }
    Exchange(std::span(&name, 1), team_, [&](size_t) { return team_.rank == 0; });
    for (size_t film = 0; film < counts.size(); ++film)
      films()[film].trained[space] = counts[film] > 0 ? 1 : 0;
    std::ranges::fill(manifest().segments, BlockFileName());
    update_.centres += static_cast<int>(centres.keys.size());
  }

  std::vector<Label> LabelsOf(size_t film, const FilmText& text) const {
    std::vector<Label> labels;
    if (recipe_.labels) {
      labels = recipe_.labels(
          IdOf(film), ArchiveReader(PathOf(film))
                          .ReadOnly({Memory::kFilmFieldNumber, Memory::kCharactersFieldNumber}));
    }
    labels.push_back({KeyOfName(IdOf(film)), Label::Role::kTitle});
    for (const Key title : text.titles) labels.push_back({title, Label::Role::kTitle});
    for (const Key name : text.names) labels.push_back({name, Label::Role::kCharacter});
    return labels;
  }

  void AddToSegment(size_t film, uint8_t place, SegmentWriter& writer,
                    const Checkpoint& checkpoint) {
    FilmRow& row = films()[film];
    // Taken before the archive is read, so that one replaced meanwhile counts as changed.
    row.stamp = StampOfFile(PathOf(film));
    const bool read = TryToRead([&] {
      const FilmIndexer indexer(PathOf(film), {});
      const FilmText text = indexer.Text();
      PerSpace<VectorTable> vectors;
      for (const size_t space : kSpaces) {
        std::optional<VectorTable> table = VectorsOf(indexer, text, space, checkpoint);
        if (table && !table->keys.empty() && centres_[space].keys.empty()) table.reset();
        row.vectors[space] = table ? std::ssize(table->keys) : -1;
        if (table) vectors[space] = *std::move(table);
      }
      writer.Add(place, text, vectors, LabelsOf(film, text));
      row.entries = std::ssize(text.entries);
    });
    if (read) return;
    row.entries = -1;
    row.vectors = {-1, -1};
  }

  void WriteSegments(const Checkpoint& checkpoint) {
    std::vector<BlockFileName>& segments = manifest().segments;
    const std::vector<std::vector<size_t>> members = manifest().Members();
    update_.segments_written = static_cast<int>(std::ranges::count(segments, BlockFileName()));
    for (size_t segment = 0; segment < segments.size(); ++segment) {
      if (!IsMine(segment, team_) || segments[segment].bytes > 0) continue;
      for (const size_t space : kSpaces) {
        if (centres_[space].keys.empty())
          centres_[space] = ReadCentres(archives_, manifest().centres[space]);
      }
      const double share = static_cast<double>(segment) / static_cast<double>(segments.size());
      SegmentWriter writer(centres_);
      for (size_t place = 0; const size_t film : members[segment]) {
        checkpoint(share);
        AddToSegment(film, static_cast<uint8_t>(place++), writer,
                     [&](double) { checkpoint(share); });
      }
      segments[segment] = std::move(writer).Publish(CorpusIndexFolder(archives_));
    }
    Exchange(segments, team_);
    Exchange(std::span(films()), team_,
             [&](size_t film) { return IsMine(films()[film].segment, team_); });
  }

  const fs::path& archives_;
  const CorpusRecipe& recipe_;
  const Team& team_;
  const Checkpoint& checkpoint_;
  Draft draft_;
  // Read when first needed.
  PerSpace<VectorTable> centres_;
  CorpusUpdate update_;
};

}  // namespace
}  // namespace search

bool IsCorpusIndexCurrent(const std::filesystem::path& archives, const CorpusRecipe& recipe) {
  try {
    return search::MakeDraft(archives, recipe, search::Suspects::kDistrust).differs == 0;
  } catch (const Error&) {
    return false;  // The update tells why.
  }
}

std::vector<std::string> VerifyCorpusIndex(const std::filesystem::path& archives) {
  std::vector<std::string> faults;
  std::vector<search::BlockFileName> files;
  try {
    if (const std::optional<search::Manifest> manifest = search::ReadManifest(archives)) {
      files = manifest->segments;
      files.insert(files.end(), manifest->centres.begin(), manifest->centres.end());
    }
  } catch (const Error& error) {
    faults.emplace_back(error.what());
  }
  for (const search::BlockFileName& name : files) {
    try {
      if (name.bytes > 0) search::BlockReader(search::CorpusIndexFolder(archives), name).Verify();
    } catch (const search::UnusableIndex& error) {
      faults.push_back(std::string(error.what()) + "; the stage index makes it again");
    }
  }
  return faults;
}

CorpusUpdate UpdateCorpusIndex(const std::filesystem::path& archives, const CorpusRecipe& recipe,
                               const Team& team, const Checkpoint& checkpoint) {
  return search::Updater(archives, recipe, team, checkpoint).Run();
}

}  // namespace cineloom
