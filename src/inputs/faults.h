#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/error.h"

namespace cineloom {

// Gathers what is wrong with a user's data, so that one run tells of all of it.
class Faults {
 public:
  void Add(std::string fault) { faults_.push_back(std::move(fault)); }
  size_t size() const { return faults_.size(); }

  // False if `step` throws an Error, which becomes a fault.
  template <typename Step>
  bool Try(const Step& step) {
    try {
      step();
      return true;
    } catch (const Error& error) {
      Add(error.what());
      return false;
    }
  }

  // Throws Error(kUsage) with a line for each, if there are any.
  void RequireNone() const {
    if (faults_.empty()) return;
    if (faults_.size() == 1) throw Error(ErrorKind::kUsage, faults_.front());
    std::string text = "there are " + std::to_string(faults_.size()) + " faults to mend:";
    for (const std::string& fault : faults_) text.append("\n  ").append(fault);
    throw Error(ErrorKind::kUsage, text);
  }

 private:
  std::vector<std::string> faults_;
};

}  // namespace cineloom
