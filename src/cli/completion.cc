#include "cli/completion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "schema/stages.h"
#include "text/shell_word.h"
#include "text/strings.h"
#include "weights/manifest.h"
#include "weights/profiles.h"

namespace cineloom {
namespace {

using Choices = std::vector<std::string>;

// The plain words that begin its lines of usage, as in "list|fetch [--profile NAME]".
Choices ActionsOf(const Command& command) {
  const std::string repeated = "cineloom " + command.name + " ";
  Choices actions;
  for (std::string_view line : Split(command.usage, '\n')) {
    line = Trim(line);
    if (line.starts_with(repeated)) line.remove_prefix(repeated.size());
    if (line.empty() || line.front() < 'a' || line.front() > 'z') continue;
    const auto words = Split(line.substr(0, line.find(' ')), '|');
    actions.insert(actions.end(), words.begin(), words.end());
  }
  return actions;
}

Choices ChoicesOf(const Option& option) {
  const auto all = [](const auto& names) { return Choices(names.begin(), names.end()); };
  if (option.name == "stages") return all(kStages);
  if (option.name == "device") return {"auto", "cpu", "cuda"};
  if (option.name == "profile") return all(std::views::transform(Profiles(), &Profile::name));
  if (option.name == "model") return all(std::views::transform(Manifest(), &KnownModel::name));
  return {};
}

bool TakesPath(const Option& option) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"FILE", "DIR", "FOLDER", "PATH", "ARCHIVES", "EDITS", "SCORES"});
  return std::ranges::any_of(
      kNames, [&](std::string_view name) { return option.value_name.starts_with(name); });
}

auto ShownOptions(const Command& command) {
  return std::views::filter(command.options,
                            [](const Option& option) { return !option.help.empty(); });
}

std::string BashCase(const Command& command) {
  std::string options;
  std::string values;
  for (const Option& option : ShownOptions(command)) {
    options += " --" + option.name;
    if (option.value_name.empty()) continue;
    const std::string offer = TakesPath(option)
                                  ? "paths=true"
                                  : fmt::format("offer='{}'", fmt::join(ChoicesOf(option), " "));
    values += fmt::format("        --{}) {} ;;\n", option.name, offer);
  }
  return fmt::format(
      "    {})\n      case $before in\n{}        *) options='{}' actions='{}' ;;\n      esac ;;\n",
      command.name, values, Trim(options), fmt::join(ActionsOf(command), " "));
}

std::string ZshDescription(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '[' || c == ']' || c == ':' || c == '\\') escaped += '\\';
    escaped += c == '\n' ? ' ' : c;
  }
  return escaped;
}

std::string ZshValue(const Option& option) {
  if (TakesPath(option)) return "_files";
  const Choices choices = ChoicesOf(option);
  if (choices.empty()) return " ";
  if (option.value_name.find(',') != std::string::npos)
    return fmt::format("_sequence compadd - {}", fmt::join(choices, " "));
  return fmt::format("({})", fmt::join(choices, " "));
}

std::string ZshCase(const Command& command) {
  std::string text = fmt::format("    {}) _arguments", command.name);
  const auto add = [&](const std::string& spec) { text += " \\\n      " + ShellWord(spec); };
  for (const Option& option : ShownOptions(command)) {
    const bool has_value = !option.value_name.empty();
    std::string spec = fmt::format("{}--{}{}[{}]", option.repeatable ? "*" : "", option.name,
                                   has_value ? "=" : "", ZshDescription(option.help));
    if (has_value) spec += ":" + ZshDescription(option.value_name) + ":" + ZshValue(option);
    add(spec);
  }
  if (const Choices actions = ActionsOf(command); !actions.empty())
    add(fmt::format("1:action:({})", fmt::join(actions, " ")));
  add("*:file:_files");
  return text + " ;;\n";
}

constexpr std::string_view kBashScript = R"sh(# Made by `cineloom completion bash`.
_cineloom() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}}
  local offer='' options='' actions='' paths=false
  # Bash makes three words of --option=value.
  [[ $word != = ]] || word=''
  [[ $before != = ]] || before=${{COMP_WORDS[COMP_CWORD - 2]}}
  case ${{COMP_WORDS[1]}} in
{}  esac
  if ((COMP_CWORD == 1)); then
    offer='{} --help --version'
  elif [[ $options && $word == -* ]]; then
    offer=$options
  elif [[ $actions ]] && ((COMP_CWORD == 2)); then
    offer=$actions
  elif [[ $options ]] || $paths; then
    compopt -o default
  fi
  mapfile -t COMPREPLY < <(compgen -P "${{word%"${{word##*,}}"}}" -W "$offer" -- "${{word##*,}}")
}}
complete -F _cineloom cineloom
)sh";

constexpr std::string_view kZshScript = R"sh(#compdef cineloom
# Made by `cineloom completion zsh`.
_cineloom() {{
  if ((CURRENT == 2)); then
    local -a offer=(
{}      '--help:list the commands' '--version:print the version')
    _describe command offer
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
# It may be autoloaded from $fpath, or sourced.
if [[ $funcstack[1] == _cineloom ]]; then _cineloom "$@"; else compdef _cineloom cineloom; fi
)sh";

}  // namespace

std::string BashCompletion(const std::vector<Command>& commands) {
  return fmt::format(kBashScript, fmt::join(std::views::transform(commands, BashCase), ""),
                     fmt::join(std::views::transform(commands, &Command::name), " "));
}

std::string ZshCompletion(const std::vector<Command>& commands) {
  std::string offer;
  for (const Command& command : commands)
    offer += "      " + ShellWord(command.name + ":" + command.summary) + "\n";
  return fmt::format(kZshScript, offer, fmt::join(std::views::transform(commands, ZshCase), ""));
}

}  // namespace cineloom
