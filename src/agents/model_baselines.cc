#include "agents/model_baselines.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "agents/catalogue.h"
#include "agents/model_cast.h"
#include "agents/model_footage.h"
#include "agents/model_shelf.h"
#include "text/utf8.h"

namespace cineloom::consult {
namespace {

constexpr int kBaselineTokens = 16000;
constexpr int kRetrievedHits = 20;
constexpr int kHitMarginTokens = 120;
constexpr size_t kMostScriptsRead = 4;
constexpr int kMostPicksInChunk = 20;

// Takes the instruction as one stage.
class BaselineThinker : public Thinker {
 public:
  BaselineThinker(const Catalogue& catalogue, const Counsel& counsel, std::string name)
      : catalogue_(catalogue), counsel_(counsel), name_(std::move(name)) {}

  std::string Version() const final {
    return fmt::format("{} {} {}", counsel_.Version(), catalogue_.aids().key.substr(0, 12), name_);
  }

  Brief ReadInstruction(const std::string& text, const std::vector<std::string>& films,
                        History& /*history*/) final {
    instruction_ = text;
    const Brief read = ReadBrief(text, catalogue_.names());
    Brief brief;
    brief.length = read.length;
    brief.operations = read.operations;
    Stage& stage = brief.stages.emplace_back();
    stage.parts.emplace_back().text = text;
    for (const FilmIndex* film : TitleShelf(catalogue_, text, films).Likeliest())
      stage.films.push_back(film->id());
    return brief;
  }

  Grounding Ground(const Stage& /*stage*/, const Scope& scope, History& /*history*/) final {
    RequireText(scope.films, instruction_);
    std::string reason = "nothing matches it";
    Grounding grounding;
    for (const Pages& pages : Choose(scope.films, reason)) {
      const int middle = (pages.first + pages.last) / 2;
      grounding.passages.push_back(pages.Frame(middle, pages.script->CiteRow(middle)));
      grounding.passages.back().stage = instruction_;
    }
    if (grounding.passages.empty()) {
      grounding.missing = fmt::format("\"{}\" was not found in {}: {}", instruction_,
                                      TitlesOf(scope.films), reason);
    }
    return grounding;
  }

  std::vector<Stage> Revise(const Stage& /*stage*/, const Grounding& /*objection*/,
                            History& /*history*/) final {
    return {};
  }

 protected:
  Counsel& counsel() { return counsel_; }
  std::string Asked() const { return fmt::format("\nThe instruction: {}\n", AsData(instruction_)); }

  const Screenplay& ScriptOf(const FilmIndex* film) {
    return scripts_.try_emplace(film, *film).first->second;
  }

  std::vector<Lead> Retrieve(const std::vector<const FilmIndex*>& films, bool with_events) const {
    return FindLeads(catalogue_, {instruction_}, films, kRetrievedHits, with_events);
  }

  // Asks which of the candidates to play, and in what order.
  std::vector<Pages> Order(const char* prompt, const std::vector<Pages>& candidates,
                           std::string& reason) {
    if (candidates.empty()) return {};
    const auto count = static_cast<int>(candidates.size());
    const Form form = ObjectForm(
        {{"reason", TextForm(40)}, {"clips", ListForm(IntegerForm(1, count, 1), 0, 1, count)}});
    const ReplyJson reply = counsel_.WithinContext(kBaselineTokens, [&](int room) {
      std::string text;
      for (int i = 0; i < count; ++i) {
        const FilmIndex& film = candidates[i].script->film();
        const Span times = candidates[i].Times();
        text += fmt::format("\n[{}] {}, {} to {}\n{}", i + 1, Quoted(TitleOf(film), 100),
                            ShortClock(film, times.start), ShortClock(film, times.end),
                            PrintClip(candidates[i], room / count));
      }
      return counsel_.Ask({prompt, text + Asked(), form, {}});
    });
    reason = OneLine(reply.at("reason").get<std::string>());
    std::vector<Pages> chosen;
    std::set<int> taken;
    for (const int number : reply.at("clips").get<std::vector<int>>()) {
      if (taken.insert(number).second) chosen.push_back(candidates[number - 1]);
    }
    return chosen;
  }

