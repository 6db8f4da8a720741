#include "search/corpus_index.h"
#include "base/hash.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <atomic>
#include <fstream>
#include <map>
#include <random>

#include "agents/test_corpus.h"
#include "archive/archive.h"
#include "base/record_file.h"
#include "compute/vectors.h"
#include "search/corpus_update.h"
#include "search/index.h"
#include "search/searcher.h"
#include "support/test_files.h"
#include "support/thread_team.h"
#include "text/strings.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr int kCorpusFilms = 48;

// The sum of a random vector for each word.
std::vector<float> EmbedAsNoise(std::string_view text) {
  std::vector<float> embedding(64);
  for (const search::Token& token : search::SplitTokens(text)) {
    std::minstd_rand random(static_cast<uint32_t>(token.key));
    for (float& value : embedding) value += static_cast<float>(random() % 201) - 100;
  }
  Normalise(embedding);
  return embedding;
}

Encoders NoiseModels(const std::string& key = "noise") {
  const Encoder model{key, 0.45F, EmbedAsNoise};
  return {.text = model,
          .text_query = model,
          .picture = {key + "-pictures", 0.45F, EmbedAsNoise},
          .picture_query = model};
}

std::string SomeWords(std::minstd_rand& random, int count) {
  static const std::vector<std::string_view> words = Split(
      "the of harbour lantern tide gull rope anchor storm bread letter horse winter garden candle "
      "bridge doctor money river silver window music soldier apple mountain mirror knife wedding "
      "prison forest engine ticket thunder pillow castle ladder coffee island shadow market",
      ' ');
  std::string text;
  while (count-- > 0) text.append(words[random() % words.size()]).append(count > 0 ? " " : "");
  return text;
}

std::string IdOfFilm(int number) { return fmt::format("film-{:02}", number); }

void StoreFilm(const fs::path& folder, int number, const Encoders& encoders,
               const std::string& last_line = "") {
  std::minstd_rand random(number + 1);
  TestFilm film(IdOfFilm(number), {10, 20, 30});
  film.Title(fmt::format("Saga {}", number % 3)).Cast("Mara", {"the keeper"});
  film.Cast(fmt::format("Tom{}son", static_cast<char>('a' + number % 26)));
  for (int line = 0; line < 6; ++line)
    film.Line(4 * line, 4 * line + 3, SomeWords(random, 3 + line % 4), line % 2);
  if (!last_line.empty()) film.Line(27, 29, last_line, 0);
  film.Description(11, 19, SomeWords(random, 6));
  if (number % 5 == 0) film.Chinese(0, 3, "小心燈籠");
  Memory& memory = film.mutable_memory();
  memory.mutable_media()->set_rate_num(25);
  memory.mutable_media()->set_rate_den(1);
  memory.mutable_events(0)->set_shot_count(memory.shots_size());
  memory.add_key_frames()->set_shot(1);
  const fs::path archive = ArchivePath(folder, IdOfFilm(number));
  WriteArchive(archive, memory, [&](int /*frame*/) { return SomeWords(random, 2); });
  UpdateIndex(archive, encoders, [](double /*share*/) {});
}

// Keeps the times, by which an index knows its archives.
void CopyWithTimes(const fs::path& from, const fs::path& to) {
  fs::copy(from, to, fs::copy_options::recursive);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(from))
    fs::last_write_time(to / entry.path().lexically_relative(from), entry.last_write_time());
}

class CorpusIndexTest : public testing::Test {
 protected:
  CorpusIndexTest() {
    MakeFolders(folder_);
    for (int film = 0; film < kCorpusFilms; ++film) StoreFilm(folder_, film, recipe_.encoders);
  }

  CorpusUpdate Update() const {
    return UpdateCorpusIndex(folder_, recipe_, Team(), [](double /*share*/) {});
  }
  bool IsCurrent() const { return IsCorpusIndexCurrent(folder_, recipe_); }

  std::map<std::string, std::string> IndexFiles() const {
    std::map<std::string, std::string> files;
    for (const fs::path& path : ListFolder(search::CorpusIndexFolder(folder_)))
      files[path.filename()] = HashBytes(ReadFile(path));
    return files;
  }

  fs::path FirstSegment() const {
    const search::Manifest manifest = search::ReadManifest(folder_).value_or(search::Manifest());
    return manifest.segments.at(0).In(search::CorpusIndexFolder(folder_));
  }

  static std::vector<std::string> Found(const Searcher& searcher, const SearchQuery& query) {
    std::vector<std::string> found;
    for (const SearchHit& hit : searcher.Search(query))
      found.push_back(fmt::format("{} {} {} {}", hit.film, hit.start.ticks, hit.text, hit.score));
    return found;
  }

