#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <vector>

#include "inputs/film_list.h"
#include "inputs/ids.h"
#include "inputs/instruction_file.h"
#include "inputs/job_file.h"
#include "inputs/task_list.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::MatchesRegex;

using Strings = std::vector<std::string>;

class ListTest : public testing::Test {
 protected:
  std::vector<Instruction> Read(const std::string& name, std::string_view bytes) const {
    return ReadInstructionFile(folder.Write(name, bytes));
  }

  Strings Texts(const std::string& name, std::string_view bytes) const {
    Strings texts;
    for (const Instruction& instruction : Read(name, bytes)) texts.push_back(instruction.text());
    return texts;
  }

  std::string ListError(const std::string& name, std::string_view bytes) const {
    return ErrorFrom([&] { Read(name, bytes); });
  }

  std::string FilmsError(std::string_view bytes) const {
    return ErrorFrom([&] { ReadFilmList(folder.Write("films.csv", bytes)); });
  }

  std::string JobError(std::string_view bytes) const {
    return ErrorFrom([&] { ReadJobFile(folder.Write("job.yaml", bytes)); });
  }

  ScratchFolder folder;
};

TEST_F(ListTest, ReadsSpreadsheetsWithAnySeparator) {
  for (const char separator : {',', ';', '\t'}) {
    std::string csv =
        "\uFEFFInstructions|\r\n\r\nID| Instruction \r\n1|\"Ann, then \"\"Bo\"\"\"\r\n"
        "2|\"Rain\nthen sun\"\r\n|\r\n";
    std::ranges::replace(csv, '|', separator);
    EXPECT_THAT(Texts("a.csv", csv), ElementsAre("Ann, then \"Bo\"", "Rain\nthen sun"));
    EXPECT_EQ(Read("a.csv", csv)[1].id(), "2");
  }
}

TEST_F(ListTest, EveryFormatGivesTheSameTexts) {
  const Strings texts = {"Rain, then sun", "只要雨"};
  EXPECT_EQ(Texts("a.txt", "Rain, then sun\r\n\r\n# A note\r\n\xD6\xBB\xD2\xAA\xD3\xEA"), texts);
  EXPECT_EQ(Texts("a.csv", "instruction\nRain, then sun\n只要雨\n"), texts);
  EXPECT_EQ(Texts("a", "{\"instruction\":\"Rain, then sun\"}\n \n{\"Instruction\":\"只要雨\"}"),
            texts);
  EXPECT_EQ(Texts("a.json", "// A note\n[\"Rain, then sun\", {\"instruction\":\"只要雨\",},]"),
            texts);
  EXPECT_EQ(Texts("a.json", R"({"instructions": ["Rain, then sun", "只要\u96e8"]})"), texts);
}

TEST_F(ListTest, PlainTextIsNotMistakenForJsonOrATable) {
  EXPECT_THAT(Texts("a.txt", "[draft] Rain\nOrders, instructions, threats\n#1 fan"),
              ElementsAre("[draft] Rain", "Orders, instructions, threats", "#1 fan"));
}

TEST_F(ListTest, SourcesAreAListOrASeparatedText) {
  for (const std::string sources : {R"(["a", "b c"])", R"("a, b c")", R"("['a', 'b c']")"}) {
    const auto list =
        Read("a.jsonl", R"({"id": 7, "instruction": "x", "sources": )" + sources + "}");
    EXPECT_EQ(list[0].id(), "7");
    EXPECT_THAT(list[0].sources(), ElementsAre("a", "b c")) << sources;
  }
  EXPECT_THAT(Read("a.csv", "instruction,sources\nx,\"I, Robot; Up\"")[0].sources(),
              ElementsAre("I, Robot", "Up"));
}

