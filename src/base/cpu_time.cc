#include "base/cpu_time.h"

#include <ctime>

namespace cineloom {
namespace {

thread_local CpuTime charged_to_thread;

}  // namespace

CpuTime CpuTimeOfThread() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  CpuTime spent = charged_to_thread;
  spent.seconds = static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
  return spent;
}

CpuCharge::CpuCharge(double CpuTime::* part) : part_(part), start_(CpuTimeOfThread().seconds) {}

CpuCharge::~CpuCharge() { charged_to_thread.*part_ += CpuTimeOfThread().seconds - start_; }

}  // namespace cineloom