  // To the last bit of each score.
  void ExpectExactAnswers(const Encoders& encoders) const {
    const Searcher whole(folder_, encoders, {.shortlists = false});
    const Searcher indexed(folder_, encoders);
    std::vector<std::string> most = whole.FilmIds();
    most.resize(most.size() - 5);
    for (SearchQuery query :
         std::vector<SearchQuery>{{.text = "silver mirror"},
                                  {.text = "the doctor of the castle", .limit = 3},
                                  {.text = "the keeper and a ladder"},
                                  {.text = "\"of the\""},
                                  {.text = "灯笼", .limit = 20},
                                  {.text = "zeppelin"},
                                  {.text = "storm", .kinds = {HitKind::kShot}},
                                  {.text = "bread and coffee", .character = "Tomcson"},
                                  {.text = "winter garden", .films = most},
                                  {.text = "winter garden", .films = {"Saga 1", IdOfFilm(2)}}}) {
      query.exact = true;
      EXPECT_EQ(Found(indexed, query), Found(whole, query)) << query.text;
    }
  }

  ScratchFolder temp_;
  fs::path folder_ = temp_.path() / "archives";
  CorpusRecipe recipe_{NoiseModels(), {}, "", 8};
};

TEST_F(CorpusIndexTest, AnExactSearchGivesWhatLoadingEveryFilmDoes) {
  EXPECT_FALSE(IsCurrent());
  EXPECT_THAT(Searcher(folder_, {}).advice(), HasSubstr("--stages index"));
  EXPECT_EQ(Update().segments, 6);
  EXPECT_TRUE(IsCurrent());
  EXPECT_THAT(Searcher(folder_, {}).advice(), IsEmpty());
  ExpectExactAnswers(recipe_.encoders);
  ExpectExactAnswers({});
  EXPECT_THROW(Searcher(folder_, {}).Search({.text = "tide", .character = "Zed"}), Error);
  EXPECT_THROW(Searcher(folder_, {}).Search({.text = "tide", .films = {"Saga 9"}}), Error);
  const Searcher titled(folder_, {}, {.films = {"Saga 2"}});
  EXPECT_EQ(titled.loaded(), kCorpusFilms / 3);
}

TEST_F(CorpusIndexTest, ASearchLoadsOnlyTheFilmsThatItNeeds) {
  StoreFilm(folder_, 17, recipe_.encoders, "A zeppelin over the castle.");
  Update();
  const Searcher searcher(folder_, recipe_.encoders);
  EXPECT_EQ(searcher.loaded(), 0);
  EXPECT_EQ(searcher.FilmIds().size(), kCorpusFilms);
  EXPECT_THAT(Found(searcher, {"zeppelin castle", 1}), ElementsAre(HasSubstr("film-17 27000")));
  EXPECT_EQ(searcher.loaded(), 1);

  const Searcher whole(folder_, recipe_.encoders, {.shortlists = false});
  std::minstd_rand random(kCorpusFilms);  // NOLINT(bugprone-random-generator-seed)
  int64_t shared = 0;
  for (int query = 0; query < 20; ++query) {
    const std::string text = SomeWords(random, 4);
    const std::vector<std::string> best = Found(whole, {text, 5});
    for (const std::string& hit : Found(searcher, {text, 5}))
      shared += std::ranges::count(best, hit);
  }
  EXPECT_GE(shared, 90);
}

TEST_F(CorpusIndexTest, EveryTeamWritesTheSameFiles) {
  Update();
  const auto alone = IndexFiles();
  for (const int size : {2, 3, 11}) {
    RemoveTree(search::CorpusIndexFolder(folder_));
    std::atomic<int> labelled = 0;
    CorpusRecipe counting = recipe_;
    counting.labels = [&](const std::string& /*id*/, const Memory& /*memory*/) {
      ++labelled;
      return std::vector<search::Label>();
    };
    RunAsTeam(size, [&](const Team& team) {
      EXPECT_EQ(UpdateCorpusIndex(folder_, counting, team, [](double) {}).changed, kCorpusFilms);
    });
    EXPECT_EQ(IndexFiles(), alone) << size;
    EXPECT_EQ(labelled, kCorpusFilms) << "each film is one member's";
  }
}

TEST_F(CorpusIndexTest, OneFilmRewritesOneSegmentAndAStaleIndexMisleadsNobody) {
  Update();
  const std::vector<std::function<void()>> changes{
      [&] { StoreFilm(folder_, 90, recipe_.encoders, "A zeppelin and a silver mirror."); },
      [&] { StoreFilm(folder_, 20, recipe_.encoders, "Zeppelin!"); },
      [&] { fs::remove(ArchivePath(folder_, IdOfFilm(20))); }};
  for (const std::function<void()>& change : changes) {
    change();
    EXPECT_FALSE(IsCurrent());
    ExpectExactAnswers(recipe_.encoders);
    const CorpusUpdate update = Update();
    EXPECT_EQ(update.segments_written, 1);
    EXPECT_EQ(update.centres, 0);
    EXPECT_TRUE(IsCurrent());
    EXPECT_EQ(Searcher(folder_, recipe_.encoders).loaded(), 0);
    ExpectExactAnswers(recipe_.encoders);
  }
  fs::remove(ArchivePath(folder_, IdOfFilm(90)));
  EXPECT_EQ(Update().segments, 6);
  EXPECT_EQ(IndexFiles().size(), 1 + 2 + 6) << "the manifest, the centres and the segments";
}

