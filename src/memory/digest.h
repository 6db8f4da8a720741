#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cineloom {

class Memory;

// What a memory says of a stretch of the film.
struct Digest {
  // Its description cues, then its lines in quotation marks; empty when it has neither.
  std::string summary;
  // Those who are seen, in order of their first shot.
  std::vector<std::string> characters;
  // In order of their first line.
  std::vector<std::string> speakers;
};

Digest DigestOf(const Memory& memory, int64_t start_ticks, int64_t end_ticks);

}  // namespace cineloom
