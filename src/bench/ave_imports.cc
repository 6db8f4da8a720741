#include "bench/ave_imports.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "inputs/json_input.h"
#include "inputs/table_input.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom::judging::ave {
namespace {

using NodeType = InputNode::Type;

// Nothing for the ways in which programs write that they have no value.
std::optional<double> ImportedNumber(const TextFile& file, const InputNode& field) {
  std::string text = AsciiLower(field.text);
  if (field.IsEmpty() ||
      std::set<std::string>{"nan", "null", "none", "na", "n/a", "-"}.contains(text))
    return std::nullopt;
  std::ranges::replace(text, ',', '.');  // No value reaches a thousand.
  const std::optional<double> number = AsNumber(text);
  if (!number || !std::isfinite(*number)) {
    file.Fail(field.line, fmt::format("{} must be a number from 0 to 1, not {}", field.key,
                                      QuoteValue(field.text)));
  }
  return number;
}

class ImportReader {
 public:
  ImportReader(const std::filesystem::path& path, const std::vector<Sample>& samples)
      : file_(path, ErrorKind::kUsage), samples_(samples), values_(samples.size()) {
    for (size_t index = 0; index < samples.size(); ++index) {
      const Sample& sample = samples[index];
      for (const std::string& name : {AsText(sample.identity.at("id")), sample.name, sample.stem,
                                      sample.edited.filename().native()})
        by_name_.emplace(name, index);
    }
  }

  Imports Read() && {
    if (Trim(file_.text()).find_first_of("[{") == 0) {
      for (const InputNode& document : ParseJsonInput(file_)) ReadDocument(document);
    } else if (const auto header = FindTableHeader(file_, {"id", "sampleid"})) {
      for (const InputNode& row : ParseTableInput(file_, *header)) ReadRecord(row, IdOf(row));
    }
    if (std::ranges::all_of(values_, [](const auto& own) { return own.empty(); })) {
      file_.Fail(0,
                 fmt::format("it has no value for any of these samples; give each an \"id\" such "
                             "as {}, and those of {} that its category has",
                             QuoteValue(AsText(samples_.front().identity.at("id"))),
                             fmt::join(kObjectiveMetrics, ", ")));
    }
    Imports imports{std::move(values_), {}};
    for (const auto& [what, names] : passed_over_) {
      imports.notes.push_back(
          fmt::format("{}: {}: {}{}", file_.name(), what, *names.begin(),
                      names.size() > 1 ? fmt::format(", and {} more", names.size() - 1) : ""));
    }
    return imports;
  }

 private:
  std::string IdOf(const InputNode& record) const {
    const InputFields fields(file_, record);
    const std::string id = fields.Text({"id"});
    return id.empty() ? fields.Text({"sampleid"}) : id;
  }

  // A record, a list of them, a results file, or a map from ids.
  void ReadDocument(const InputNode& document) {
    const bool is_map = document.type == NodeType::kMap;
    if (is_map && !IdOf(document).empty()) {
      ReadRecord(document, IdOf(document));
      return;
    }
    const InputNode* results = is_map ? InputFields(file_, document).Find({"results"}) : nullptr;
    for (const InputNode& record : (results != nullptr ? *results : document).children) {
      if (record.type == NodeType::kMap)
        ReadRecord(record, record.key.empty() ? IdOf(record) : record.key);
    }
  }

  void ReadRecord(const InputNode& record, const std::string& id) {
    if (id.empty()) file_.Fail(record.line, "this entry has no \"id\"");
    const auto sample = by_name_.find(id);
    if (sample == by_name_.end()) {
      passed_over_["passed over, as no sample has the id"].insert(id);
      return;
    }
    const InputFields fields(file_, record);
    const InputNode* scores = fields.Find({"objectivescores"});
    const bool is_official = fields.Find({"activemetrics"}) != nullptr;
    for (const InputNode& field : (scores != nullptr ? *scores : record).children) {
      const std::string key = FieldKey(field.key);
      const auto* metric = std::ranges::find(kObjectiveMetrics, key, FieldKey);
      if (metric != kObjectiveMetrics.end()) {
        ReadValue(sample->second, std::string(*metric), field);
      } else if (!is_official && key != "id" && key != "sampleid") {
        passed_over_["passed over, as no metric has the name"].insert(field.key);
      }
    }
  }

  void ReadValue(size_t index, const std::string& metric, const InputNode& field) {
    const std::optional<double> number = ImportedNumber(file_, field);
    if (!number) return;
    const std::string what = metric + " of " + samples_[index].name;
    if (!IsRouted(samples_[index].category, metric)) {
      passed_over_["passed over, as the sample's category has no such metric"].insert(what);
      return;
    }
    const double value = std::clamp(*number, 0.0, 1.0);
    if (value != *number) passed_over_["clamped to the range 0 to 1"].insert(what);
    if (values_[index].emplace(metric, value).first->second != value)
      file_.Fail(field.line, what + " already has another value");
  }

  TextFile file_;
  const std::vector<Sample>& samples_;
  std::map<std::string, size_t> by_name_;
  std::vector<std::map<std::string, double>> values_;
  std::map<std::string, std::set<std::string>> passed_over_;
};

}  // namespace

Imports ReadImports(const std::filesystem::path& path, const std::vector<Sample>& samples) {
  if (!path.empty()) return ImportReader(path, samples).Read();
  Imports none;
  none.values.resize(samples.size());
  return none;
}

}  // namespace cineloom::judging::ave
