#include "networks/session.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <onnxruntime_cxx_api.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <numeric>
#include <utility>

#include "base/cpu_time.h"
#include "base/error.h"
#include "base/files.h"
#include "compute/gpu.h"
#include "networks/batch_parts.h"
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

// Null for the CPU.
const ChosenGpu* GpuFor(Processor processor) {
  return processor == Processor::kBest ? GpuInUse() : nullptr;
}

void AddCudaProvider(int gpu_index, Ort::SessionOptions& options) {
  try {
    Ort::CUDAProviderOptions cuda;
    // Timing every convolution would recur with each new shape, and choose unrepeatably. TF32 keeps
    // 10 bits, which would move results far from the CPU's.
    cuda.Update({{"device_id", std::to_string(gpu_index)},
                 {"cudnn_conv_algo_search", "HEURISTIC"},
                 {"use_tf32", "0"},
                 {"arena_extend_strategy", "kSameAsRequested"}});
    options.AppendExecutionProvider_CUDA_V2(*cuda).SetDeterministicCompute(true);
  } catch (const Ort::Exception& error) {
    throw Error(ErrorKind::kSystem,
                fmt::format("ONNX Runtime cannot use the GPU: {}", error.what()));
  }
}

// ONNX Runtime has no code for it.
bool TellsOfFullGpu(std::string_view message) {
  return std::ranges::any_of(
      std::array{"Failed to allocate memory", "out of memory", "_ALLOC_FAILED",
                 "ALLOCATION_FAILED"},
      [&](std::string_view sign) { return message.find(sign) != std::string_view::npos; });
}

struct LoadedGraph {
  Ort::Session session;
  // Of a batch. It falls when the GPU runs out of memory.
  std::atomic<int64_t> most_items = INT64_MAX;
};

class Runtime {
 public:
  // Never destroyed: ONNX Runtime's own statics may be gone by then.
  static Runtime& Get() {
    static Runtime& runtime = *new Runtime;
    return runtime;
  }

