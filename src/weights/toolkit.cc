#include "weights/toolkit.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/progress.h"
#include "text/shell_word.h"
#include "weights/hub.h"
#include "weights/shelf.h"
#include "weights/wishes.h"

namespace cineloom {
namespace {

const google::protobuf::FieldDescriptor* FieldOf(const std::string& role) {
  return Toolkit::descriptor()->FindFieldByName(role);
}

std::string FolderList(const ToolkitRequest& request) {
  std::vector<std::string> names;
  names.reserve(request.folders.size());
  for (const auto& folder : request.folders) names.push_back(Printable(folder));
  return fmt::format("{}", fmt::join(names, ":"));
}

std::string FetchCommand(const ToolkitRequest& request) {
  std::string text = "cineloom models fetch";
  if (!request.profile.empty()) text += " --profile " + request.profile;
  if (request.ocr) text += " --ocr";
  if (!request.models.empty()) text += fmt::format(" --model {}", fmt::join(request.models, ","));
  if (!request.folders.empty()) text += " --models " + ShellWord(FolderList(request));
  return text;
}

// Null if the hub has none of them.
const KnownModel* ToFetch(const Wish& wish) {
  const auto found = std::ranges::find_if(wish.models, &KnownModel::OnHub);
  return found != wish.models.end() ? *found : nullptr;
}

// Few films have them, so this use alone does not have every job load the model for a check.
bool ServesPictureSubtitles(const Wish& wish) { return wish.if_present && wish.role->ocr; }

class Chooser {
 public:
  // Without a hub, nothing is fetched.
  Chooser(const ToolkitRequest& request, Hub* hub, ModelCheck check = {})
      : request_(request), check_(std::move(check)), shelf_(request.folders), hub_(hub) {
    const Profile& profile = ProfileNamed(request.profile);
    toolkit_.set_profile(profile.name);
    toolkit_.set_by_default(request.profile.empty() && request.models.empty());
    toolkit_.set_face_searches_per_second(profile.face_searches_per_second);
    toolkit_.set_face_search_side(profile.face_search_side);
  }

  const Toolkit& toolkit() const { return toolkit_; }

  // Of two roles that need each other, the first goes ahead.
  bool HasNeedsOf(const ModelRole& role) const {
    return std::ranges::all_of(role.needs, [&](const std::string& need) {
      return ModelFor(toolkit_, need) != nullptr || &RoleNamed(need) > &role;
    });
  }

  // Sets the role, or says why it cannot.
  std::optional<Obstacle> Fill(const Wish& wish) {
    const KnownModel* wanted = ToFetch(wish);
    const KnownModel* last_to_look_for = wish.role->alike ? wish.models.back() : wanted;
    const bool fetches = hub_ != nullptr && wanted != nullptr && !wish.if_present;
    std::optional<Obstacle> obstacle;
    for (const KnownModel* known : wish.models) {
      if (Take(*known, obstacle, !ServesPictureSubtitles(wish))) return std::nullopt;
      if (!fetches || known != last_to_look_for) continue;
      obstacle = hub_->Fetch(*wanted, shelf_.Destination(), wish.required);
      if (!obstacle && Take(*wanted, obstacle)) return std::nullopt;
      // A lesser model that another profile left behind is not what was asked for.
      if (wish.required) break;
    }
    return obstacle ? *obstacle : Absence(wanted != nullptr ? *wanted : *wish.models.front());
  }

  void AddLack(const ModelRole& role, const std::string& text) {
    Lack& lack = *toolkit_.add_lacks();
    lack.set_role(role.name);
    lack.set_text(text);
  }

 private:
  bool Take(const KnownModel& known, std::optional<Obstacle>& obstacle, bool checks = true) {
    Finding finding = shelf_.Find(known);
    try {
      if (finding.model && check_ && checks) check_(known.role, *finding.model);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kUsage) throw;
      finding.faults.emplace_back(error.what());
      finding.model.reset();
    }
    for (const std::string& fault : finding.faults) Log(fault + ", so it is not used");
    if (!obstacle && !finding.faults.empty()) obstacle = {finding.faults.front(), ""};
    if (!finding.model) return false;
    Toolkit::GetReflection()
        ->MutableMessage(&toolkit_, FieldOf(known.role))
        ->CopyFrom(*finding.model);
    return true;
  }

