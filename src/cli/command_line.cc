#include "cli/command_line.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <charconv>
#include <sstream>

#include "base/error.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

namespace po = boost::program_options;

po::options_description Describe(const std::vector<Option>& options, bool with_hidden) {
  constexpr unsigned kColumns = 100;
  po::options_description description("Options", kColumns);
  for (const Option& option : options) {
    if (option.help.empty() && !with_hidden) continue;
    const std::string name = option.name == "help" ? "help,h" : option.name;
    if (option.value_name.empty()) {
      description.add_options()(name.c_str(), option.help.c_str());
    } else {
      description.add_options()(name.c_str(),
                                po::value<std::string>()->value_name(option.value_name),
                                option.help.c_str());
    }
  }
  return description;
}

}  // namespace

void FailUsage(const std::string& message) { throw Error(ErrorKind::kUsage, message); }

CommandLine::CommandLine(const std::vector<Option>& options,
                         const std::vector<std::string>& words) {
  const po::options_description description = Describe(options, /*with_hidden=*/true);
  // A script that shortened an option would break when a later release adds a similar one.
  constexpr int kStyle =
      po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
  try {
    for (const po::option& found :
         po::command_line_parser(words).options(description).style(kStyle).run().options) {
      const std::string value = found.value.empty() ? "" : found.value.front();
      if (!found.value.empty() && value.empty()) {
        FailUsage(found.string_key.empty() ? "an argument is empty"
                                           : "--" + found.string_key + " is empty");
      }
      if (found.string_key.empty()) {
        operands_.push_back(value);
      } else if (value.starts_with("--") &&
                 description.find_nothrow(value.substr(2), false) != nullptr) {
        FailUsage(fmt::format("--{} needs a value before {}", found.string_key, value));
      } else if (Has(found.string_key) &&
                 !std::ranges::find(options, found.string_key, &Option::name)->repeatable) {
        FailUsage(fmt::format("--{} is given twice", found.string_key));
      } else {
        values_.emplace(found.string_key, value);
      }
    }
  } catch (const po::error& error) {
    FailUsage(fmt::format("{}; see --help", error.what()));
  }
}

const std::string& CommandLine::Operand(std::string_view name) const {
  if (operands_.empty()) FailUsage(fmt::format("{} is missing; see --help", name));
  if (operands_.size() > 1) {
    FailUsage(fmt::format("expected one {}, but {} follows it; put text with spaces in quotes",
                          name, QuoteValue(operands_[1])));
  }
  return operands_.front();
}

std::optional<std::string> CommandLine::Text(const std::string& option) const {
  const auto found = values_.find(option);
  return found == values_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> CommandLine::All(const std::string& option) const {
  std::vector<std::string> values;
  for (auto [at, end] = values_.equal_range(option); at != end; ++at) values.push_back(at->second);
  return values;
}

std::string CommandLine::Required(const std::string& option) const {
  if (!Has(option)) FailUsage(fmt::format("--{} is missing; see --help", option));
  return values_.find(option)->second;
}

std::optional<int> CommandLine::Count(const std::string& option, int most) const {
  if (!Has(option)) return std::nullopt;
  const std::string& text = values_.find(option)->second;
  int count = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr != end || count < 1 || count > most) {
    FailUsage(fmt::format("--{} must be a whole number from 1 to {}, not {}", option, most,
                          QuoteValue(text)));
  }
  return count;
}

std::string FormatOptions(const std::vector<Option>& options) {
  std::ostringstream text;
  text << Describe(options, /*with_hidden=*/false);
  return text.str();
}

}  // namespace cineloom
