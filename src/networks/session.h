#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The only door to ONNX Runtime.

namespace cineloom {

class Model;

// A length that a wrapper does not fix, or that a graph leaves free.
inline constexpr int64_t kAnyLength = -1;

using Shape = std::vector<int64_t>;

struct Tensor {
  Tensor() = default;
  // Filled with zeros.
  explicit Tensor(Shape lengths);

  // The values of one item of the first dimension.
  std::span<float> Item(int64_t index);
  std::span<const float> Item(int64_t index) const;

  Shape shape;
  std::vector<float> values;
};

// Values that lie elsewhere.
struct TensorView {
  Shape shape;
  std::span<const float> values;
  // If so, the calling thread's stream may still be writing them.
  bool on_gpu = false;
};

inline TensorView ViewOf(const Tensor& tensor) { return {tensor.shape, tensor.values}; }

enum class Processor {
  // The GPU, if the process has one.
  kBest,
  // For a graph too small to repay the trip, or whose results must not depend on the device.
  kCpu,
};

// An input or output that a wrapper expects of its graph.
struct Port {
  // Empty takes the graph's port in the same position.
  std::string name;
  // Empty takes any.
  Shape shape;
};

// A loaded graph. It runs on the calling thread alone, or on the GPU, and any number of threads may
// run it at once.
class Session {
 public:
  // A process loads each file once, and keeps it. Throws Error(kUsage), naming what was expected
  // and found, if the file is no ONNX graph or has other ports.
  Session(const Model& model, const std::vector<Port>& inputs, const std::vector<Port>& outputs,
          Processor processor = Processor::kBest);
  ~Session();

  // As the graph declares it.
  const Shape& InputShape(int input) const;
  const Shape& OutputShape(int output) const;

  // One of the graph's own notes; empty if it has none of that name.
  std::string Metadata(const std::string& key) const;

  // Inputs and outputs are in the order of their ports. A port of integers takes them as floats.
  std::vector<Tensor> Run(const std::vector<const Tensor*>& inputs) const;

  // For a graph with one input: runs all its items, together where the graph and the GPU's memory
  // allow.
  std::vector<Tensor> RunBatch(const TensorView& batch) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Whether the graph has an input or output of that name. Throws as Session does.
bool HasPort(const Model& model, std::string_view name, Processor processor = Processor::kBest);

// Throws Error if ONNX Runtime was built for CUDA but cannot load what it needs for that.
void CheckCudaProvider(int gpu_index);

std::string OnnxRuntimeVersion();

}  // namespace cineloom
