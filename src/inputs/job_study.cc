#include "inputs/job_study.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "inputs/known_keys.h"
#include "inputs/paths.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

struct VariantKind {
  std::string_view name;
  // By the paper's name for what it lacks.
  std::string_view alias;
  std::string_view label;
  bool no_dialogue_matching = false;
  bool shots_only = false;
  Method::Planning planning = Method::AGENTS;

  MethodVariant Make() const {
    MethodVariant variant{std::string(name), std::string(label), {}};
    variant.method.set_no_dialogue_matching(no_dialogue_matching);
    variant.method.set_shots_only(shots_only);
    variant.method.set_planning(planning);
    return variant;
  }
};

constexpr auto kVariantKinds = std::to_array<VariantKind>({
    {.name = "full", .alias = "full-method", .label = "Full method"},
    {.name = "no-dialogue-matching",
     .alias = "no-dcm",
     .label = "No dialogue matching",
     .no_dialogue_matching = true},
    {.name = "shots-only", .alias = "no-hnm", .label = "Shots only", .shots_only = true},
    {.name = "retrieve-and-rank",
     .alias = "no-inp",
     .label = "Retrieve and rank",
     .planning = Method::RETRIEVE_AND_RANK},
    {.name = "model-alone",
     .alias = "llm-alone",
     .label = "Model alone",
     .planning = Method::MODEL_ALONE},
});

bool IsSwitchedOff(const InputNode* field) {
  return field == nullptr || ParseFlag(field->text) == false;
}

std::vector<MethodVariant> ReadVariants(const TextFile& file, const InputFields& fields) {
  const InputNode* field = fields.Find({"variants"});
  if (IsSwitchedOff(field)) return {};
  std::vector<MethodVariant> variants{kVariantKinds.front().Make()};
  for (const std::string& name : fields.List({"variants"}, ",;\n")) {
    const std::string key = FieldKey(name);
    bool known = false;
    for (const VariantKind& kind : kVariantKinds) {
      if (key != "all" && key != FieldKey(kind.name) && key != FieldKey(kind.alias)) continue;
      known = true;
      if (std::ranges::count(variants, kind.name, &MethodVariant::name) == 0)
        variants.push_back(kind.Make());
    }
    if (known) continue;
    file.Fail(
        field->line,
        fmt::format("there is no variant {}; there are {}, or all", QuoteValue(name),
                    fmt::join(std::views::transform(kVariantKinds, &VariantKind::name), ", ")));
  }
  return variants;
}

// Empty for CineBench.
std::string OtherBenchmark(const TextFile& file, const InputNode* field) {
  if (IsSwitchedOff(field)) return "";
  const std::string name =
      field->text.empty() ? InputFields(file, *field).Text({"benchmark"}) : field->text;
  return ParseFlag(name) == true || FieldKey(name) == "cinebench" ? "" : name;
}

BenchmarkRequest ReadBenchmarkKey(const TextFile& file, const std::filesystem::path& path,
                                  const InputFields& job) {
  const InputNode& field = *job.Find({"score"});
  BenchmarkRequest request{OtherBenchmark(file, &field), {}, {}, path};
  for (const char* key : {"films", "archives", "instructions", "variants", "repeats"}) {
    if (job.Find({key}) == nullptr) continue;
    file.Fail(field.line, fmt::format("a job with \"{}\" is scored as cinebench, not as {}", key,
                                      QuoteValue(request.name)));
  }
  std::string out = job.Text({"out"});
  for (const InputNode& part : field.children) {
    const std::string key = FieldKey(part.key);
    if (!part.children.empty()) file.Fail(part.line, QuoteValue(part.key) + " takes one value");
    if (key == "benchmark" || part.IsEmpty()) continue;
    if (key == "judge") file.Fail(part.line, R"(this benchmark's judge is the job's "llm")");
    if (key == "out" || key == "outdir") {
      out = part.text;
    } else {
      request.settings.emplace_back(part.key, part.text);
    }
  }
  request.out = ResolveWrittenPath(path, out.empty() ? "scores" : out);
  return request;
}

std::optional<ScoreRequest> ReadScoreKey(const TextFile& file, const std::filesystem::path& path,
                                         const InputNode* field) {
  constexpr auto kScoreKeys =
      std::to_array<std::string_view>({"benchmark", "out", "judge", "seed"});
  if (IsSwitchedOff(field)) return std::nullopt;
  if (field->type == InputNode::Type::kList) {
    file.Fail(field->line, fmt::format("\"score\" is cinebench, or has the keys {}",
                                       fmt::join(kScoreKeys, ", ")));
  }
  RequireKnownKeys(file, *field, kScoreKeys);
  const InputFields fields(file, *field);
  ScoreRequest score;
  if (const std::string out = fields.Text({"out"}); !out.empty())
    score.out = ResolveWrittenPath(path, out);
  score.judge = fields.Text({"judge"});
  if (ParseFlag(score.judge) == true) score.judge.clear();
  if (ParseFlag(score.judge) == false || FieldKey(score.judge) == "none") score.judge = "built-in";
  if (fields.Find({"seed"}) != nullptr) score.seed = fields.Number({"seed"});
  return score;
}

}  // namespace

std::vector<MethodVariant> AllVariants() {
  const auto all = std::views::transform(kVariantKinds, &VariantKind::Make);
  return {all.begin(), all.end()};
}

StudyRequest ReadStudyKeys(const TextFile& file, const std::filesystem::path& path,
                           const InputFields& fields) {
  StudyRequest study;
  if (!OtherBenchmark(file, fields.Find({"score"})).empty()) {
    study.benchmark = ReadBenchmarkKey(file, path, fields);
    return study;
  }
  study.variants = ReadVariants(file, fields);
  study.score = ReadScoreKey(file, path, fields.Find({"score"}));
  if (const InputNode* repeats = fields.Find({"repeats"})) {
    study.repeats = fields.Number({"repeats"});
    if (study.repeats < 1 || study.repeats > kMostRepeats)
      file.Fail(repeats->line, fmt::format("\"repeats\" must be from 1 to {}", kMostRepeats));
  }
  const bool asks = !study.variants.empty() || study.score || study.repeats > 1;
  if (asks && fields.Find({"instructions"}) == nullptr)
    file.Fail(0, R"("variants", "repeats" and "score" need "instructions")");
  return study;
}

}  // namespace cineloom
