#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace cineloom {

class Memory;

// The films that a planner may draw on. Safe to use from several threads.
class Corpus {
 public:
  virtual ~Corpus() = default;

  // Sorted.
  virtual std::vector<std::string> FilmIds() const = 0;

  // The film's memory, less its frame times and seek points. Throws Error if it cannot be read.
  virtual std::shared_ptr<const Memory> Recall(const std::string& film_id) const = 0;

  // Memory.frame_ticks. Large, so ask only for films that an edit uses.
  virtual std::vector<int64_t> FrameTicks(const std::string& film_id) const = 0;

  // The start and end of each row of Observed.speech; none if nothing listened to the film.
  virtual std::vector<std::pair<int64_t, int64_t>> SpeechTicks(
      const std::string& /*film_id*/) const {
    return {};
  }
};

}  // namespace cineloom
