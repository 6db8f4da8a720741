#include "pipeline/archived.h"

#include <algorithm>

#include "schema/film_time.h"
#include "schema/unit.pb.h"

namespace cineloom {

Outcome ArchivedOutcome(const Memory& memory, bool kept) {
  Outcome outcome;
  Archived& archived = *outcome.mutable_archived();
  archived.set_kept(kept);
  archived.set_seconds(SecondsOf(memory.film(), memory.film().duration_ticks()));
  archived.set_shots(memory.shots_size());
  archived.set_events(memory.events_size());
  archived.set_lines(memory.lines_size());
  archived.set_people(static_cast<int>(std::ranges::count_if(
      memory.characters(), [](const Character& one) { return one.screen_ticks() > 0; })));
  const Narration& narration = memory.narration();
  archived.set_model(narration.narrated_by().empty() ? narration.described_by()
                                                     : narration.narrated_by());
  *archived.mutable_notices() = memory.notices();
  return outcome;
}

}  // namespace cineloom
