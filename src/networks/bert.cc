#include "networks/bert.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>

#include "base/cpu_time.h"
#include "base/error.h"
#include "base/files.h"
#include "compute/byte_matrix.h"
#include "compute/transformer.h"
#include "compute/vectors.h"
#include "networks/safetensors.h"
#include "schema/toolkit.pb.h"

namespace cineloom {
namespace {

constexpr size_t kBertHeads = 12;
constexpr int64_t kBertLabels = std::tuple_size_v<Bert::Logits>;

// What the file does not say, and each family's configuration does.
struct BertFamily {
  std::string prefix;
  int first_position;
  float epsilon;
};

BertFamily FamilyOf(const Safetensors& file) {
  if (file.Has("roberta.embeddings.word_embeddings.weight")) return {"roberta.", 2, 1e-5F};
  return {"", 0, 1e-12F};
}

struct BertNorm {
  std::vector<float> scale;
  std::vector<float> shift;
};

struct BertLayer {
  ByteMatrix project;  // To query, key and value.
  ByteMatrix merge;
  BertNorm merged;
  ByteMatrix widen;
  ByteMatrix narrow;
  BertNorm narrowed;
};

struct BertClassifier {
  ByteMatrix dense;
  std::vector<float> weights;  // A row for each label.
  std::vector<float> bias;
};

void AddInto(std::span<float> sum, std::span<const float> values) {
  std::ranges::transform(sum, values, sum.begin(), std::plus());
}

Error Unusable(const Model& model, const Error& cause) {
  return {ErrorKind::kUsage, fmt::format("cannot use {} as the model {}: {}",
                                         Printable(model.path()), model.name(), cause.what())};
}

}  // namespace

class Bert::Weights {
 public:
  Weights(const Model& model, Head head)
      : model_(model),
        width_(model.dimensions()),
        file_(model.path()),
        family_(FamilyOf(file_)),
        words_(family_.prefix + "embeddings.word_embeddings.weight"),
        embedded_(ReadNorm(family_.prefix + "embeddings")) {
    if (width_ % (kBertHeads * kHeadWidthStep) != 0)
      throw Error(ErrorKind::kBadInput, "its width does not suit twelve heads");
    file_.ReadRow(words_, 0, width_);
    ReadPositions();
    const auto name = [&] {
      return fmt::format("{}encoder.layer.{}.", family_.prefix, layers_.size());
    };
    while (layers_.empty() || file_.Has(name() + "output.dense.weight"))
      layers_.push_back(ReadLayer(name()));
    if (head == Head::kNone) return;
    classifier_ = {ReadLinear({"classifier.dense"}, width_, width_),
                   file_.Read("classifier.out_proj.weight", {kBertLabels, width_}),
                   file_.Read("classifier.out_proj.bias", {kBertLabels})};
  }

  std::vector<float> Encode(std::span<const std::vector<int>> texts) const {
    std::vector<float> states = Embed(texts);
    std::vector<float> attended(states.size());
    std::vector<float> projected;
    std::vector<float> wide;
    std::vector<float> change;
    for (const BertLayer& layer : layers_) {
      layer.project.Apply(states, projected);
      for (size_t at = 0; const std::vector<int>& text : texts) {
        const size_t size = text.size() * width_;
        Attend(std::span(projected).subspan(3 * at, 3 * size), width_, kBertHeads,
               std::span(attended).subspan(at, size));
        at += size;
      }
      layer.merge.Apply(attended, change);
      AddInto(states, change);
      Apply(layer.merged, states);
      layer.widen.Apply(states, wide);
      Gelu(wide);
      layer.narrow.Apply(wide, change);
      AddInto(states, change);
      Apply(layer.narrowed, states);
    }
    return states;
  }

  Logits Classify(const std::vector<int>& text) const {
    if (!classifier_) throw Error(ErrorKind::kSystem, model_.name() + " was loaded with no head");
    const BertClassifier& classifier = *classifier_;
    const std::vector<float> states = Encode({&text, 1});
    std::vector<float> pooled;
    classifier.dense.Apply(std::span(states).first(width_), pooled);
    for (float& value : pooled) value = std::tanh(value);
    Logits logits;
    for (size_t i = 0; i < logits.size(); ++i) {
      logits[i] = Dot(pooled, std::span(classifier.weights).subspan(i * width_, width_)) +
                  classifier.bias[i];
    }
    return logits;
  }

