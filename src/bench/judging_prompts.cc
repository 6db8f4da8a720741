#include "bench/judging_prompts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "base/files.h"
#include "base/hash.h"
#include "bench/benchmark_settings.h"
#include "schema/llm.pb.h"
#include "text/text_file.h"

namespace cineloom::judging {
namespace {

const std::map<std::string, std::string>& OwnPrompts() {
  static const std::map<std::string, std::string> prompts{
#include "configs/judges.inc"
  };
  return prompts;
}

// Some of AVE-Compass's files hold their prompt as a Python string, among notes for people.
std::string_view PromptWithin(std::string_view text) {
  constexpr std::string_view kQuotes = R"(""")";
  constexpr std::string_view kVariable = "CHECKLIST_EVALUATOR_SYSTEM_PROMPT";
  for (size_t at = text.find(kVariable); at != std::string_view::npos;
       at = text.find(kVariable, at + 1)) {
    const size_t after = at + kVariable.size();
    const size_t open = text.find(kQuotes, after);
    if (open == std::string_view::npos || Stripped(text.substr(after, open - after)) != "=")
      continue;
    text.remove_prefix(open + kQuotes.size());
    return text.substr(0, text.find(kQuotes));
  }
  return text;
}

std::string ReadPromptFile(const std::filesystem::path& path) {
  const TextFile file(path, ErrorKind::kUsage);
  file.RequireKnownEncoding();
  const std::string_view prompt = Stripped(PromptWithin(file.text()));
  if (prompt.empty()) file.Fail(0, "it is empty");
  return std::string(prompt);
}

}  // namespace

JudgePrompts::JudgePrompts(std::span<const PromptName> names, const BenchmarkSettings& settings)
    : folder_(settings.Path("prompt-dir")) {
  std::vector<std::string_view> lacked;
  for (const PromptName& name : names) {
    if (!folder_.empty() && !FileExists(folder_ / name.official)) lacked.push_back(name.official);
  }
  if (!lacked.empty()) {
    settings.Fail(fmt::format("{} lacks {}; {} takes the official scorer's folder of prompts",
                              Printable(folder_), fmt::join(lacked, ", "),
                              settings.Spelt("prompt-dir")));
  }
  for (const PromptName& name : names) {
    const std::string own(name.own);
    const std::string file = folder_.empty() ? own + ".txt" : std::string(name.official);
    texts_[own] = folder_.empty() ? std::string(Stripped(OwnPrompts().at(own)))
                                  : ReadPromptFile(folder_ / file);
    hashes_[file] = HashBytes(texts_[own]);
  }
}

const std::string& JudgePrompts::Text(std::string_view own_name) const {
  return texts_.at(std::string(own_name));
}

Json JudgePrompts::Record(const Server& server) const {
  return {{"model", server.model()},
          {"shown", server.api() == Server::GEMINI ? "video" : "frames"},
          {"prompts", folder_.empty() ? "built-in" : Printable(std::filesystem::absolute(folder_))},
          {"prompt_hashes", hashes_}};
}

std::string JudgePrompts::Key(const Server& server) const {
  KeyBuilder key;
  key.Add(server.model()).Add(server.options()).Add(server.thinking_tokens()).Add(server.api());
  key.Add(server.picture_side()).Add(server.pictures_per_request());
  for (const auto& [name, text] : texts_) key.Add(text);
  return key.Finish();
}

}  // namespace cineloom::judging
