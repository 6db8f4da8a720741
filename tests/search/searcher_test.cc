#include "search/searcher.h"

#include <gmock/gmock.h>

#include <atomic>
#include <future>
#include <map>

#include "agents/test_corpus.h"
#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "compute/vectors.h"
#include "schema/toolkit.pb.h"
#include "search/excerpt.h"
#include "search/index.h"
#include "search/terms.h"
#include "search/vector_table.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using testing::UnorderedElementsAre;

constexpr size_t kDimensions = 1024;

// A stand-in for a model: a bag of words that knows a few synonyms.
std::vector<float> EmbedWords(std::string_view text) {
  static const std::map<std::string_view, std::string_view> same{
      {"lamp", "lantern"}, {"灯", "lantern"}, {"vessel", "ship"}};
  std::vector<float> embedding(kDimensions);
  for (const search::Token& token : search::SplitTokens(text)) {
    std::string_view word = text.substr(token.begin, token.end - token.begin);
    if (const auto found = same.find(word); found != same.end()) word = found->second;
    if (!token.slight) embedding[search::KeyOf(word) % kDimensions] += 1;
  }
  Normalise(embedding);
  return embedding;
}

TestFilm Harbour() {
  TestFilm film("harbour", {4, 8, 12, 16, 20, 24, 28, 32});
  film.Title("The Grey Harbour").Cast("Mara", {"the keeper", "玛拉"}).Cast("Old Tom");
  film.Line(1, 3, "Mind the lantern.", 0)
      .Line(5, 6, "The tide will not wait", 1)
      .Line(6, 7.5, "for any man, Mara.", 1)
      .Line(21, 23, "To be or not to be.", 1)
      .Line(25, 27, "Wait for the tide.", 0);
  film.Description(8, 20, "Gulls are chasing a ship.");
  film.Chinese(1, 3, "小心燈籠").Chinese(5, 6, "潮水不等人");
  return film;
}

class SearcherTest : public testing::Test {
 protected:
  SearcherTest() { Store(Harbour().memory()); }

  fs::path Archive(std::string_view id = "harbour") const {
    return ArchivePath(folder_.path(), id);
  }

  // Each shot's key frame "shows" a word.
  void Store(Memory memory) const {
    memory.mutable_media()->set_rate_num(25);
    memory.mutable_media()->set_rate_den(1);
    memory.mutable_events(0)->set_shot_count(memory.shots_size());
    for (int shot = 0; shot < memory.shots_size(); ++shot) {
      KeyFrame& frame = *memory.add_key_frames();
      frame.set_shot(shot);
      frame.set_ticks(memory.shots(shot).start_ticks());
    }
    WriteArchive(Archive(memory.film().id()), memory,
                 [](int frame) { return frame == 7 ? "sunset" : "fog"; });
  }

  Encoder Model(const std::string& key = "words") {
    return {key, 0.45F, [this](std::string_view text) {
              ++embedded_;
              return EmbedWords(text);
            }};
  }

  Searcher Load(const SearchOptions& options = {}) {
    return {folder_.path(), {Model(), Model()}, options};
  }

  // How many texts loading embeds.
  int CostOfLoading(const SearchOptions& options = {}) {
    embedded_ = 0;
    Load(options);
    return embedded_;
  }

  std::vector<SearchHit> ByWords(const SearchQuery& query) const {
    return Searcher(folder_.path(), {}).Search(query);
  }

  static std::vector<std::string> Texts(const std::vector<SearchHit>& hits) {
    std::vector<std::string> texts;
    texts.reserve(hits.size());
    for (const SearchHit& hit : hits) texts.push_back(hit.text);
    return texts;
  }

  ScratchFolder folder_;
  std::atomic<int> embedded_ = 0;
};

TEST_F(SearcherTest, GivesOneHitForALineAndAllThatQuotesIt) {
  const std::vector<SearchHit> hits = Load().Search({"LANTERNS"});
  ASSERT_THAT(Texts(hits), ElementsAre("Mind the lantern."));
  EXPECT_EQ(hits[0].film, "harbour");
  EXPECT_EQ(hits[0].start.Seconds(), 1);
  EXPECT_EQ(hits[0].end.Seconds(), 3);
  EXPECT_THAT(hits[0].characters, ElementsAre("Mara"));
  EXPECT_THAT(hits[0].words, ElementsAre("LANTERNS"));
  EXPECT_THAT(hits[0].also, Contains(Field(&HitPassage::kind, HitKind::kShot)));
}

