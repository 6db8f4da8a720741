#include "agents/planner.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "agents/absence.h"
#include "agents/brief.h"
#include "agents/catalogue.h"
#include "agents/cutter.h"
#include "agents/grounding.h"
#include "agents/thinker.h"
#include "base/error.h"
#include "schema/job.pb.h"
#include "schema/memory.pb.h"
#include "schema/stages.h"

namespace cineloom {
namespace {

using Strings = std::vector<std::string>;

bool Contains(const Strings& strings, const std::string& one) {
  return std::ranges::find(strings, one) != strings.end();
}

std::string Describe(const Length& length) {
  Strings bounds;
  if (length.target) bounds.push_back(fmt::format("{:g} s", *length.target));
  if (length.min) bounds.push_back(fmt::format("at least {:g} s", *length.min));
  if (length.max) bounds.push_back(fmt::format("at most {:g} s", *length.max));
  return bounds.empty() ? "any" : fmt::to_string(fmt::join(bounds, ", "));
}

std::string Describe(const Request& request) {
  Strings terms;
  for (const Term& term : request.terms) terms.push_back(term.text);
  return fmt::format("\"{}\": {}{}", request.text, request.position ? "by position" : "search for ",
                     request.position ? "" : ListWords(terms));
}

// The making of one plan.
class Planning {
 public:
  Planning(const Catalogue& catalogue, const Instruction& instruction, Thinker& thinker)
      : catalogue_(catalogue),
        instruction_(instruction),
        thinker_(thinker),
        cutter_(catalogue.corpus()) {}

  Plan Run() && {
    ChooseFilms();
    if (missing_.empty()) {
      brief_ = thinker_.ReadInstruction(instruction_.text(), allowed_, history_);
      ReportBrief();
      FindExclusions();
      for (size_t i = 0; i < brief_.stages.size(); ++i) GroundStage(static_cast<int>(i));
    }
    if (missing_.empty()) {
      Assemble();
    } else {
      // The film that could not be read may hold what the others lack.
      if (unreadable_) throw Error(*unreadable_);
      plan_.refusal = fmt::to_string(fmt::join(missing_, "; "));
      plan_.warnings.clear();
      Say("manager", "refusal", *plan_.refusal);
    }
    plan_.history = std::move(history_).Take();
    return std::move(plan_);
  }

 private:
  void Say(const char* agent, const char* kind, std::string text) {
    history_.Say(agent, kind, std::move(text));
  }

  void Warn(const Strings& warnings) {
    for (const std::string& warning : warnings) {
      if (!Contains(plan_.warnings, warning)) plan_.warnings.push_back(warning);
    }
  }

  void ChooseFilms() {
    for (const std::string& source : instruction_.sources()) {
      const Names::Bearers* named = catalogue_.names().Find(NameWords(source));
      if (Contains(catalogue_.film_ids(), source)) {
        allowed_.push_back(source);
      } else if (named != nullptr && !named->films.empty()) {
        allowed_.insert(allowed_.end(), named->films.begin(), named->films.end());
      } else {
        missing_.push_back(
            fmt::format("the source \"{}\" is not among the analysed films", source));
      }
    }
    if (instruction_.sources().empty()) allowed_ = catalogue_.film_ids();
  }

  void ReportBrief() {
    if (allowed_.empty())
      throw Error(ErrorKind::kBadInput, "there are no films to edit; analyse some first");
    if (brief_.stages.empty()) {
      throw Error(ErrorKind::kBadInput,
                  "the instruction holds nothing to search for; give words that are said or "
                  "described, a character, shot numbers or times");
    }
    Say("manager", "brief",
        fmt::format("stages: {}; length: {}", brief_.stages.size(), Describe(brief_.length)));
    for (const std::string& operation : brief_.operations) {
      Warn({fmt::format("\"{}\" was not carried out: this planner only chooses and cuts footage",
                        operation)});
    }
    for (const std::string& words : brief_.unused) {
      Warn({fmt::format("\"{}\" was read as a heading or remark, and not searched for", words)});
    }
  }

  // With no `films`, all that are allowed, but first those that the text names.
  Scope ScopeOf(const Strings& films, bool only_named) {
    Scope scope{{},
                !films.empty() || !instruction_.sources().empty(),
                &catalogue_.names(),
                passages_,
                excluded_};
    Strings ids = films.empty() ? brief_.films : films;
    std::erase_if(ids, [&](const std::string& id) { return !Contains(allowed_, id); });
    scope.chosen |= only_named && !ids.empty();
    if (films.empty() && (ids.empty() || !only_named))
      ids.insert(ids.end(), allowed_.begin(), allowed_.end());
    for (const std::string& id : ids) {
      try {
        const FilmIndex* film = &catalogue_.Index(id);
        if (std::ranges::count(scope.films, film) == 0) scope.films.push_back(film);
      } catch (const Error& error) {
        if (scope.chosen || ids.size() == 1 || error.kind() == ErrorKind::kStopped) throw;
        unreadable_ = error;
        Warn({fmt::format("{} was not searched: {}", id, error.what())});
      }
    }
    if (scope.films.empty() && unreadable_) throw Error(*unreadable_);
    return scope;
  }

  Grounding Find(const Stage& stage, const Scope& scope) {
    const Request whole = Join(stage.parts);
    Grounding grounding = whole.position ? GroundByPosition(whole, scope)
                                         : thinker_.Ground(stage, scope, history_);
    return Arrange(stage, std::move(grounding));
  }

