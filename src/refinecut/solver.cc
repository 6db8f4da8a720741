#include "refinecut/solver.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "refinecut/annealing.h"
#include "refinecut/loop.h"
#include "refinecut/proofs.h"

namespace cineloom::refinecut {
namespace {

using Json = nlohmann::ordered_json;

constexpr Licence kNice{1, false, false};
constexpr Licence kBare{0.01, true, false};
constexpr Licence kWithPlaceholders{0.01, true, true};
// Of the sets of entries that are searched for one task.
constexpr int kMostCompromises = 12;

Ledger Without(Ledger entries, const std::string& item_id) {
  std::erase_if(entries, [&](const LedgerEntry& entry) { return entry.item_id == item_id; });
  return entries;
}

class Solver {
 public:
  Solver(const Task& task, const Checkpoint& checkpoint) : task_(task), checkpoint_(checkpoint) {
    Consider({{"operations", Json::array()}});
  }

  Solution Run() {
    Solution solution;
    if (const Ledger core = CoreOf(task_.ledger); !core.empty()) {
      Conflict& conflict = solution.conflict.emplace(Conflict{{}, Disproof(core), true});
      for (const LedgerEntry& entry : core) {
        conflict.item_ids.push_back(entry.item_id);
        const Demands rest = MergeDemands(task_, Without(core, entry.item_id));
        conflict.minimal = conflict.minimal && Search(rest, kBare);
      }
    }
    if (best_ves_ < 1) Compromise(task_.ledger);
    solution.patch = best_;
    return solution;
  }

 private:
  std::string Disproof(const Ledger& entries) const {
    return Reason(MergeDemands(task_, entries), /*with_placeholders=*/false).impossibility;
  }

  // Some of the entries, of which the proof can spare none; empty if there is no proof.
  Ledger CoreOf(const Ledger& entries) const {
    if (Disproof(entries).empty()) return {};
    Ledger core = entries;
    for (const LedgerEntry& entry : entries) {
      checkpoint_(0);
      if (Ledger rest = Without(core, entry.item_id); !Disproof(rest).empty())
        core = std::move(rest);
    }
    return core;
  }

  // Tries for all of the entries, and failing that for all but one of those in the way.
  void Compromise(const Ledger& entries) {  // NOLINT(misc-no-recursion): each level has fewer.
    ++compromises_;
    const Demands demands = MergeDemands(task_, entries);
    Demands on_target = demands;
    on_target.total = demands.total.Within(
        {task_.target_seconds - kTargetSlackSeconds, task_.target_seconds + kTargetSlackSeconds});
    const bool differs =
        on_target.total.low != demands.total.low || on_target.total.high != demands.total.high;
    if (Search(on_target, kNice) || Search(on_target, kBare) ||
        (differs && (Search(demands, kNice) || Search(demands, kBare))) ||
        Search(on_target, kWithPlaceholders) || (differs && Search(demands, kWithPlaceholders))) {
      return;
    }
    Ledger obstacles = CoreOf(entries);
    if (obstacles.empty()) obstacles = FailingAmong(entries);
    for (const LedgerEntry& entry : obstacles) {
      // The first path goes on to its end, so that there is always a timeline.
      if (compromises_ >= kMostCompromises && &entry != &obstacles.front()) break;
      Compromise(Without(entries, entry.item_id));
    }
  }

  Ledger FailingAmong(Ledger entries) const {
    Loop loop(task_);
    loop.Offer(*best_);
    std::erase_if(entries, [&](const LedgerEntry& entry) {
      return std::ranges::find(loop.ledger(), entry.item_id, &LedgerEntry::item_id)->satisfied();
    });
    return entries;
  }

  bool Search(const Demands& demands, const Licence& licence) {
    const std::vector<int> counts = Reason(demands, licence.placeholders).counts;
    if (counts.empty()) return false;
    const Arrangement found = Anneal(demands, counts, licence, checkpoint_);
    // Round figures are kept unless the exact ones score more.
    for (const double steps_a_second : {1e3, 1e9})
      Consider(PatchFor(demands, found, steps_a_second));
    return found.passes;
  }

  // The verifier has the last word.
  void Consider(Json patch) {
    Loop loop(task_);
    loop.Offer(patch);
    const double ves = loop.Terms().at("ves");
    if (ves <= best_ves_) return;
    best_ves_ = ves;
    Json& mended = patch["rationale_against_ledger"] = Json::array();
    const Loop before(task_);
    for (size_t index = 0; index < task_.ledger.size(); ++index) {
      if (loop.ledger()[index].satisfied() && !before.ledger()[index].satisfied())
        mended.push_back(task_.ledger[index].item_id);
    }
    best_ = ShareJson(std::move(patch));
  }

  // One that neither the pool, the ledger nor the first timeline knows.
  std::string FreshId(int& number) const {
    std::string known = task_.first_timeline->dump();
    for (const LedgerEntry& entry : task_.ledger) known += entry.spec->dump();
    while (true) {
      std::string id = fmt::format("P{}", ++number);
      if (known.find('"' + id + '"') == std::string::npos &&
          std::ranges::count(task_.pool, id, &PoolClip::id) == 0) {
        return id;
      }
    }
  }

  Json PatchFor(const Demands& demands, const Arrangement& found, double steps_a_second) const {
    const auto rounded = [&](double value) {
      return std::round(value * steps_a_second) / steps_a_second;
    };
    const size_t count = found.clips.size();
    const std::vector<std::string> styles = demands.styles.value_or(std::vector<std::string>());
    const bool may_cut = styles.empty() || std::ranges::count(styles, "cut") > 0;
    Json placeholders = task_.first_timeline->at("args").at("placeholders");
    if (!placeholders.is_array()) placeholders = Json::array();
    Json ids = Json::array();
    Json lengths = Json::array();
    int number = 0;
    for (size_t place = 0; place < count; ++place) {
      const int clip = found.clips[place];
      ids.push_back(clip == kPlaceholder ? FreshId(number) : demands.clips[clip].id);
      if (clip == kPlaceholder)
        placeholders.push_back({{"id", ids.back()}, {"prompt", "footage that the pool lacks"}});
      lengths.push_back(rounded(found.lengths[place]));
    }
    Json args{{"selected_sequence", ids},
              {"segment_durations", lengths},
              {"source_in", std::vector<int>(count)},
              {"transitions", std::vector<std::string>(count - 1, may_cut ? "cut" : styles[0])},
              {"placeholders", placeholders}};
    if (demands.needs_music) {
      args["music_sync"] = {{"bpm", found.bpm},
                            {"beat_offset_ms", rounded(found.beat_offset_seconds * 1000)}};
    }
    Json operations = Json::array();
    for (const auto& [key, value] : args.items())
      operations.push_back({{"op", "replace"}, {"path", "/args/" + key}, {"value", value}});
    return {{"operations", operations}};
  }

  const Task& task_;
  const Checkpoint& checkpoint_;
  SharedJson best_;
  double best_ves_ = -1;
  int compromises_ = 0;
};

}  // namespace

Solution Solve(const Task& task, const Checkpoint& checkpoint) {
  return Solver(task, checkpoint).Run();
}

}  // namespace cineloom::refinecut
