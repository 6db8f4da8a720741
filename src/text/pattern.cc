#include "text/pattern.h"

#include <fmt/format.h>
#include <unicode/regex.h>
#include <unicode/utext.h>

#include "base/error.h"

namespace cineloom {
namespace {

// A matcher over UTF-8, so that its indexes count bytes.
class Utf8Matcher {
 public:
  Utf8Matcher(const icu::RegexPattern& pattern, std::string_view text)
      // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size follows.
      : text_(utext_openUTF8(nullptr, text.data(), std::ssize(text), &status_)),
        matcher_(pattern.matcher(status_)) {
    if (U_FAILURE(status_) != 0) throw std::bad_alloc();
    // In steps of about a millisecond. A search that runs out finds nothing.
    constexpr int kMostSteps = 200;
    matcher_->reset(text_.getAlias()).setTimeLimit(kMostSteps, status_);
  }

  bool MatchesAll() { return matcher_->matches(status_) != 0; }
  bool FindNext() { return matcher_->find(status_) != 0; }

  std::optional<Pattern::Range> Group(int number) {
    const int64_t begin = matcher_->start64(number, status_);
    if (begin < 0) return std::nullopt;
    return Pattern::Range{static_cast<size_t>(begin),
                          static_cast<size_t>(matcher_->end64(number, status_))};
  }

 private:
  UErrorCode status_ = U_ZERO_ERROR;
  icu::LocalUTextPointer text_;
  std::unique_ptr<icu::RegexMatcher> matcher_;
};

}  // namespace

struct Pattern::State {
  std::unique_ptr<icu::RegexPattern> pattern;
  std::map<std::string, int> groups;
};

Pattern::Pattern(const std::string& expression) {
  auto state = std::make_shared<State>();
  UErrorCode status = U_ZERO_ERROR;
  state->pattern.reset(icu::RegexPattern::compile(icu::UnicodeString::fromUTF8(expression),
                                                  UREGEX_CASE_INSENSITIVE, status));
  if (U_FAILURE(status) != 0) {
    throw Error(ErrorKind::kSystem,
                fmt::format("the pattern {} is not valid: {}", expression, u_errorName(status)));
  }
  // ICU cannot list the names.
  constexpr std::string_view kNamed = "(?<";
  for (size_t at = 0; (at = expression.find(kNamed, at)) != std::string::npos;) {
    at += kNamed.size();
    if (expression[at] == '=' || expression[at] == '!') continue;
    const std::string name = expression.substr(at, expression.find('>', at) - at);
    state->groups[name] = state->pattern->groupNumberFromName(name.c_str(), -1, status);
  }
  state_ = std::move(state);
}

std::optional<Pattern::Groups> Pattern::Match(std::string_view text) const {
  Utf8Matcher matcher(*state_->pattern, text);
  if (!matcher.MatchesAll()) return std::nullopt;
  Groups groups;
  for (const auto& [name, number] : state_->groups) {
    if (const std::optional<Range> range = matcher.Group(number)) groups[name] = *range;
  }
  return groups;
}

std::vector<Pattern::Range> Pattern::FindAll(std::string_view text) const {
  Utf8Matcher matcher(*state_->pattern, text);
  std::vector<Range> ranges;
  while (matcher.FindNext()) ranges.push_back(matcher.Group(0).value_or(Range()));
  return ranges;
}

}  // namespace cineloom
