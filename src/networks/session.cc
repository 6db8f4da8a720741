#include "networks/session.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <onnxruntime_cxx_api.h>

#include <algorithm>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "schema/toolkit.pb.h"

namespace cineloom {
namespace {

struct GraphPort {
  std::string name;
  Shape shape;
  bool integers = false;
};

size_t Volume(std::span<const int64_t> lengths) {
  return std::accumulate(lengths.begin(), lengths.end(), size_t{1}, std::multiplies());
}

Ort::MemoryInfo CpuMemory() {
  return Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
}

class Runtime {
 public:
  // Never destroyed: ONNX Runtime's own statics may be gone by then.
  static Runtime& Get() {
    static Runtime& runtime = *new Runtime;
    return runtime;
  }

  Ort::Session& Load(const std::string& path) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = graphs_.find(path); found != graphs_.end()) return found->second;
    // Ranks and their threads are the parallelism; the library's own would spin, and pin itself.
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(1).SetInterOpNumThreads(1);
    options.AddConfigEntry("session.use_env_allocators", "1");
    // A pattern is kept for every input shape, and sound comes in any length.
    options.DisableMemPattern();
    return graphs_.emplace(path, Ort::Session(environment_, path.c_str(), options)).first->second;
  }

 private:
  Runtime() {
    environment_.DisableTelemetryEvents();
    // One arena for all graphs, since a thread runs one at a time.
    constexpr int kGrowAsRequested = 1;
    environment_.CreateAndRegisterAllocator(CpuMemory(),
                                            Ort::ArenaCfg(0, kGrowAsRequested, -1, -1));
  }

  std::mutex mutex_;
  // Failures reach us as exceptions, so its log would only repeat them.
  Ort::Env environment_{ORT_LOGGING_LEVEL_FATAL, "cineloom"};
  std::map<std::string, Ort::Session> graphs_;
};

std::vector<GraphPort> Describe(const std::vector<std::string>& names,
                                const std::function<Ort::TypeInfo(size_t)>& type_of) {
  std::vector<GraphPort> ports;
  for (const std::string& name : names) {
    const Ort::TypeInfo type = type_of(ports.size());
    const auto tensor = type.GetTensorTypeAndShapeInfo();
    ports.push_back(
        {name, tensor.GetShape(), tensor.GetElementType() == ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64});
  }
  return ports;
}

template <typename Ports>
std::string Format(const Ports& ports) {
  std::vector<std::string> texts;
  for (const auto& port : ports) {
    std::vector<std::string> lengths;
    for (const int64_t length : port.shape)
      lengths.push_back(length < 0 ? "any" : std::to_string(length));
    texts.push_back(fmt::format("{}[{}]", port.name, fmt::join(lengths, ",")));
  }
  return fmt::to_string(fmt::join(texts, ", "));
}

// The graph's port for each wanted one. A graph that declares no shape is taken at its word.
std::vector<GraphPort> Match(const std::vector<Port>& wanted, const std::vector<GraphPort>& found,
                             std::string_view kind) {
  std::vector<GraphPort> ports;
  for (const Port& port : wanted) {
    const auto match = port.name.empty()
                           ? found.begin() + std::min(std::ssize(ports), std::ssize(found))
                           : std::ranges::find(found, port.name, &GraphPort::name);
    const auto agree = [](int64_t a, int64_t b) { return a < 0 || b < 0 || a == b; };
    if (match == found.end() || !(port.shape.empty() || match->shape.empty() ||
                                  std::ranges::equal(port.shape, match->shape, agree))) {
      throw std::runtime_error(
          fmt::format("its {} should be {}, but are {}", kind, Format(wanted), Format(found)));
    }
    ports.push_back(*match);
  }
  return ports;
}

std::vector<const char*> NamesOf(const std::vector<GraphPort>& ports) {
  std::vector<const char*> names(ports.size());
  std::ranges::transform(ports, names.begin(), [](const auto& port) { return port.name.c_str(); });
  return names;
}

[[noreturn]] void FailToUse(const Model& model, const std::exception& error) {
  throw Error(ErrorKind::kUsage, fmt::format("cannot use {} as the model {}: {}",
                                             Printable(model.path()), model.name(), error.what()));
}

}  // namespace

Tensor::Tensor(Shape lengths) : shape(std::move(lengths)), values(Volume(shape)) {}

std::span<float> Tensor::Item(int64_t index) {
  const size_t size = Volume(std::span(shape).subspan(1));
  return std::span(values).subspan(index * size, size);
}