TEST_F(CorpusIndexTest, CentresAreTrainedAgainOnceMostEmbeddingsAreNewToThem) {
  const fs::path aside = temp_.path() / "aside";
  MakeFolders(aside);
  const auto move = [](int first, int end, const fs::path& from, const fs::path& to) {
    for (int film = first; film < end; ++film)
      fs::rename(ArchivePath(from, IdOfFilm(film)), ArchivePath(to, IdOfFilm(film)));
  };
  move(20, kCorpusFilms, folder_, aside);
  const int at_first = Update().centres;
  move(20, 36, aside, folder_);
  EXPECT_EQ(Update().centres, 0);
  move(36, kCorpusFilms, aside, folder_);
  EXPECT_GT(Update().centres, at_first);
  ExpectExactAnswers(recipe_.encoders);
}

TEST_F(CorpusIndexTest, AJobWithoutModelsKeepsTheEmbeddingsAndAnotherModelReplacesThem) {
  Update();
  StoreFilm(folder_, 90, {}, "A zeppelin.");
  recipe_.encoders = {};
  EXPECT_EQ(Update().segments_written, 1);
  EXPECT_EQ(Searcher(folder_, {}).loaded(), 0);
  EXPECT_TRUE(IsCurrent());
  EXPECT_EQ(Searcher(folder_, NoiseModels()).loaded(), 1);
  EXPECT_FALSE(IsCurrent()) << "that search has embedded the film";
  Update();
  EXPECT_EQ(Searcher(folder_, NoiseModels()).loaded(), 0);

  recipe_.encoders = NoiseModels("other");
  EXPECT_EQ(Searcher(folder_, recipe_.encoders).loaded(), kCorpusFilms + 1);
  EXPECT_GT(Update().centres, 0);
  EXPECT_EQ(Searcher(folder_, recipe_.encoders).loaded(), 0);
}

TEST_F(CorpusIndexTest, DamageIsNoticedAndMended) {
  Update();
  const auto whole = IndexFiles();
  for (const auto& [name, hash] : whole) {
    const fs::path path = search::CorpusIndexFolder(folder_) / name;
    std::string bytes = ReadFile(path);
    bytes[bytes.size() / 2] ^= 1;
    std::ofstream(path, std::ios::binary) << bytes;
    fs::last_write_time(path, fs::file_time_type::clock::now() + std::chrono::seconds(1));
    EXPECT_FALSE(IsCurrent()) << name;
    Update();
    EXPECT_EQ(IndexFiles(), whole) << name;
  }

  // As a failing disk would do it, with no new time. Only a reader can see that.
  const fs::path segment = FirstSegment();
  const fs::file_time_type written = fs::last_write_time(segment);
  std::string bytes = ReadFile(segment);
  for (size_t at = bytes.size() / 4; at < bytes.size() * 3 / 4; at += 50) bytes[at] ^= 1;
  std::ofstream(segment, std::ios::binary) << bytes;
  fs::last_write_time(segment, written);
  EXPECT_TRUE(IsCurrent());
  ExpectExactAnswers(recipe_.encoders);
  EXPECT_EQ(Searcher(folder_, recipe_.encoders).loaded(), 8);
  EXPECT_FALSE(IsCurrent());
  EXPECT_EQ(Update().segments_written, 1);
  EXPECT_EQ(IndexFiles(), whole);
}

TEST_F(CorpusIndexTest, ItSurvivesAMoveAStopAndABadArchive) {
  std::ofstream(ArchivePath(folder_, "torn")) << "no HDF5";
  EXPECT_THAT(Update().unreadable, ElementsAre("torn"));
  CopyWithTimes(folder_, temp_.path() / "moved");
  RemoveTree(std::exchange(folder_, temp_.path() / "moved"));
  EXPECT_TRUE(IsCurrent());
  EXPECT_THAT(Searcher(folder_, recipe_.encoders).failures(), ElementsAre(HasSubstr("torn.h5")));

  const auto before = IndexFiles();
  StoreFilm(folder_, 3, recipe_.encoders, "A zeppelin.");
  const auto stop_late = [](double share) {
    if (share >= 0.6) throw Error(ErrorKind::kStopped, "stopped");
  };
  EXPECT_THROW(UpdateCorpusIndex(folder_, recipe_, Team(), stop_late), Error);
  EXPECT_EQ(IndexFiles(), before);
  EXPECT_EQ(Searcher(folder_, recipe_.encoders).loaded(), 1);
}

TEST_F(CorpusIndexTest, ALaterReleasesIndexIsLeftAlone) {
  Update();
  RecordWriter writer(search::ManifestPath(folder_));
  writer.Add("format_version 99");
  writer.Publish();
  const auto before = IndexFiles();
  EXPECT_THAT([&] { Update(); }, testing::ThrowsMessage<Error>(HasSubstr("version 99")));
  EXPECT_EQ(Searcher(folder_, {}).loaded(), kCorpusFilms);
  EXPECT_EQ(IndexFiles(), before);
}

}  // namespace
}  // namespace cineloom
