#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/files.h"

namespace cineloom {

// Hugging Face's file of named tensors, of which only those in 32-bit floats can be read. Any
// number of threads may use it. Failures throw Error(kBadInput), whose text goes after the file's
// name.
class Safetensors {
 public:
  explicit Safetensors(const std::filesystem::path& path);

  bool Has(const std::string& name) const { return tensors_.contains(name); }

  // The length of a tensor's first dimension.
  int64_t Rows(const std::string& name) const;

  // A whole tensor, which must have that shape.
  std::vector<float> Read(const std::string& name, const std::vector<int64_t>& shape) const;

  // One row of a matrix, which must have that width.
  std::vector<float> ReadRow(const std::string& name, int64_t row, int64_t width) const;

 private:
  struct Entry {
    std::string type;
    std::vector<int64_t> shape;
    // In the file.
    int64_t start = 0;
    int64_t end = 0;
  };

  const Entry& Find(const std::string& name) const;
  const Entry& FindShaped(const std::string& name, const std::vector<int64_t>& shape) const;
  std::vector<float> Floats(const std::string& name, int64_t start, int64_t count) const;

  InputFile file_;
  std::map<std::string, Entry> tensors_;
};

}  // namespace cineloom