TEST_F(ListTest, FaultsNameTheirLine) {
  EXPECT_THAT(ListError("a.jsonl", "{\"instruction\":\"a\"}\n\n{\"instruction\":\"b\"\n{}"),
              HasSubstr("a.jsonl, line 3: broken JSON"));
  EXPECT_THAT(ListError("a.json", "[\n\"a\",\n{\"prompt\":\"b\"}]"),
              HasSubstr("line 3: this entry"));
  EXPECT_THAT(ListError("a.json", R"({"instruction":"a","instruction":"b"})"),
              HasSubstr("repeats"));
  EXPECT_THAT(ListError("a.json", std::string(9999, '[')), HasSubstr("nested too deeply"));
  EXPECT_THAT(ListError("a.csv", "id,instruction\n1,a\n1,b"),
              HasSubstr("line 3: the id \"1\" is already used on line 2"));
  EXPECT_THAT(ListError("a.csv", "id,instruction\n1,Rain, sun"), HasSubstr("line 2: 3 cells"));
  EXPECT_THAT(ListError("a.csv", "id,instruction\n1,\"a\n2,\"b\""), HasSubstr("line 2: a quote"));
  EXPECT_THAT(ListError("a.csv", "id,instruction\n../x,a"), HasSubstr("line 2: the id"));
  EXPECT_THAT(ListError("a.txt", "id,prompt\n1,a"), HasSubstr("column named \"instruction\""));
  EXPECT_THAT(ListError("a.txt", "Poka\xBF deszcz"), HasSubstr("save it as UTF-8"));
  EXPECT_THAT(ListError("a.txt", "\n"), HasSubstr("no instructions"));
}

TEST_F(ListTest, MadeIdsSurviveNewLines) {
  const auto before = Read("a.txt", "Ann's rain, then sun!\nAnn's rain, then sun!");
  EXPECT_THAT(before[0].id(), MatchesRegex("anns-rain-then-sun-[0-9a-f]{6}"));
  EXPECT_EQ(before[1].id(), before[0].id() + "-2");
  EXPECT_EQ(Read("a.txt", "Snow\nAnn's rain, then sun!")[1].id(), before[0].id());
  EXPECT_EQ(MakeInstruction(" Ann's rain, then sun!", "").id(), before[0].id());
}

TEST(IdTest, MustNameAFolder) {
  for (const char* id : {"", "a/b", "a\\b", "..", "a\nb", "\xFF", "status.json", "Report.html"}) {
    EXPECT_THAT(ErrorFrom([&] { CheckId(id); }), HasSubstr("cannot name a folder")) << id;
  }
  EXPECT_NE(IdProblem(std::string(201, 'a')), "");
  EXPECT_EQ(IdProblem("活着 100% v1.2"), "");
  for (const char* text : {"../..", "?", "只要雨只要雨只要雨只要雨只要雨只要雨"}) {
    EXPECT_EQ(IdProblem(IdFromText(text)), "") << text;
  }
  EXPECT_THAT(ErrorFrom([] { MakeInstruction(" ", ""); }), HasSubstr("empty"));
}

TEST(TaskListTest, RefusesARateThatNoFrameCountCouldHold) {
  const ScratchFolder folder;
  folder.Write("cut.edl", "001 AX V C 00:00:01:00 00:00:03:00 01:00:00:00 01:00:02:00\n");
  const TaskList list = ReadTaskFile(folder.Write(
      "tasks.json", R"({"instruction": "Rain", "reference": {"file": "cut.edl", "rate": 1e18}})"));
  EXPECT_THAT(ErrorFrom([&] { list.faults.RequireNone(); }), HasSubstr("frames a second"));
}

using SharedListTest = SharedFilesTest;

TEST_F(SharedListTest, ReadsTheBenchmarkList) {
  const auto list = ReadInstructionFile(Shared("opencine/instructions.jsonl"));
  ASSERT_GT(list.size(), 2);
  EXPECT_EQ(list[1].id(), "oc002");
  EXPECT_THAT(list[1].sources(), ElementsAre("tears-of-steel"));
}

TEST_F(ListTest, ReadsFilmsRelativeToTheList) {
  const auto films = ReadFilmList(folder.Write(
      "films.csv",
      "My films\nPath;ID;Title;Year;Series;Episode\n.\\tv\\a.mkv;a;Pilot;2012.0;Show;S01E02\n"
      "/b.mp4;;;n/a;;3\nTotal;;;;;3\n"));
  ASSERT_EQ(films.size(), 2);
  EXPECT_EQ(films[0].path(), folder.path() / "tv/a.mkv");
  EXPECT_EQ(films[0].id() + films[0].title() + films[0].series(), "aPilotShow");
  EXPECT_THAT((std::vector{films[0].year(), films[0].season(), films[0].episode()}),
              ElementsAre(2012, 1, 2));
  EXPECT_EQ(films[1].path(), "/b.mp4");
  EXPECT_EQ(films[1].episode(), 3);
}

