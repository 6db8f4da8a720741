#include "pipeline/lone_unit.h"

#include <exception>

#include "base/error.h"
#include "base/progress.h"
#include "base/signals.h"
#include "cluster/placement.h"
#include "cluster/work_queue.h"
#include "cluster/world.h"
#include "llm/treasury.h"

namespace cineloom {
namespace {

class LoneScheduler : public Scheduler {
 public:
  explicit LoneScheduler(std::string_view doing) : doing_(doing) {}

  std::optional<Unit> Take() override { return std::exchange(unit_, std::nullopt); }
  void Advance(const Unit& /*unit*/, double gained) override { progress_.Add(gained); }
  void Finish(const Unit& /*unit*/, const Outcome& /*outcome*/) override {}
  void Tick() override { progress_.Show(doing_); }

 private:
  std::string_view doing_;
  std::optional<Unit> unit_ = Unit();
  Progress progress_{1};
};

}  // namespace

void RunLoneUnit(std::string_view doing,
                 const std::function<void(const Checkpoint&, const Purse&)>& work,
                 Treasury* treasury) {
  std::exception_ptr failure;
  const auto run = [&](const Unit& /*unit*/, const Checkpoint& checkpoint, const Purse& purse,
                       const Team& /*team*/) {
    try {
      work(checkpoint, purse);
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    return Outcome();
  };
  const std::unique_ptr<World> world = JoinWorld(Placement());
  LoneScheduler scheduler(doing);
  if (!Coordinator(*world, {1, run, StopSignalled}).Run(scheduler, treasury)) {
    const std::optional<Treasury::Halt> halt =
        treasury != nullptr ? treasury->halt() : std::nullopt;
    throw Error(ErrorKind::kStopped, halt ? halt->text : "stopped by a signal");
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace cineloom
