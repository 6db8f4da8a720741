#include "networks/text_embedder.h"

#include <algorithm>

#include "base/error.h"
#include "compute/vectors.h"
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
    if (HasPort(model, name)) ports.push_back({std::string(name), {1, kAnyLength}});
  }
  return ports;
}

// BERT may have a pooled output too, but its sentence embedding is the mean of the tokens.
Port TextOutputOf(const Model& model) {
  if (!HasPort(model, kMask)) return {"pooler_output", {1, model.dimensions()}};
  return {"", {1, kAnyLength, model.dimensions()}};
}

}  // namespace

struct TextEmbedder::State {
  explicit State(const Model& model)
      : name(model.name()),
        dimensions(model.dimensions()),
        inputs(InputsOf(model)),
        session(model, inputs, {TextOutputOf(model)}),
        tokenizer(model) {}

  std::string name;
  size_t dimensions;
  std::vector<Port> inputs;
  Session session;
  Tokenizer tokenizer;
};

TextEmbedder::TextEmbedder(const Model& model) : state_(std::make_unique<State>(model)) {}

TextEmbedder::~TextEmbedder() = default;

// One text at a time: a quantised network scales by all that is in its batch, so neighbours would
// change the result.
std::vector<float> TextEmbedder::Embed(std::string_view text) const {
  const std::vector<int> ids = state_->tokenizer.Ids(text);
  const Tensor zeros({1, std::ssize(ids)});
  Tensor ones = zeros;
  std::ranges::fill(ones.values, 1.0F);
  Tensor tokens = zeros;
  tokens.values.assign(ids.begin(), ids.end());
  std::vector<const Tensor*> inputs;
  inputs.reserve(state_->inputs.size());
  for (const Port& port : state_->inputs) {
    const Tensor* unmasked = port.name == kSegments ? &zeros : &tokens;
    inputs.push_back(port.name == kMask ? &ones : unmasked);
  }

  const Tensor rows = std::move(state_->session.Run(inputs)[0]);
  std::vector<float> sum(state_->dimensions);
  if (rows.shape.empty() || rows.shape.back() != std::ssize(sum)) {
    throw Error(ErrorKind::kSystem,
                "the model " + state_->name + " gave an embedding of another length");
  }
  for (size_t i = 0; i < rows.values.size(); ++i) sum[i % sum.size()] += rows.values[i];
  Normalise(sum);
  return sum;
}

}  // namespace cineloom
