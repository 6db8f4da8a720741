// libFuzzer's way in. It leaves flags with two dashes to us: --target=NAME --folder=SCRATCH.
#include <algorithm>
#include <cstdint>
#include <span>

#include "fuzz/target.h"
#include "text/scan.h"

namespace {

struct FuzzerSettings {
  cineloom::FuzzTarget target{};
  std::filesystem::path folder;
};

FuzzerSettings& Settings() {
  static FuzzerSettings settings;
  return settings;
}

}  // namespace

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer declares it.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  using cineloom::FuzzTarget;
  const std::vector<FuzzTarget> all = cineloom::AllFuzzTargets();
  for (std::string_view argument : std::span(*arguments, *count)) {
    if (cineloom::TakePrefix(argument, "--folder=")) {
      Settings().folder = std::filesystem::canonical(argument);
    } else if (cineloom::TakePrefix(argument, "--target=")) {
      const auto found = std::ranges::find(all, argument, &FuzzTarget::name);
      if (found != all.end()) Settings().target = *found;
    }
  }
  if (Settings().target.name.empty() || Settings().folder.empty())
    throw std::invalid_argument("give a known --target=NAME, and --folder=SCRATCH");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  Settings().target.Accepts({{reinterpret_cast<const char*>(data), size}, Settings().folder});
  return 0;
}