 private:
  BertNorm ReadNorm(const std::string& name) const {
    return {file_.Read(name + ".LayerNorm.weight", {width_}),
            file_.Read(name + ".LayerNorm.bias", {width_})};
  }

  // Layers of the same input become one.
  ByteMatrix ReadLinear(const std::vector<std::string>& names, int64_t inputs,
                        int64_t outputs) const {
    const auto joined = [&](const char* suffix, const std::vector<int64_t>& shape) {
      std::vector<float> all = file_.Read(names.front() + suffix, shape);
      for (const std::string& name : std::span(names).subspan(1)) {
        const std::vector<float> more = file_.Read(name + suffix, shape);
        all.insert(all.end(), more.begin(), more.end());
      }
      return all;
    };
    return {joined(".weight", {outputs, inputs}), joined(".bias", {outputs})};
  }

  BertLayer ReadLayer(const std::string& name) const {
    const std::string self = name + "attention.self.";
    return {ReadLinear({self + "query", self + "key", self + "value"}, width_, width_),
            ReadLinear({name + "attention.output.dense"}, width_, width_),
            ReadNorm(name + "attention.output"),
            ReadLinear({name + "intermediate.dense"}, width_, 4 * width_),
            ReadLinear({name + "output.dense"}, 4 * width_, width_),
            ReadNorm(name + "output")};
  }

  // All tokens are of the first type, so that is added here.
  void ReadPositions() {
    const std::string name = family_.prefix + "embeddings.";
    const std::vector<float> type = file_.ReadRow(name + "token_type_embeddings.weight", 0, width_);
    for (int i = 0; i < model_.tokens(); ++i) {
      positions_.push_back(
          file_.ReadRow(name + "position_embeddings.weight", family_.first_position + i, width_));
      AddInto(positions_.back(), type);
    }
  }

  std::vector<float> Embed(std::span<const std::vector<int>> texts) const {
    std::vector<float> states;
    try {
      for (const std::vector<int>& text : texts) {
        for (size_t position = 0; const int id : text) {
          std::vector<float> row = file_.ReadRow(words_, id, width_);
          AddInto(row, positions_.at(position++));
          states.insert(states.end(), row.begin(), row.end());
        }
      }
    } catch (const Error& error) {
      throw Unusable(model_, error);
    }
    Apply(embedded_, states);
    return states;
  }

  void Apply(const BertNorm& norm, std::span<float> states) const {
    NormaliseLayer(states, norm.scale, norm.shift, family_.epsilon);
  }

  Model model_;
  int64_t width_;
  Safetensors file_;
  BertFamily family_;
  std::string words_;
  BertNorm embedded_;
  std::vector<std::vector<float>> positions_;
  std::vector<BertLayer> layers_;
  std::optional<BertClassifier> classifier_;
};

bool Bert::Runs(const Model& model) { return model.path().ends_with(".safetensors"); }

Bert::Bert(const Model& model, Head head) {
  static std::mutex mutex;
  // Never destroyed, as a worker may still run at the exit.
  static auto& loaded = *new std::map<std::tuple<std::string, int, int, Head>, Weights>;
  const std::scoped_lock lock(mutex);
  const CpuCharge charge(&CpuTime::networks);
  try {
    weights_ =
        &loaded.try_emplace({model.path(), model.dimensions(), model.tokens(), head}, model, head)
             .first->second;
  } catch (const Error& error) {
    throw Unusable(model, error);
  }
}

std::vector<float> Bert::Encode(std::span<const std::vector<int>> texts) const {
  const CpuCharge charge(&CpuTime::networks);
  return weights_->Encode(texts);
}

Bert::Logits Bert::Classify(const std::vector<int>& text) const {
  const CpuCharge charge(&CpuTime::networks);
  return weights_->Classify(text);
}

}  // namespace cineloom