  Obstacle Absence(const KnownModel& known) const {
    if (!request_.folders.empty() && std::ranges::none_of(request_.folders, IsFolder))
      return {"there is no folder " + FolderList(request_), ""};
    const std::string& file = known.files.front().name;
    const std::string place = request_.folders.empty() ? "the cache" : FolderList(request_);
    return {fmt::format("{} is not in {}{}", file, place, known.OnHub() ? "" : " or on the hub"),
            ""};
  }

  const ToolkitRequest& request_;
  ModelCheck check_;
  Shelf shelf_;
  Hub* hub_;
  Toolkit toolkit_;
};

std::string Remedy(const ToolkitRequest& request, const Wish& wish, const Obstacle& obstacle) {
  if (ToFetch(wish) == nullptr) return "name a folder that holds it with --models";
  return fmt::format("run `{}`{}{}", FetchCommand(request), obstacle.condition.empty() ? "" : " ",
                     obstacle.condition);
}

std::string LackText(const ToolkitRequest& request, const Wish& wish, const Obstacle& obstacle) {
  return fmt::format("{}, as {}; {}", wish.role->without, obstacle.cause,
                     Remedy(request, wish, obstacle));
}

// For a command that needs few models: says what `loss` the missing one causes, and how to fetch
// just that. Throws Error(kUsage) if it was asked for by name.
std::string LackAlone(const ToolkitRequest& request, const Wish& wish, const Obstacle& obstacle,
                      const std::string& loss) {
  // The cheapest profile adds nothing to the download.
  const std::string remedy = Remedy(
      {Profiles().front().name, request.folders, {wish.models.front()->name()}}, wish, obstacle);
  if (wish.required) throw Error(ErrorKind::kUsage, fmt::format("{}; {}", obstacle.cause, remedy));
  return fmt::format("{}, as {}; {}", loss, obstacle.cause, remedy);
}

// What only queries use is large, and a process keeps all that it loads. So it goes unchecked.
ModelCheck ForAnalysis(const ModelCheck& check) {
  return [&check](const std::string& role, const Model& model) {
    if (check && RoleNamed(role).analyses) check(role, model);
  };
}

}  // namespace

Toolkit ChooseToolkit(const ToolkitRequest& request, const ModelCheck& check) {
  std::vector<Wish> wishes = WishesOf(request);
  std::erase_if(wishes,
                [](const Wish& wish) { return wish.role->Plans() && !wish.role->analyses; });
  for (const Wish& wish : wishes) {
    if (wish.role->analyses || wish.role->search) continue;
    throw Error(ErrorKind::kUsage,
                fmt::format("{0} is a language model; start it with `tools/serve-llm --model {0}`, "
                            "and use it with --llm",
                            wish.models.front()->name()));
  }
  // Otherwise a folder that is not there is one more reason for a Lack, whose text names it.
  if (std::ranges::any_of(wishes, &Wish::required)) Shelf(request.folders).CheckFolders();
  // Required roles go first: if one is missing, nothing else is worth fetching.
  std::ranges::stable_partition(wishes, &Wish::required);
  std::optional<Hub> hub;
  const bool may_fetch = request.folders.empty() && !wishes.empty();
  Chooser chooser(request, may_fetch ? &hub.emplace() : nullptr, ForAnalysis(check));
  std::string missing;
  std::vector<std::string> remedies;
  for (const Wish& wish : wishes) {
    const bool useful = ServesPictureSubtitles(wish) || chooser.HasNeedsOf(*wish.role);
    if (!wish.required && (!missing.empty() || !useful)) continue;
    const std::optional<Obstacle> obstacle = chooser.Fill(wish);
    if (!obstacle) continue;
    if (wish.required) {
      const std::string remedy = Remedy(request, wish, *obstacle);
      missing += fmt::format("  {}: {}\n", wish.role->name, obstacle->cause);
      if (std::ranges::count(remedies, remedy) == 0) remedies.push_back(remedy);
    } else if (!wish.role->optional && !wish.if_present) {
      chooser.AddLack(*wish.role, LackText(request, wish, *obstacle));
    }
  }
  if (missing.empty()) return chooser.toolkit();
  throw Error(ErrorKind::kUsage,
              fmt::format("weights that were asked for are missing:\n{}To mend this, {}", missing,
                          fmt::join(remedies, "; ")));
}

