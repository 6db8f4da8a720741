#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cineloom {

// A regular expression in ICU's syntax, which ignores case. Safe to use from several threads.
class Pattern {
 public:
  // Bytes of the text.
  struct Range {
    size_t begin = 0;
    size_t end = 0;

    std::string Of(std::string_view text) const {
      return std::string(text.substr(begin, end - begin));
    }
  };
  // The named groups that took part.
  using Groups = std::map<std::string, Range>;

  // Throws Error(kSystem) if it is no valid expression.
  explicit Pattern(const std::string& expression);

  // Nothing unless all of `text` matches.
  std::optional<Groups> Match(std::string_view text) const;

  std::vector<Range> FindAll(std::string_view text) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace cineloom
