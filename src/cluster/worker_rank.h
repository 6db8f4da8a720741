#pragma once

namespace cineloom {

class World;
struct RankSetup;

// The side of the work queue of every rank but 0. Returns when rank 0 has no more work: true, or
// false if it has died.
bool ServeCoordinator(World& world, const RankSetup& setup);

}  // namespace cineloom
