#include "cluster/worker_rank.h"

#include <utility>

#include "cluster/messages.h"
#include "cluster/unit_threads.h"
#include "cluster/world.h"

namespace cineloom {

bool ServeCoordinator(World& world, const RankSetup& setup) {
  constexpr auto kHeartbeat = std::chrono::seconds(1);
  UnitThreads threads(world, setup);
  std::chrono::steady_clock::time_point spoke;
  const auto tell = [&](const Envelope& envelope) {
    world.Send(0, envelope.SerializeAsString());
    spoke = std::chrono::steady_clock::now();
  };
  tell(HelloEnvelope(setup));
  Envelope alive;
  alive.set_alive(true);

  Backoff backoff(std::chrono::milliseconds(10));
  bool stop_sent = false;
  while (true) {
    if (setup.signalled() && !std::exchange(stop_sent, true)) tell(StopEnvelope());
    while (const std::optional<World::Received> message = world.Receive()) {
      Envelope envelope = OpenEnvelope(message->bytes);
      if (envelope.has_dismiss()) return true;
      threads.Obey(std::move(envelope));
    }
    while (const std::optional<int> rank = world.TakeLost()) {
      if (rank == 0) return false;
    }
    for (const Envelope& news : threads.Collect(backoff.Next())) {
      tell(news);
      if (!news.has_share_done()) backoff.Reset();
    }
    if (!threads.IsIdle() && std::chrono::steady_clock::now() - spoke > kHeartbeat) tell(alive);
  }
}

}  // namespace cineloom