  // Its rows, or a digest if they exceed `tokens`.
  static std::string PrintClip(const Pages& pages, int tokens) {
    if (pages.Tokens() > tokens) return pages.Digest(3 * static_cast<size_t>(tokens)) + "\n";
    std::string text;
    for (int row = pages.first; row <= pages.last; ++row)
      text += pages.script->Print(row, row == pages.first) + "\n";
    return text;
  }

 private:
  // In playing order. If there are none, `reason` says why.
  virtual std::vector<Pages> Choose(const std::vector<const FilmIndex*>& films,
                                    std::string& reason) = 0;

  const Catalogue& catalogue_;
  Counsel counsel_;
  std::string name_;
  std::string instruction_;
  std::map<const FilmIndex*, Screenplay> scripts_;
};

class RankingThinker : public BaselineThinker {
 public:
  RankingThinker(const Catalogue& catalogue, const Counsel& counsel, bool shots_only)
      : BaselineThinker(catalogue, counsel, shots_only ? "rank shots-only" : "rank"),
        shots_only_(shots_only) {}

 private:
  std::vector<Pages> Choose(const std::vector<const FilmIndex*>& films,
                            std::string& reason) override {
    std::vector<Pages> hits;
    for (const Lead& lead : Retrieve(films, !shots_only_))
      hits.push_back(Pages::At(ScriptOf(lead.film), lead.ticks).Widened(kHitMarginTokens));
    return Order("rank", Merged(std::move(hits)), reason);
  }

  bool shots_only_;
};

class LoneThinker : public BaselineThinker {
 public:
  LoneThinker(const Catalogue& catalogue, const Counsel& counsel)
      : BaselineThinker(catalogue, counsel, "alone") {}

 private:
  std::vector<Pages> Choose(const std::vector<const FilmIndex*>& films,
                            std::string& reason) override {
    const std::vector<Lead> leads =
        films.size() > kMostScriptsRead ? Retrieve(films, false) : std::vector<Lead>();
    std::vector<Pages> picks;
    for (const FilmIndex* film : MostPromising(films, leads, kMostScriptsRead)) {
      const std::vector<Pages> picked = counsel().WithinContext(kBaselineTokens, [&](int room) {
        std::vector<Pages> found;
        for (const Pages& chunk : Pages::Whole(ScriptOf(film)).Divided(room * 7 / 8))
          Pick(chunk, room / 16, found);
        return found;
      });
      picks.insert(picks.end(), picked.begin(), picked.end());
    }
    return Order("reorder", picks, reason);
  }

  void Pick(const Pages& chunk, int cast_tokens, std::vector<Pages>& picks) {
    const Handout handout({chunk});
    const Form row = IntegerForm(1, handout.size(), 1);
    const Form range = ObjectForm({{"first", row}, {"last", row}});
    const auto check = [](const ReplyJson& reply) {
      const bool ordered = std::ranges::all_of(reply.at("clips"), [](const ReplyJson& clip) {
        return clip.at("first") <= clip.at("last");
      });
      return std::string(ordered ? "" : "a clip's last row comes before its first");
    };
    const ReplyJson reply = counsel().Ask(
        {"pick", PrintCast(chunk.script->film(), {}, cast_tokens) + handout.text() + Asked(),
         ObjectForm({{"clips", ListForm(range, 0, 1, kMostPicksInChunk)}}), check});
    for (const ReplyJson& clip : reply.at("clips"))
      picks.push_back(handout.Range(clip.at("first"), clip.at("last")).value_or(chunk));
  }
};

}  // namespace

std::unique_ptr<Thinker> MakeRankingThinker(const Catalogue& catalogue, const Counsel& counsel,
                                            bool shots_only) {
  return std::make_unique<RankingThinker>(catalogue, counsel, shots_only);
}

std::unique_ptr<Thinker> MakeLoneThinker(const Catalogue& catalogue, const Counsel& counsel) {
  return std::make_unique<LoneThinker>(catalogue, counsel);
}

}  // namespace cineloom::consult