TEST_F(SearcherTest, GivesOneHitForTheShotsThatADescriptionSpans) {
  EXPECT_THAT(Texts(ByWords({"a gull chased the ships"})),
              ElementsAre("Gulls are chasing a ship."));
  EXPECT_THAT(ByWords({.text = "gulls", .kinds = {HitKind::kShot}}), SizeIs(1));
}

TEST_F(SearcherTest, FindsByMeaningWhatWordsMiss) {
  EXPECT_THAT(ByWords({"lamp"}), IsEmpty());
  for (const char* query : {"lamp", "灯"}) {
    const std::vector<SearchHit> hits = Load().Search({query});
    ASSERT_THAT(hits, SizeIs(1));
    EXPECT_EQ(hits[0].start.Seconds(), 1);
    EXPECT_NEAR(hits[0].meaning.value_or(0), 0.7, 0.1);
  }
}

TEST_F(SearcherTest, FindsChineseInEitherScriptAndGivesItsSpeaker) {
  for (const char* query : {"灯笼", "燈籠", "小心的灯笼"}) {
    const std::vector<SearchHit> hits = ByWords({query});
    ASSERT_THAT(Texts(hits), ElementsAre("小心燈籠")) << query;
    EXPECT_EQ(hits[0].language, "zh");
    EXPECT_THAT(hits[0].characters, ElementsAre("Mara"));
  }
}

TEST_F(SearcherTest, KnowsACharacterByEveryName) {
  for (const char* query : {"Mara", "the Keeper's", "玛拉"}) {
    EXPECT_THAT(Texts(ByWords({.text = query, .kinds = {HitKind::kLine}})), SizeIs(3)) << query;
    const std::vector<SearchHit> hits = ByWords({std::string(query) + " tide"});
    ASSERT_FALSE(hits.empty());
    EXPECT_EQ(hits[0].text, "Wait for the tide.");
  }
}

TEST_F(SearcherTest, AnAliasIsAPlainWordInAnotherFilm) {
  Store(TestFilm("zoo", {9}).Line(1, 2, "Ask a keeper.").memory());
  EXPECT_THAT(Texts(ByWords({"keeper"})), Contains("Ask a keeper."));
}

TEST_F(SearcherTest, APhraseMustBeThereAndMayRunOnIntoTheNextLine) {
  EXPECT_THAT(Texts(Load().Search({"“for the tide”"})), ElementsAre("Wait for the tide."));
  EXPECT_THAT(Load().Search({"\"tide the\""}), IsEmpty());
  EXPECT_THAT(Load().Search({"\"the tide\" \"mind\""}),
              testing::Not(Contains(Field(&SearchHit::kind, HitKind::kLine))));
  EXPECT_THAT(ByWords({.text = "\"Mara to be\"", .kinds = {HitKind::kLine}}), IsEmpty());
  EXPECT_THAT(Texts(ByWords({"「不等人」"})), ElementsAre("潮水不等人"));
  const std::vector<SearchHit> hits = ByWords({"\"not wait for any man\""});
  ASSERT_THAT(Texts(hits), ElementsAre("The tide will not wait for any man, Mara."));
  EXPECT_EQ(hits[0].end.Seconds(), 7.5);
}

TEST_F(SearcherTest, PrefersTheQuerysOrderAndFindsSlightWords) {
  EXPECT_EQ(ByWords({"wait for the tide"}).at(0).start.Seconds(), 25);
  EXPECT_EQ(ByWords({"the tide will wait"}).at(0).start.Seconds(), 5);
  EXPECT_EQ(ByWords({"to be or"}).at(0).text, "To be or not to be.");
}

TEST_F(SearcherTest, ALongQueryNeedsOnlyAFewOfItsWords) {
  EXPECT_THAT(Texts(ByWords({"the part at dawn where noisy gulls chase a ship out of port"})),
              ElementsAre("Gulls are chasing a ship."));
}

