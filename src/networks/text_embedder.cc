#include "networks/text_embedder.h"

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "compute/vectors.h"
#include "networks/bert.h"
#include "networks/session.h"
#include "networks/tokenizer.h"
#include "schema/toolkit.pb.h"

namespace cineloom {
namespace {

constexpr std::string_view kMask = "attention_mask";
constexpr std::string_view kSegments = "token_type_ids";

// Exporters differ in which of the last two they keep.
std::vector<Port> InputsOf(const Model& model) {
  std::vector<Port> ports{{"input_ids", {1, kAnyLength}}};
  for (const std::string_view name : {kMask, kSegments}) {
    if (HasPort(model, name, Processor::kCpu))
      ports.push_back({std::string(name), {1, kAnyLength}});
  }
  return ports;
}

// BERT may have a pooled output too, but its sentence embedding is the mean of the tokens.
Port TextOutputOf(const Model& model) {
  if (!HasPort(model, kMask, Processor::kCpu)) return {"pooler_output", {1, model.dimensions()}};
  return {"", {1, kAnyLength, model.dimensions()}};
}

class TextGraph {
 public:
  explicit TextGraph(const Model& model)
      : name_(model.name()),
        dimensions_(model.dimensions()),
        inputs_(InputsOf(model)),
        session_(model, inputs_, {TextOutputOf(model)}, Processor::kCpu) {}

  // One text at a time: a quantised graph scales by all that is in its batch, so neighbours would
  // change the result.
  std::vector<float> Rows(const std::vector<int>& ids) const {
    const Tensor zeros({1, std::ssize(ids)});
    Tensor ones = zeros;
    std::ranges::fill(ones.values, 1.0F);
    Tensor tokens = zeros;
    tokens.values.assign(ids.begin(), ids.end());
    std::vector<const Tensor*> inputs;
    inputs.reserve(inputs_.size());
    for (const Port& port : inputs_) {
      const Tensor* unmasked = port.name == kSegments ? &zeros : &tokens;
      inputs.push_back(port.name == kMask ? &ones : unmasked);
    }
    Tensor rows = std::move(session_.Run(inputs)[0]);
    if (rows.shape.empty() || rows.shape.back() != dimensions_)
      throw Error(ErrorKind::kSystem,
                  "the model " + name_ + " gave an embedding of another length");
    return std::move(rows.values);
  }

 private:
  std::string name_;
  int dimensions_;
  std::vector<Port> inputs_;
  Session session_;
};

std::vector<float> MeanDirection(std::span<const float> rows, size_t dimensions) {
  std::vector<float> sum(dimensions);
  for (size_t at = 0; at < rows.size(); at += dimensions) {
    for (size_t i = 0; i < dimensions; ++i) sum[i] += rows[at + i];
  }
  Normalise(sum);
  return sum;
}

}  // namespace

struct TextEmbedder::State {
  explicit State(const Model& model)
      : dimensions(model.dimensions()),
        bert(Bert::Runs(model) ? std::make_optional<Bert>(model, Bert::Head::kNone) : std::nullopt),
        graph(bert ? nullptr : std::make_unique<TextGraph>(model)),
        tokenizer(model) {}

  size_t dimensions;
  // One of these two.
  std::optional<Bert> bert;
  std::unique_ptr<TextGraph> graph;
  Tokenizer tokenizer;
};

TextEmbedder::TextEmbedder(const Model& model) : state_(std::make_unique<State>(model)) {}

TextEmbedder::~TextEmbedder() = default;

std::vector<float> TextEmbedder::Embed(std::string_view text) const {
  const std::string only(text);
  return std::move(EmbedAll({&only, 1}).front());
}

std::vector<std::vector<float>> TextEmbedder::EmbedAll(std::span<const std::string> texts) const {
  // Enough that fetching the weights from memory costs little, and few enough to stay in the cache.
  constexpr size_t kBatchTokens = 32;
  const State& state = *state_;
  std::vector<std::vector<float>> vectors;
  while (vectors.size() < texts.size()) {
    std::vector<std::vector<int>> batch{state.tokenizer.Ids(texts[vectors.size()])};
    if (!state.bert) {
      vectors.push_back(MeanDirection(state.graph->Rows(batch.front()), state.dimensions));
      continue;
    }
    size_t tokens = batch.front().size();
    while (tokens < kBatchTokens && vectors.size() + batch.size() < texts.size())
      tokens +=
          batch.emplace_back(state.tokenizer.Ids(texts[vectors.size() + batch.size()])).size();
    const std::vector<float> rows = state.bert->Encode(batch);
    for (size_t at = 0; const std::vector<int>& ids : batch) {
      const size_t size = ids.size() * state.dimensions;
      vectors.push_back(MeanDirection(std::span(rows).subspan(at, size), state.dimensions));
      at += size;
    }
  }
  return vectors;
}

}  // namespace cineloom
