// Plans instructions with given weights, and shows bench/fit_reasoner.py what was weighed.
//
//   reasoner_probe ARCHIVES INSTRUCTIONS WEIGHTS.yaml meaning|keywords [STRETCHES]
//
// Prints a line of JSON for each instruction. STRETCHES gets rows of 32-bit floats: the film's
// place among the archives, start, end, and the features.

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <span>

#include "agents/archive_aids.h"
#include "agents/built_in_thinker.h"
#include "agents/moment_finder.h"
#include "agents/planner.h"
#include "base/environment.h"
#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "inputs/instruction_file.h"
#include "memory/archive_corpus.h"
#include "schema/job.pb.h"
#include "text/text_file.h"
#include "weights/toolkit.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;

class Recorder {
 public:
  Recorder(const Catalogue& catalogue, const std::string& path)
      : catalogue_(catalogue), file_(path, std::ios::binary) {}

  void Take(const Stretch& stretch, const Features& features) {
    const FilmIndex& film = stretch.film();
    const auto& ids = catalogue_.film_ids();
    std::vector<float> row = {static_cast<float>(std::ranges::find(ids, film.id()) - ids.begin()),
                              static_cast<float>(film.Seconds(stretch.span.start)),
                              static_cast<float>(film.Seconds(stretch.span.end))};
    row.insert(row.end(), features.values().begin(), features.values().end());
    file_.write(reinterpret_cast<const char*>(row.data()), std::ssize(row) * sizeof(float));
    if (names_.empty()) names_ = features.names();
    ++rows_;
  }

  void Close(const Stage& stage, const Features& doubts) {
    Json& search = searches_.emplace_back(
        Json{{"text", Join(stage.parts).text}, {"end_row", rows_}, {"features", names_}});
    for (size_t i = 0; i < doubts.names().size(); ++i)
      search["doubts"][doubts.names()[i]] = doubts.values()[i];
  }

  Json TakeSearches() { return std::exchange(searches_, Json::array()); }

 private:
  const Catalogue& catalogue_;
  std::ofstream file_;
  std::vector<const char*> names_;
  int64_t rows_ = 0;
  Json searches_ = Json::array();
};

// Fitting plans the same instructions many times over, and most of that is running networks.
std::vector<float> Remembered(const std::filesystem::path& folder, const KeyBuilder& key,
                              const std::function<std::vector<float>()>& compute) {
  const std::filesystem::path path = folder / KeyBuilder(key).Finish();
  if (!FileExists(path)) std::ofstream(path) << Json(compute());
  return Json::parse(std::ifstream(path)).get<std::vector<float>>();
}

Aids WithMemory(Aids aids, const std::filesystem::path& folder) {
  MakeFolders(folder);
  for (Encoder* encoder : {&aids.encoders.text_query, &aids.encoders.word}) {
    if (!encoder->embed) continue;
    encoder->embed = [folder, plain = *encoder](std::string_view text) {
      return Remembered(folder, KeyBuilder().Add(plain.key).Add(text),
                        [&] { return plain.embed(text); });
    };
  }
  if (!aids.entail) return aids;
  aids.entail = [folder, plain = aids](const std::string& premise, const std::string& hypothesis) {
    const std::vector<float> kept =
        Remembered(folder, KeyBuilder().Add(plain.key).Add(premise).Add(hypothesis), [&] {
          const Entailment found = plain.entail(premise, hypothesis);
          return std::vector{found.contradiction, found.entailment, found.neutral};
        });
    return Entailment{kept[0], kept[1], kept[2]};
  };
  return aids;
}

Json Answer(const Catalogue& catalogue, const Instruction& instruction, const Tuning& tuning) {
  Json json{{"id", instruction.id()}, {"status", "failed"}, {"clips", Json::array()}};
  const Brief brief = ReadBrief(instruction.text(), catalogue.names());
  json["stages"] = Json::array();
  for (const Stage& stage : brief.stages) json["stages"].push_back(Join(stage.parts).text);
  try {
    const Plan plan = MakePlan(catalogue, instruction, *MakeBuiltInThinker(catalogue, {}, &tuning));
    json["status"] = plan.refusal ? "refused" : "compiled";
    json["reason"] = plan.refusal.value_or("");
    json["warnings"] = plan.warnings;
    for (const Clip& clip : plan.timeline.clips)
      json["clips"].push_back(
          {{"film", clip.film}, {"start", clip.start.Seconds()}, {"end", clip.end.Seconds()}});
  } catch (const Error& error) {
    json["reason"] = error.what();
  }
  return json;
}

int ProbeAll(std::span<char*> arguments) {
  const Toolkit toolkit =
      std::string_view(arguments[4]) == "meaning"
          ? ChoosePlanningToolkit({"", {EnvironmentVariable("CINELOOM_TEST_MODELS")}, {}}, true)
          : Toolkit();
  const std::filesystem::path archives = arguments[1];
  const auto corpus = std::make_shared<const ArchiveCorpus>(archives);
  const Catalogue catalogue(corpus,
                            WithMemory(AidsFor(corpus, toolkit), archives / ".cineloom/probe"));
  const MomentWeights weights(std::string(TextFile(arguments[3], ErrorKind::kUsage).text()));
  Recorder recorder(catalogue, arguments.size() > 5 ? arguments[5] : "/dev/null");
  const Tuning tuning{&weights, std::bind_front(&Recorder::Take, &recorder),
                      std::bind_front(&Recorder::Close, &recorder)};
  for (const Instruction& instruction : ReadInstructionFile(arguments[2])) {
    Json json = Answer(catalogue, instruction, tuning);
    json["searches"] = recorder.TakeSearches();
    fmt::print("{}\n", json.dump(-1, ' ', false, Json::error_handler_t::replace));
  }
  return 0;
}

}  // namespace
}  // namespace cineloom

int main(int count, char** arguments) try {
  if (count < 5) throw std::invalid_argument("see the top of this program's source for its usage");
  return cineloom::ProbeAll(std::span(arguments, count));
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