TEST_F(SearcherTest, FindsNothingWithoutEvidence) {
  for (const char* query : {"xqzt vbnm", "Mara repairs a helicopter", "?!", "\"\"", "\xFF"})
    EXPECT_THAT(Load().Search({query}), IsEmpty()) << query;
}

TEST_F(SearcherTest, FindsAShotByItsPicture) {
  const Searcher searcher(folder_.path(), {.picture = Model("pictures"), .picture_query = Model()});
  const std::vector<SearchHit> hits = searcher.Search({"sunset"});
  ASSERT_THAT(hits, ElementsAre(AllOf(Field(&SearchHit::kind, HitKind::kShot),
                                      Field(&SearchHit::shot, 7))));
  EXPECT_NEAR(hits[0].picture.value_or(0), 1, 0.01);
  EXPECT_THAT(searcher.Search({.text = "sunset", .kinds = {HitKind::kLine}}), IsEmpty());
}

TEST_F(SearcherTest, FiltersByFilmKindAndCharacter) {
  Store(TestFilm("zoo", {9}).Line(1, 2, "A tide of ants.").memory());
  const Searcher searcher = Load();
  const auto of_film = [](const char* id) {
    return AllOf(testing::Not(IsEmpty()), Each(Field(&SearchHit::film, id)));
  };
  EXPECT_THAT(searcher.Search({"tide"}), SizeIs(3));
  EXPECT_THAT(searcher.Search({.text = "tide", .limit = 2}), SizeIs(2));
  EXPECT_THAT(searcher.Search({.text = "tide", .films = {"zoo"}}), of_film("zoo"));
  EXPECT_THAT(searcher.Search({.text = "tide", .films = {"grey harbour"}}), of_film("harbour"));
  EXPECT_THAT(Load({.films = {"The Grey Harbour"}}).FilmIds(), ElementsAre("harbour"));
  EXPECT_THAT(searcher.Search({.text = "tide", .kinds = {HitKind::kShot}}),
              AllOf(SizeIs(3), Each(Field(&SearchHit::kind, HitKind::kShot))));
  EXPECT_THAT(Texts(searcher.Search({.text = "tide", .character = "old tom"})),
              ElementsAre("The tide will not wait"));
  EXPECT_THAT(ErrorFrom([&] { searcher.Search({.text = "tide", .films = {"moon"}}); }),
              HasSubstr("no film \"moon\""));
  EXPECT_THAT(ErrorFrom([&] { searcher.Search({.text = "tide", .character = "Zed"}); }),
              HasSubstr("no character \"Zed\""));
}

TEST_F(SearcherTest, FillsTheLimitWhenMostMatchesAreFolded) {
  std::vector<double> cuts;
  for (int second = 1; second <= 400; ++second) cuts.push_back(second);
  TestFilm film("long", cuts);
  film.Description(0, 390, "Rain.");
  film.Description(395, 396, "At last the rain that has lasted so very long comes to an end.");
  Store(film.memory());
  EXPECT_THAT(ByWords({.text = "rain", .limit = 2, .kinds = {HitKind::kShot}}), SizeIs(2));
}

TEST_F(SearcherTest, EmbedsOnlyWhatChanged) {
  const int all = CostOfLoading();
  EXPECT_GT(all, 6);
  EXPECT_EQ(CostOfLoading(), 0);
  Memory renamed = Harbour().memory();
  renamed.mutable_characters(1)->set_name("Bartholomew");
  Store(renamed);
  EXPECT_THAT(CostOfLoading(), AllOf(testing::Gt(0), testing::Lt(all / 2)));
  EXPECT_THAT(ByWords({"Old Tom"}), IsEmpty());
  EXPECT_FALSE(ByWords({"Bartholomew"}).empty());

  embedded_ = 0;
  const Searcher other(folder_.path(), {Model("another"), Model()});
  EXPECT_EQ(embedded_, all);
  EXPECT_EQ(CostOfLoading(), 0);
}

TEST_F(SearcherTest, OpensNoArchiveWhileTheIndexIsFresh) {
  Load();
  const auto written = fs::last_write_time(Archive());
  folder_.Write("harbour.h5", std::string(fs::file_size(Archive()), 'x'));
  fs::last_write_time(Archive(), written);
  EXPECT_THAT(Load().Search({"lamp"}), SizeIs(1));
}