std::span<const float> Tensor::Item(int64_t index) const {
  const size_t size = Volume(std::span(shape).subspan(1));
  return std::span(values).subspan(index * size, size);
}

struct Session::State {
  std::string name;
  Ort::Session* graph = nullptr;
  std::vector<GraphPort> inputs;
  std::vector<GraphPort> outputs;
};

Session::Session(const Model& model, const std::vector<Port>& inputs,
                 const std::vector<Port>& outputs)
    : state_(std::make_unique<State>()) {
  try {
    Ort::Session& graph = Runtime::Get().Load(model.path());
    const auto found_inputs =
        Describe(graph.GetInputNames(), [&](size_t i) { return graph.GetInputTypeInfo(i); });
    const auto found_outputs =
        Describe(graph.GetOutputNames(), [&](size_t i) { return graph.GetOutputTypeInfo(i); });
    *state_ = {model.name(), &graph, Match(inputs, found_inputs, "inputs"),
               Match(outputs, found_outputs, "outputs")};
  } catch (const std::exception& error) {
    FailToUse(model, error);
  }
}

Session::~Session() = default;

const Shape& Session::InputShape(int input) const { return state_->inputs[input].shape; }

const Shape& Session::OutputShape(int output) const { return state_->outputs[output].shape; }

std::string Session::Metadata(const std::string& key) const {
  const auto value = state_->graph->GetModelMetadata().LookupCustomMetadataMapAllocated(
      key.c_str(), Ort::AllocatorWithDefaultOptions());
  return value ? value.get() : "";
}

std::vector<Tensor> Session::Run(const std::vector<const Tensor*>& inputs) const {
  try {
    const Ort::MemoryInfo memory = CpuMemory();
    std::list<std::vector<int64_t>> integers;
    std::vector<Ort::Value> values;
    const auto lend = [&]<typename T>(const std::vector<T>& data, const Shape& shape) {
      // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): inputs are only read.
      values.push_back(Ort::Value::CreateTensor(memory, const_cast<T*>(data.data()), data.size(),
                                                shape.data(), shape.size()));
    };
    for (const Tensor* input : inputs) {
      if (state_->inputs[values.size()].integers) {
        lend(integers.emplace_back(input->values.begin(), input->values.end()), input->shape);
      } else {
        lend(input->values, input->shape);
      }
    }
    std::vector<Tensor> outputs;
    for (const Ort::Value& value : state_->graph->Run(
             Ort::RunOptions(), NamesOf(state_->inputs).data(), values.data(), values.size(),
             NamesOf(state_->outputs).data(), state_->outputs.size())) {
      Tensor& output = outputs.emplace_back();
      output.shape = value.GetTensorTypeAndShapeInfo().GetShape();
      const auto* data = value.GetTensorData<float>();
      output.values.assign(data, data + Volume(output.shape));
    }
    return outputs;
  } catch (const Ort::Exception& error) {
    throw Error(ErrorKind::kSystem,
                fmt::format("the model {} failed: {}", state_->name, error.what()));
  }
}

std::vector<Tensor> Session::RunBatch(const Tensor& batch) const {
  const Shape& declared = InputShape(0);
  if (batch.shape[0] == 1 || (!declared.empty() && declared[0] < 0)) return Run({&batch});
  std::vector<Tensor> outputs(state_->outputs.size());
  Tensor item;
  item.shape = batch.shape;
  item.shape[0] = 1;
  for (int64_t index = 0; index < batch.shape[0]; ++index) {
    item.values.assign(batch.Item(index).begin(), batch.Item(index).end());
    const std::vector<Tensor> results = Run({&item});
    for (size_t i = 0; i < outputs.size(); ++i) {
      outputs[i].shape = results[i].shape;
      outputs[i].shape[0] = index + 1;
      outputs[i].values.insert(outputs[i].values.end(), results[i].values.begin(),
                               results[i].values.end());
    }
  }
  return outputs;
}

bool HasPort(const Model& model, std::string_view name) {
  try {
    const Ort::Session& graph = Runtime::Get().Load(model.path());
    return std::ranges::count(graph.GetInputNames(), name) > 0 ||
           std::ranges::count(graph.GetOutputNames(), name) > 0;
  } catch (const std::exception& error) {
    FailToUse(model, error);
  }
}

std::string OnnxRuntimeVersion() { return "onnxruntime " + Ort::GetVersionString(); }

}  // namespace cineloom
