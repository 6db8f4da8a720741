#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "net/http.h"
#include "weights/manifest.h"

namespace cineloom {

// Why a model cannot be had.
struct Obstacle {
  std::string cause;
  // What must change before fetching can work, such as "with HF_TOKEN set"; may be empty.
  std::string condition;
};

// Hugging Face, or the mirror in HF_ENDPOINT. Once it proves out of reach, it is not asked again.
class Hub {
 public:
  // Weights that are not insisted on wait this long for a connection.
  explicit Hub(double connect_seconds = Patience().connect_seconds);

  // Fetches a model's files into `folder`, or says why not. Weights that a job can do without are
  // not `insisted` on: until the hub has served a file, their failures take about two seconds in
  // all.
  std::optional<Obstacle> Fetch(const KnownModel& known, const std::filesystem::path& folder,
                                bool insisted);

 private:
  std::optional<Obstacle> FetchFile(const WeightFile& file, const std::filesystem::path& folder,
                                    bool patient);

  Patience haste_;
  HttpClient client_;
  std::optional<Obstacle> closed_;
  bool has_served_ = false;
  double lost_seconds_ = 0;
};

}  // namespace cineloom