TEST_F(SearcherTest, MakesADamagedIndexAgain) {
  Load();
  for (const fs::path& file : ListFolder(folder_.path() / ".cineloom/index/harbour")) {
    std::string bytes = ReadFile(file);
    bytes[bytes.size() / 2] ^= 1;
    PublishFile(file, bytes);
  }
  EXPECT_GT(CostOfLoading(), 0);
  EXPECT_THAT(Load().Search({"lamp"}), SizeIs(1));
}

TEST_F(SearcherTest, KeepsItsWorkWhenStopped) {
  TestFilm film("long", {2000});
  for (int i = 0; i < 700; ++i) film.Line(i, i + 1, std::to_string(i));
  Store(film.memory());
  const auto stop = [](std::string_view, double share) {
    if (share > 0.9) throw Error(ErrorKind::kStopped, "stopped");
  };
  EXPECT_EQ(ErrorFrom([&] { Load({.films = {"long"}, .progress = stop}); }), "stopped");
  EXPECT_THAT(CostOfLoading({.films = {"long"}}), AllOf(testing::Gt(0), testing::Lt(200)));
}

TEST_F(SearcherTest, ReportsABadArchiveAndSearchesTheRest) {
  folder_.Write("broken.h5", "not an archive");
  const Searcher searcher = Load();
  EXPECT_THAT(searcher.failures(), ElementsAre(HasSubstr("broken.h5")));
  EXPECT_THAT(searcher.Search({"lantern"}), SizeIs(1));
}

TEST_F(SearcherTest, KeepsTheIndexElsewhereIfTheFolderCannotTakeIt) {
  folder_.Write(".cineloom", "a file in the way, as permissions would not stop root");
  EXPECT_THAT(Load().unsaved(), HasSubstr(".cineloom"));
  EXPECT_THAT(Load().Search({"lamp"}), SizeIs(1));
  const ScratchFolder spare;
  EXPECT_EQ(Load({.spare_folder = spare.path()}).unsaved(), "");
  EXPECT_EQ(CostOfLoading({.spare_folder = spare.path()}), 0);
}

TEST_F(SearcherTest, ThreadsChangeNothing) {
  const auto scores = [](const Searcher& searcher) {
    std::vector<std::pair<std::string, float>> found;
    for (const SearchHit& hit : searcher.Search({"tide vessel lamp wait"}))
      found.emplace_back(hit.text, hit.score);
    return found;
  };
  const auto alone = scores(Load());
  ASSERT_FALSE(alone.empty());
  RemoveTree(folder_.path() / ".cineloom");
  const Searcher searcher = Load({.threads = 3});
  auto other = std::async(std::launch::async, [&] { return scores(searcher); });
  EXPECT_EQ(scores(searcher), alone);
  EXPECT_EQ(other.get(), alone);
}

TEST_F(SearcherTest, TheIndexStageDoesNothingWithoutAModel) {
  UpdateIndex(Archive(), Toolkit(), [](double) {});
  EXPECT_THAT(ListFolder(folder_.path()), UnorderedElementsAre(Archive()));
}

TEST(VectorTableTest, BytesKeepCosinesToAHundredth) {
  const auto wave = [](int pitch) {
    std::vector<float> values(384);
    for (int i = 0; float& value : values) value = std::sin(static_cast<float>(++i * pitch) / 900);
    Normalise(values);
    return values;
  };
  search::VectorTable table;
  for (int row = 0; row < 600; ++row) table.Add(row, wave(row));
  std::vector<float> found(590);
  table.Compare(search::Probe(wave(20)), 10, found);
  for (int i = 0; i < 590; ++i) EXPECT_NEAR(found[i], Dot(wave(20), wave(i + 10)), 0.01);
}

TEST(ExcerptTest, ShowsThePartWithTheWords) {
  SearchHit hit;
  hit.text = "One two three four five six seven eight, nine lanterns ten eleven twelve thirteen.";
  hit.words = {"lantern"};
  EXPECT_EQ(ExcerptOf(hit, 100), hit.text);
  EXPECT_EQ(ExcerptOf(hit, 24), "…nine lanterns ten eleven…");
  hit.words = {};
  EXPECT_EQ(ExcerptOf(hit, 15), "One two three…");
}

}  // namespace
}  // namespace cineloom