  LoadedGraph& Load(const std::string& path, const ChosenGpu* gpu) {
    const std::scoped_lock lock(mutex_);
    const std::pair key(path, gpu != nullptr);
    if (const auto found = graphs_.find(key); found != graphs_.end()) return found->second;
    const CpuCharge charge(&CpuTime::networks);
    // Ranks and their threads are the parallelism; the library's own would spin, and pin itself.
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(1).SetInterOpNumThreads(1);
    options.AddConfigEntry("session.use_env_allocators", "1");
    // A pattern is kept for every input shape, and sound comes in any length.
    options.DisableMemPattern();
    if (gpu != nullptr) AddCudaProvider(gpu->index, options);
    return graphs_.emplace(key, Ort::Session(environment_, path.c_str(), options)).first->second;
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
  // By path, and whether it is on the GPU.
  std::map<std::pair<std::string, bool>, LoadedGraph> graphs_;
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

[[noreturn]] void FailToUse(const Model& model, const std::exception& error) {
  // Only the GPU's failure is ours already, and that is no fault of the file.
  if (dynamic_cast<const Error*>(&error) != nullptr) throw Error(ErrorKind::kSystem, error.what());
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
  std::vector<Tensor> Run(std::span<const TensorView> views) const;

  std::string name;
  LoadedGraph* graph = nullptr;
  const ChosenGpu* gpu = nullptr;
  std::vector<GraphPort> inputs;
  std::vector<GraphPort> outputs;
};

// Bound inputs are read where they lie. Outputs are small, and only the host reads them.
std::vector<Tensor> Session::State::Run(std::span<const TensorView> views) const {
  try {
    const Ort::MemoryInfo host = CpuMemory();
    Ort::IoBinding binding(graph->session);
    std::list<std::vector<int64_t>> integers;
    for (size_t i = 0; i < views.size(); ++i) {
      const TensorView& view = views[i];
      const auto bind = [&]<typename T>(const Ort::MemoryInfo& memory, const T* data) {
        // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): inputs are only read.
        T* lent = const_cast<T*>(data);
        binding.BindInput(inputs[i].name.c_str(),
                          Ort::Value::CreateTensor(memory, lent, view.values.size(),
                                                   view.shape.data(), view.shape.size()));
      };
      if (view.on_gpu) {
        StreamOfThread()->Wait();  // The graph runs on a stream of its own.
        bind({"Cuda", OrtDeviceAllocator, gpu->index, OrtMemTypeDefault}, view.values.data());
      } else if (inputs[i].integers) {
        bind(host, integers.emplace_back(view.values.begin(), view.values.end()).data());
      } else {
        bind(host, view.values.data());
      }
    }
    for (const GraphPort& port : outputs) binding.BindOutput(port.name.c_str(), host);
    {
      const CpuCharge charge(&CpuTime::networks);
      graph->session.Run(Ort::RunOptions(), binding);
    }
    std::vector<Tensor> results;
    for (const Ort::Value& value : binding.GetOutputValues()) {
      Tensor& result = results.emplace_back();
      result.shape = value.GetTensorTypeAndShapeInfo().GetShape();
      const auto* data = value.GetTensorData<float>();
      result.values.assign(data, data + Volume(result.shape));
    }
    return results;
  } catch (const Ort::Exception& error) {
    const std::string text = fmt::format("the model {} failed: {}", name, error.what());
    if (gpu != nullptr && TellsOfFullGpu(text)) throw GpuFull(text);
    throw Error(ErrorKind::kSystem, text);
  }
}

Session::Session(const Model& model, const std::vector<Port>& inputs,
                 const std::vector<Port>& outputs, Processor processor)
    : state_(std::make_unique<State>()) {
  try {
    LoadedGraph& loaded = Runtime::Get().Load(model.path(), GpuFor(processor));
    const Ort::Session& graph = loaded.session;
    const auto found_inputs =
        Describe(graph.GetInputNames(), [&](size_t i) { return graph.GetInputTypeInfo(i); });
    const auto found_outputs =
        Describe(graph.GetOutputNames(), [&](size_t i) { return graph.GetOutputTypeInfo(i); });
    *state_ = {model.name(), &loaded, GpuFor(processor), Match(inputs, found_inputs, "inputs"),
               Match(outputs, found_outputs, "outputs")};
  } catch (const std::exception& error) {
    FailToUse(model, error);
  }
}

Session::~Session() = default;

const Shape& Session::InputShape(int input) const { return state_->inputs[input].shape; }

const Shape& Session::OutputShape(int output) const { return state_->outputs[output].shape; }

std::string Session::Metadata(const std::string& key) const {
  const auto value = state_->graph->session.GetModelMetadata().LookupCustomMetadataMapAllocated(
      key.c_str(), Ort::AllocatorWithDefaultOptions());
  return value ? value.get() : "";
}

std::vector<Tensor> Session::Run(const std::vector<const Tensor*>& inputs) const {
  std::vector<TensorView> views;
  views.reserve(inputs.size());
  for (const Tensor* input : inputs) views.push_back(ViewOf(*input));
  return state_->Run(views);
}

std::vector<Tensor> Session::RunBatch(const TensorView& batch) const {
  const Shape& declared = InputShape(0);
  std::atomic<int64_t> one = 1;
  return RunInParts(batch, !declared.empty() && declared[0] < 0 ? state_->graph->most_items : one,
                    [&](const TensorView& part) { return state_->Run({&part, 1}); });
}

bool HasPort(const Model& model, std::string_view name, Processor processor) {
  try {
    const Ort::Session& graph = Runtime::Get().Load(model.path(), GpuFor(processor)).session;
    return std::ranges::count(graph.GetInputNames(), name) > 0 ||
           std::ranges::count(graph.GetOutputNames(), name) > 0;
  } catch (const std::exception& error) {
    FailToUse(model, error);
  }
}

void CheckCudaProvider(int gpu_index) {
  if (std::ranges::count(Ort::GetAvailableProviders(), "CUDAExecutionProvider") == 0) return;
  Runtime::Get();  // Providers log through its environment.
  Ort::SessionOptions options;
  AddCudaProvider(gpu_index, options);
}

std::string OnnxRuntimeVersion() { return "onnxruntime " + Ort::GetVersionString(); }

}  // namespace cineloom
