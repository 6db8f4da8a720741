#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cineloom {

struct Option {
  std::string name;
  // What its value is called in the help; empty for a switch.
  std::string value_name;
  // Empty hides it from the help.
  std::string help;
  bool repeatable = false;
};

// The words after a command's name. Every fault in them throws Error(kUsage).
class CommandLine {
 public:
  CommandLine(const std::vector<Option>& options, const std::vector<std::string>& words);

  const std::vector<std::string>& operands() const { return operands_; }

  // The only operand, which the help calls `name`.
  const std::string& Operand(std::string_view name) const;

  bool Has(const std::string& option) const { return values_.contains(option); }
  std::optional<std::string> Text(const std::string& option) const;
  // Every value of a repeatable option, in order.
  std::vector<std::string> All(const std::string& option) const;
  std::string Required(const std::string& option) const;
  std::optional<int> Count(const std::string& option, int most) const;

 private:
  std::vector<std::string> operands_;
  std::multimap<std::string, std::string> values_;
};

// A line or two for each option.
std::string FormatOptions(const std::vector<Option>& options);

[[noreturn]] void FailUsage(const std::string& message);

}  // namespace cineloom
