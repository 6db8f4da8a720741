#pragma once

#include <cstdint>
#include <memory>
#include <string>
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
};

}  // namespace cineloom
