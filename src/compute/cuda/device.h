#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

// GPUs, their streams and their memory. The headers of this folder need no CUDA toolkit.
// Its functions queue work on a stream of the calling thread's GPU, and return without waiting
// unless they say so. A failure of CUDA is thrown as an Error.

struct CUstream_st;

namespace cineloom::gpu {

// At least one: without a usable GPU it throws, and says why.
int CountDevices();

// Chooses the calling thread's GPU.
void UseDevice(int index);

// Its name and compute capability, and the versions of CUDA.
std::string DescribeDevice();

// The same type as cudaStream_t, so a decoder's or a network's stream will do.
using Stream = CUstream_st*;

struct StreamDestroyer {
  void operator()(Stream stream) const;
};
using OwnedStream = std::unique_ptr<CUstream_st, StreamDestroyer>;

OwnedStream MakeStream();
void Wait(Stream stream);

struct MemoryFreer {
  void operator()(void* memory) const;
  Stream stream;
};
using Memory = std::unique_ptr<void, MemoryFreer>;

Memory Allocate(size_t bytes, Stream stream);
// Either side may be the host's or a GPU's.
void CopyBytes(void* to, const void* from, size_t bytes, Stream stream);
void FillBytes(void* to, int byte, size_t bytes, Stream stream);

// Values on a GPU. They are allocated and freed in the order of `stream`, which must outlive them,
// so an array may go out of scope while work queued there still uses it.
template <typename T>
class Array {
 public:
  Array(size_t size, Stream stream) : memory_(Allocate(size * sizeof(T), stream)), size_(size) {}

  // Waits for the copy.
  Array(std::span<const T> values, Stream stream) : Array(values.size(), stream) {
    CopyBytes(data(), values.data(), values.size_bytes(), stream);
    Wait(stream);
  }

  T* data() const { return static_cast<T*>(memory_.get()); }
  size_t size() const { return size_; }
  std::span<T> span() const { return {data(), size_}; }

  void Fill(int byte) { FillBytes(data(), byte, size_ * sizeof(T), stream()); }

  // Waits for the stream.
  std::vector<T> Read() const {
    std::vector<T> values(size_);
    CopyBytes(values.data(), data(), size_ * sizeof(T), stream());
    Wait(stream());
    return values;
  }

 private:
  Stream stream() const { return memory_.get_deleter().stream; }

  Memory memory_;
  size_t size_;
};

}  // namespace cineloom::gpu