TEST_F(ListTest, FilmListFaultsNameTheirLine) {
  EXPECT_THAT(FilmsError("a.mkv\n"), HasSubstr("column named \"path\""));
  EXPECT_THAT(FilmsError("path,year\na,2.000"),
              HasSubstr("line 2: \"year\" must be a whole number"));
  EXPECT_THAT(FilmsError("path\na\n./a"), HasSubstr("already listed on line 2"));
  EXPECT_THAT(FilmsError("path,id\na,x\nb,x"), HasSubstr("line 3: the id"));
  EXPECT_THAT(FilmsError("path,season,episode\na,2,S01E02"), HasSubstr("line 2: the season is 2"));
}

std::string Guess(const std::string& path, const std::string& series = "") {
  FilmEntry film;
  film.set_path(path);
  film.set_series(series);
  GuessEpisode(film);
  return film.series() + '|' + std::to_string(film.season()) + '|' + std::to_string(film.episode());
}

TEST(GuessEpisodeTest, ReadsNamesAndFolders) {
  EXPECT_EQ(Guess("/x/The.Show.S01E02.1080p.mkv"), "The Show|1|2");
  EXPECT_EQ(Guess("/x/The.Show.S01E02.mkv", "Given"), "Given|1|2");
  EXPECT_EQ(Guess("/x/[Group] My Show - 1x02 [720p].mkv"), "My Show|1|2");
  EXPECT_EQ(Guess("/Show/Season 2/E03.mkv"), "Show|2|3");
  EXPECT_EQ(Guess("/x/剧名 第2集.mp4"), "剧名|0|2");
  EXPECT_EQ(Guess("/剧名 第二季/第十二集.mp4"), "剧名|2|12");
  for (const char* film :
       {"/x/Se7en.1920x1080.mkv", "/x/WALL-E.2008.mkv", "/x/Up [E12AB3C4].mkv"}) {
    EXPECT_EQ(Guess(film), "|0|0");
  }
}

TEST_F(ListTest, ReadsAJob) {
  const Job job = ReadJobFile(folder.Write("job.yaml", R"(
Films: [a.mkv, /films]
archives: ./archives/
profile: Fast
stages: shots, link
llm: Local
budget: $12.50
score: false
site: {partition: gpu}
instructions:
  - Rain
  - {id: 1, instruction: Sun, sources: a}
)"));
  EXPECT_THAT(job.films, ElementsAre(folder.path() / "a.mkv", "/films"));
  EXPECT_EQ(job.archives, folder.path() / "archives");
  EXPECT_TRUE(job.out.empty());
  EXPECT_EQ(job.profile + job.llm, "fastLocal");
  EXPECT_THAT(job.stages, ElementsAre("shots", "link"));
  EXPECT_EQ(job.budget_usd, 12.5);
  ASSERT_EQ(job.instructions.size(), 2);
  EXPECT_EQ(job.instructions[1].id(), "1");
  EXPECT_THAT(job.instructions[1].sources(), ElementsAre("a"));
}

TEST_F(ListTest, AJobMayNameAnInstructionFile) {
  folder.Write("jobs/list.txt", "Rain");
  const Job job = ReadJobFile(folder.Write("jobs/job.yaml", "films: a\ninstructions: list.txt"));
  ASSERT_EQ(job.instructions.size(), 1);
  EXPECT_EQ(job.instructions[0].text(), "Rain");
  EXPECT_FALSE(job.budget_usd);
}

TEST_F(ListTest, JobFaultsNameTheirLine) {
  EXPECT_THAT(JobError("films: a\narchive: b"),
              HasSubstr("job.yaml, line 2: unknown key \"archive\"; did you mean \"archives\""));
  EXPECT_THAT(JobError("out: a\n\nout: b"), HasSubstr("line 3: the key \"out\" is already given"));
  EXPECT_THAT(JobError("variants: [a]"), HasSubstr("there is no variant \"a\""));
  EXPECT_THAT(JobError("budget: 1,500"), HasSubstr("line 1: the budget"));
  EXPECT_THAT(JobError("out: [a, b]"), HasSubstr("single value"));
  EXPECT_THAT(JobError("instructions:\n- Romeo: the duel"),
              HasSubstr("line 2: unknown key \"Romeo\""));
  EXPECT_THAT(JobError("instructions: Show the rain"), HasSubstr("there is no file"));
  EXPECT_THAT(JobError("out: a\n---\nout: b"), HasSubstr("line 3: a second YAML document"));
  EXPECT_THAT(JobError("out: \"a\nfilms: b\n"), HasSubstr("quote is not closed"));
  EXPECT_THAT(JobError("{out: a},"), HasSubstr("broken YAML"));
  EXPECT_THAT(JobError("site: &a [*a]"), HasSubstr("nested too deeply"));
}

}  // namespace
}  // namespace cineloom
