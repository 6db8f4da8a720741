#pragma once

// Where a thread's time on the processor goes. It does not grow with the machine's other work.

namespace cineloom {

struct CpuTime {
  double seconds = 0;
  // Parts of that: in libav's decoders, and in loading and running networks.
  double decoding = 0;
  double networks = 0;
};

// Since the calling thread began.
CpuTime CpuTimeOfThread();

// While it lives, the thread's time counts towards that part too. They must not nest.
class CpuCharge {
 public:
  explicit CpuCharge(double CpuTime::* part);
  CpuCharge(const CpuCharge&) = delete;
  CpuCharge& operator=(const CpuCharge&) = delete;
  ~CpuCharge();

 private:
  double CpuTime::* part_;
  double start_;
};

}  // namespace cineloom
