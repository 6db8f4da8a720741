#include "networks/safetensors.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/error.h"

namespace cineloom {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int64_t kFloatBytes = sizeof(float);

Error TensorFault(const std::string& text) { return {ErrorKind::kBadInput, text}; }

// By division, as the product of a damaged shape may overflow.
bool HoldsFloats(int64_t bytes, const std::vector<int64_t>& shape) {
  for (const int64_t length : shape) {
    if (length <= 0 || bytes % length != 0) return false;
    bytes /= length;
  }
  return bytes == kFloatBytes;
}

}  // namespace

// The file is the header's length, a header in JSON, and the values.
Safetensors::Safetensors(const std::filesystem::path& path) : file_(path) {
  constexpr int64_t kLongestHeader = 100'000'000;  // The format's own limit.
  int64_t length = 0;
  const std::string head = file_.Read(0, sizeof length + 1);
  if (head.size() > sizeof length && head.back() == '{')
    std::memcpy(&length, head.data(), sizeof length);
  if (length <= 0 || length > kLongestHeader) throw TensorFault("it is no safetensors file");
  const int64_t values = length + int64_t{sizeof length};
  if (values > file_.size()) throw TensorFault("it is cut short");
  try {
    const auto header = nlohmann::json::parse(file_.Read(sizeof length, length));
    for (const auto& [name, tensor] : header.items()) {
      if (name == "__metadata__") continue;
      const auto [start, end] = tensor.at("data_offsets").get<std::pair<int64_t, int64_t>>();
      if (start < 0 || end < start) throw TensorFault("its header is damaged");
      if (end > file_.size() - values) throw TensorFault("it is cut short");
      tensors_[name] = {tensor.at("dtype").get<std::string>(),
                        tensor.at("shape").get<std::vector<int64_t>>(), values + start,
                        values + end};
    }
  } catch (const nlohmann::json::exception&) {
    throw TensorFault("its header is damaged");
  }
}

int64_t Safetensors::Rows(const std::string& name) const { return Find(name).shape.front(); }

std::vector<float> Safetensors::Read(const std::string& name,
                                     const std::vector<int64_t>& shape) const {
  const Entry& entry = FindShaped(name, shape);
  return Floats(name, entry.start, (entry.end - entry.start) / kFloatBytes);
}

std::vector<float> Safetensors::ReadRow(const std::string& name, int64_t row, int64_t width) const {
  const Entry& entry = FindShaped(name, {Rows(name), width});
  if (row < 0 || row >= entry.shape.front())
    throw TensorFault(fmt::format("its {} has no row {}", name, row));
  return Floats(name, entry.start + row * width * kFloatBytes, width);
}

const Safetensors::Entry& Safetensors::Find(const std::string& name) const {
  const auto found = tensors_.find(name);
  if (found == tensors_.end()) throw TensorFault("it is another network, with no " + name);
  const Entry& entry = found->second;
  if (entry.type != "F32")
    throw TensorFault(fmt::format("its {} should be F32, but is {}", name, Printable(entry.type)));
  if (entry.shape.empty() || !HoldsFloats(entry.end - entry.start, entry.shape))
    throw TensorFault(fmt::format("its {} is not as large as its shape says", name));
  return entry;
}

const Safetensors::Entry& Safetensors::FindShaped(const std::string& name,
                                                  const std::vector<int64_t>& shape) const {
  const Entry& entry = Find(name);
  if (entry.shape != shape)
    throw TensorFault(fmt::format("its {} should be {}, but is {}", name, shape, entry.shape));
  return entry;
}

std::vector<float> Safetensors::Floats(const std::string& name, int64_t start,
                                       int64_t count) const {
  const std::string bytes = file_.Read(start, count * kFloatBytes);
  if (std::ssize(bytes) != count * kFloatBytes) throw TensorFault("it is cut short");
  std::vector<float> values(count);
  std::memcpy(values.data(), bytes.data(), bytes.size());
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
    throw TensorFault(fmt::format("its {} holds values that are no numbers", name));
  return values;
}

}  // namespace cineloom
