#include "cluster/retrials.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "cluster/crew.h"
#include "cluster/unit_kinds.h"

namespace cineloom {
namespace {

// A rank that leaves no note was likely killed from outside, so its units are suspected only at
// the second such death.
constexpr int kDeathsToSuspect = 2;

}  // namespace

std::string Retrials::Verdict(const Task& task) const {
  const std::string fault = notes_.Conviction(task.note);
  if (fault.empty()) return "";
  return fmt::format(
      "set aside, as the stage {} {} on it even with nothing else running; "
      "--retry-failed tries it again",
      StageOf(task.unit), fault);
}

std::optional<Task> Retrials::Screen(Task task) {
  if (const auto trial = held_.find(task.unit.item()); trial != held_.end()) {
    trial->second.push_back(std::move(task));
    return std::nullopt;
  }
  task.alone = task.deaths >= kDeathsToSuspect || notes_.Suspects(task.note);
  if (!task.alone) return task;
  held_[task.unit.item()] = {};
  suspects_.push_back(std::move(task));
  return std::nullopt;
}

std::optional<std::pair<int, Task>> Retrials::TakeTrial() {
  for (; !suspects_.empty(); suspects_.pop_front()) {
    const std::optional<int> rank = crew_.Reserve();
    if (!rank) break;
    placed_[*rank] = std::move(suspects_.front());
  }
  const auto ready =
      std::ranges::find_if(placed_, [&](const auto& entry) { return crew_.IsIdle(entry.first); });
  if (ready == placed_.end()) return std::nullopt;
  auto trial = placed_.extract(ready);
  return std::pair(trial.key(), std::move(trial.mapped()));
}

std::optional<Task> Retrials::TakeReturned() {
  if (returned_.empty()) return std::nullopt;
  Task task = std::move(returned_.front());
  returned_.pop_front();
  return task;
}

void Retrials::Return(Task task) {
  task.unit.set_again(true);
  returned_.push_front(std::move(task));
}

void Retrials::Ended(const Task& task, int rank, bool finished) {
  if (finished) notes_.Clear(task.note);
  if (!task.alone) return;
  crew_.Release(rank);
  std::ranges::move(held_.extract(task.unit.item()).mapped(), std::back_inserter(returned_));
}

void Retrials::Hung(Task task, int rank) {
  notes_.Add(task.note, task.alone, kHangNote);
  Ended(task, rank, /*finished=*/false);
  Return(std::move(task));
}

void Retrials::Died(Task task, int rank) {
  notes_.Reread(task.note);
  if (++task.deaths > kDeathsToSuspect && task.alone && notes_.Conviction(task.note).empty())
    notes_.Add(task.note, /*alone=*/true, kDeathNote);
  Ended(task, rank, /*finished=*/false);
  Return(std::move(task));
}

void Retrials::Lose(int rank) {
  if (auto trial = placed_.extract(rank)) suspects_.push_front(std::move(trial.mapped()));
}

}  // namespace cineloom
