#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cineloom {

struct EpisodeName {
  // What stands before the numbers, without release tags; may be empty.
  std::string series;
  // 0 when the name gives none.
  int season = 0;
  int episode = 0;
};

// Reads names such as "Show.S01E02.1080p", "Show 1x02", "Show EP02", "Show Season 1" and
// "剧名 第二季 第2集". Gives nothing if there is neither a season nor an episode.
std::optional<EpisodeName> ParseEpisodeName(std::string_view name);

}  // namespace cineloom
