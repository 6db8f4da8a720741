#include "agents/built_in_thinker.h"

#include <fmt/format.h>

#include <algorithm>

#include "agents/absence.h"
#include "agents/arc.h"
#include "agents/moment_finder.h"
#include "agents/ranking_thinker.h"
#include "agents/tokens.h"
#include "base/hash.h"
#include "schema/job.pb.h"

namespace cineloom {
namespace {

// Raise it whenever a change to the code could change a plan.
constexpr int kBuiltInVersion = 2;

// A request of no more words than this is a name for something rather than a description of it, so
// its very words are looked for. With no model to find others, somewhat longer ones are too.
constexpr ptrdiff_t kMostWordsOfName = 2;
constexpr ptrdiff_t kMostWordsWithoutModel = 4;

ptrdiff_t CountWords(const Request& request) {
  return std::ranges::count_if(request.terms, std::not_fn(&Term::IsCharacter));
}

// Counting, and asking for all of somebody, need no understanding.
bool IsMechanical(const Request& whole) {
  return whole.vague || whole.any_line || whole.beside || whole.window || CountWords(whole) == 0;
}

// Its very words stand together, and in so few places that there is little to choose.
bool IsPlain(const Request& request, const Scope& scope) {
  constexpr ptrdiff_t kMostPlaces = 4;
  ptrdiff_t places = 0;
  for (const FilmIndex* film : scope.films) {
    std::set<int> shots;
    for (const Match& match : Search(*film, request)) {
      if (match.convincing && match.missing.empty() && match.distant.empty())
        shots.insert(film->ShotAt(match.focus.start));
    }
    places += std::ssize(shots);
  }
  return places > 0 && (places <= kMostPlaces || request.every || request.occurrence != 0);
}

std::optional<double> SecondsOf(const Length& length) {
  // Somebody who sets a maximum expects most of it.
  constexpr double kShareOfMaximum = 0.8;
  if (length.target) return length.target;
  return length.max ? std::optional(*length.max * kShareOfMaximum) : length.min;
}

class BuiltInThinker : public Thinker {
 public:
  BuiltInThinker(const Catalogue& catalogue, const Tuning* tuning)
      : catalogue_(catalogue),
        tuning_(tuning == nullptr ? Tuning() : *tuning),
        finder_(catalogue, tuning_) {}

  std::string Version() const override {
    return fmt::format(
        "built-in {} {}", kBuiltInVersion,
        HashBytes(Vocabulary::BuiltIn().hash() + tuning_.weights->hash + catalogue_.aids().key));
  }

  Brief ReadInstruction(const std::string& text, const std::vector<std::string>& /*films*/,
                        History& /*history*/) override {
    Brief brief = ReadBrief(text, catalogue_.names());
    for (const Token& token : Tokenize(text, catalogue_.names())) {
      finder_.Hint(token.films);
      if (!token.Is(Role::kCharacter)) continue;
      if (const auto* bearers =
              catalogue_.names().Find(NameWords(Excerpt(text, std::span(&token, 1)))))
        finder_.Hint(bearers->casts);
    }
    finder_.Expect(brief.stages);
    seconds_ = SecondsOf(brief.length);
    if (seconds_) *seconds_ /= static_cast<double>(std::max<size_t>(1, brief.stages.size()));
    return brief;
  }

  Grounding Ground(const Stage& stage, const Scope& scope, History& history) override {
    const Request whole = Join(stage.parts);
    std::optional<double> seconds = stage.length.stated() ? SecondsOf(stage.length) : seconds_;
    if (scope.excluding || seconds <= 0.0) seconds.reset();
    if (whole.cause) return LeadUp(whole, scope, seconds);
    if (whole.digest) return Digest(whole, scope, seconds);
    if (whole.arc) {
      Grounding arc;
      arc.passages = FindArc(catalogue_, scope,
                             *std::ranges::find_if(whole.terms, &Term::IsCharacter), seconds);
      if (!arc.passages.empty()) return arc;
    }
    if (IsMechanical(whole)) return GroundByWords(stage, scope);
    const bool has_model = static_cast<bool>(catalogue_.aids().meanings);
    const bool is_name =
        CountWords(whole) <= (has_model ? kMostWordsOfName : kMostWordsWithoutModel);
    if (IsLabelled(scope) || (is_name && !has_model)) return GroundByWords(stage, scope);
    if (!has_model) RequireEvidence(whole, scope.films);
    if ((is_name && IsPlain(whole, scope)) || IsPlainList(stage, scope)) {
      Grounding literal = GroundByWords(stage, scope);
      if (literal.missing.empty()) return literal;
    }
    return finder_.Find(stage, scope, seconds, history);
  }

  // What is not there in one piece may be there in several.
  std::vector<Stage> Revise(const Stage& stage, const Grounding& objection,
                            History& /*history*/) override {
    const auto stands_alone = [](const Request& part) {
      return CountWords(part) > kMostWordsOfName;
    };
    if (stage.parts.size() < 2 || objection.level == Level::kShots ||
        !std::ranges::all_of(stage.parts, stands_alone))
      return {};
    std::vector<Stage> pieces;
    for (const Request& part : stage.parts) {
      Stage& piece = pieces.emplace_back(stage);
      piece.parts = {part};
      piece.heading = stage.parts[0].text;
    }
    return pieces;
  }

 private:
  Grounding LeadUp(const Request& request, const Scope& scope,
                   std::optional<double> seconds) const {
    Grounding grounding;
    if (!scope.used.empty())
      grounding.passages = FindLeadUp(catalogue_, scope.used.back(), seconds);
    if (grounding.passages.empty())
      grounding.missing = fmt::format("no earlier footage can show \"{}\"", request.text);
    grounding.warnings = {fmt::format(
        "\"{}\" was taken to be what comes just before; describe the cause to have it searched for",
        request.text)};
    return grounding;
  }

  Grounding Digest(Request request, const Scope& scope, std::optional<double> seconds) const {
    Grounding grounding;
    grounding.passages = FindDigest(catalogue_, scope, seconds);
    if (grounding.passages.size() > 1) return grounding;
    // With next to no text, every shot has an equal claim.
    request.position.emplace();
    return GroundByPosition(request, scope);
  }

  // So too if they have no text at all.
  static bool IsLabelled(const Scope& scope) {
    return std::ranges::all_of(scope.films, [](const FilmIndex* film) {
      return std::ranges::all_of(film->entries(), [](const FilmIndex::Entry& entry) {
        return entry.words.size() <= kMostWordsInLabel;
      });
    });
  }

  static bool IsPlainList(const Stage& stage, const Scope& scope) {
    return stage.parts.size() > 1 && stage.heading.empty() &&
           std::ranges::all_of(stage.parts, [&](const Request& part) {
             return CountWords(part) > 0 && CountWords(part) <= kMostWordsOfName &&
                    IsPlain(part, scope) && std::ranges::none_of(part.terms, &Term::IsCharacter);
           });
  }

  static constexpr size_t kMostWordsInLabel = 4;

  const Catalogue& catalogue_;
  Tuning tuning_;
  MomentFinder finder_;
  // Each stage's part of the edit's length.
  std::optional<double> seconds_;
};

}  // namespace

std::unique_ptr<Thinker> MakeBuiltInThinker(const Catalogue& catalogue, const Method& method,
                                            const Tuning* tuning) {
  if (method.planning() == Method::RETRIEVE_AND_RANK) return MakeRankingThinker(catalogue);
  return std::make_unique<BuiltInThinker>(catalogue, tuning);
}

}  // namespace cineloom