  void FindExclusions() {
    for (Request request : brief_.exclusions) {
      Say("director", "exclusion", Describe(request));
      request.every = !request.beside && (!request.any_line || request.occurrence == 0);
      Grounding grounding;
      try {
        if (request.position || !request.vague || !request.terms.empty()) {
          Stage stage;
          stage.parts = {request};
          grounding = Find(stage, ScopeOf({}, request.position.has_value()));
        }
      } catch (const Error& error) {
        // What cannot be searched for cannot be left out, but the edit can still be made.
        if (error.kind() != ErrorKind::kBadInput) throw;
      }
      if (grounding.passages.empty()) {
        Warn({fmt::format("\"{}\" could not be left out: nothing in the films' text matches it",
                          request.text)});
      }
      Warn(grounding.warnings);
      for (Passage& passage : grounding.passages) {
        // The rest of a long shot may well be wanted.
        if (request.extent != Request::Extent::kExchange &&
            passage.span.Length() > 2 * passage.core.Length() &&
            passage.film->LinesIn(passage.span).size() > 1) {
          passage.Show(passage.core);
        }
        excluded_.push_back(std::move(passage));
      }
    }
  }

  void GroundStage(int number) {
    const Stage& stage = brief_.stages[number];
    const Request whole = Join(stage.parts);
    Say("director", "stage", fmt::format("{}. {}", number + 1, Describe(whole)));
    const Scope scope = ScopeOf(stage.films, whole.position.has_value());
    Grounding grounding;
    if (scope.films.empty()) {
      grounding.missing =
          fmt::format("{} is not among the instruction's sources", fmt::join(stage.films, ", "));
    } else {
      grounding = Find(stage, scope);
    }
    Exclude(excluded_, grounding.passages);
    if (grounding.missing.empty() && grounding.passages.empty()) {
      grounding.missing =
          fmt::format("what best matches \"{}\" is also to be left out", whole.text);
    }
    if (!grounding.missing.empty()) {
      Say("orchestrator", "missing", grounding.missing);
      missing_.push_back(grounding.missing);
      return;
    }
    Warn(grounding.warnings);
    Say("orchestrator", "found",
        fmt::format("passages: {}; the first is in {}, {}", grounding.passages.size(),
                    grounding.passages[0].film->id(), grounding.passages[0].evidence));
    for (Passage& passage : grounding.passages) {
      passage.stage_number = number;
      passages_.push_back(std::move(passage));
    }
  }

  // Fits each run of passages that `together` joins to its own length, which then stays.
  template <typename Together, typename LengthOf>
  void FitRuns(Together together, LengthOf length_of) {
    std::vector<Passage> fitted;
    for (auto begin = passages_.begin(), end = begin; begin != passages_.end(); begin = end) {
      end = std::find_if_not(begin + 1, passages_.end(),
                             [&](const Passage& other) { return together(*begin, other); });
      std::vector<Passage> run(begin, end);
      const Length length = length_of(*begin);
      if (length.stated()) Warn(cutter_.Fit(length, run));
      for (Passage& passage : run) {
        if (length.target || length.max) passage.room = passage.span;
        if (length.target || length.min) passage.focus = passage.core = passage.span;
        fitted.push_back(std::move(passage));
      }
    }
    passages_ = std::move(fitted);
  }

  void Assemble() {
    if (brief_.order == Brief::Order::kReversed) std::ranges::reverse(passages_);
    if (brief_.order == Brief::Order::kChronological) {
      std::ranges::stable_sort(passages_, {}, [](const Passage& passage) {
        return std::pair(passage.film->id(), passage.core.start);
      });
    }
    Tidy(passages_);
    FitRuns([](const Passage&, const Passage&) { return false; },
            [&](const Passage&) { return brief_.length_of_each; });
    FitRuns([](const Passage& a, const Passage& b) { return a.film == b.film; },
            [&](const Passage&) { return brief_.length_of_each_film; });
    FitRuns([](const Passage& a, const Passage& b) { return a.stage_number == b.stage_number; },
            [&](const Passage& passage) { return brief_.stages[passage.stage_number].length; });
    Warn(cutter_.Fit(brief_.length, passages_));
    plan_.timeline = cutter_.Cut(passages_);
    for (const auto& [id, fingerprint] : plan_.timeline.fingerprints) {
      for (const Notice& notice : catalogue_.Index(id).memory().notices()) {
        if (notice.stage() != kLinkStage) Warn({fmt::format("{}: {}", id, notice.text())});
      }
    }
    Say("manager", "timeline",
        fmt::format("clips: {}; length: {:.3f} s", plan_.timeline.clips.size(),
                    plan_.timeline.Seconds()));
  }

  const Catalogue& catalogue_;
  const Instruction& instruction_;
  Thinker& thinker_;
  History history_;
  Brief brief_;
  Cutter cutter_;
  Strings allowed_;
  std::vector<Passage> excluded_;
  std::vector<Passage> passages_;
  Strings missing_;
  std::optional<Error> unreadable_;
  Plan plan_;
};

}  // namespace

Plan MakePlan(const Catalogue& catalogue, const Instruction& instruction, Thinker& thinker) {
  return Planning(catalogue, instruction, thinker).Run();
}

}  // namespace cineloom