Toolkit ChooseSearchToolkit(const ToolkitRequest& request, const ModelCheck& check) {
  Chooser chooser(request, /*hub=*/nullptr, ForAnalysis(check));
  for (const Wish& wish : WishesOf({Profiles().back().name, request.folders, request.models})) {
    if (!wish.role->search) continue;
    if (const std::optional<Obstacle> obstacle = chooser.Fill(wish))
      chooser.AddLack(*wish.role, LackAlone(request, wish, *obstacle, wish.role->without));
  }
  return chooser.toolkit();
}

Toolkit ChoosePlanningToolkit(const ToolkitRequest& request, bool entails) {
  // Planning takes seconds and is run often, so a hub out of reach must not hold it up.
  constexpr double kConnectSeconds = 1.5;
  std::vector<Wish> wishes = WishesOf(request);
  std::erase_if(wishes, [&](const Wish& wish) {
    return !wish.role->Plans() || (!entails && wish.role->name == "entailment");
  });
  std::ranges::stable_partition(wishes, &Wish::required);
  std::optional<Hub> hub;
  const bool may_fetch = request.folders.empty() && !wishes.empty();
  Chooser chooser(request, may_fetch ? &hub.emplace(kConnectSeconds) : nullptr);
  for (const Wish& wish : wishes) {
    if (const std::optional<Obstacle> obstacle = chooser.Fill(wish))
      chooser.AddLack(*wish.role, LackAlone(request, wish, *obstacle, wish.role->planning));
  }
  return chooser.toolkit();
}

Toolkit ChooseScoringToolkit(const ToolkitRequest& request) {
  constexpr double kConnectSeconds = 1.5;
  std::optional<Hub> hub;
  // The cheapest profile promises that no weights are fetched.
  const bool may_fetch = request.folders.empty() &&
                         (request.profile != Profiles().front().name || !request.models.empty());
  Chooser chooser(request, may_fetch ? &hub.emplace(kConnectSeconds) : nullptr);
  for (const Wish& wish : WishesOf({"", request.folders, request.models})) {
    if (wish.role->name != "scenery") continue;
    if (const std::optional<Obstacle> obstacle = chooser.Fill(wish)) {
      chooser.AddLack(*wish.role,
                      LackAlone(request, wish, *obstacle, "subject_consistency is missing"));
    }
  }
  return chooser.toolkit();
}

Toolkit FetchToolkit(const ToolkitRequest& request, const RoleFilter& wanted) {
  std::vector<Wish> wishes = WishesOf(request);
  std::erase_if(wishes, [&](const Wish& wish) { return wanted && !wanted(wish.role->name); });
  Hub hub;
  Chooser chooser(request, &hub);
  for (Wish& wish : wishes) {
    wish.required = wish.required || !(wish.role->optional || wish.if_present);
    const std::optional<Obstacle> obstacle = chooser.Fill(wish);
    if (!obstacle || !wish.required) continue;
    chooser.AddLack(*wish.role, obstacle->condition.empty()
                                    ? obstacle->cause
                                    : obstacle->cause + "; try again " + obstacle->condition);
  }
  return chooser.toolkit();
}

const Model* ModelFor(const Toolkit& toolkit, const std::string& role) {
  const google::protobuf::Reflection& reflection = *Toolkit::GetReflection();
  if (!reflection.HasField(toolkit, FieldOf(role))) return nullptr;
  return google::protobuf::DynamicCastMessage<Model>(
      &reflection.GetMessage(toolkit, FieldOf(role)));
}

}  // namespace cineloom
