#include "llm/catalogue.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ranges>

#include "base/files.h"
#include "inputs/paths.h"
#include "inputs/yaml_input.h"
#include "llm/config.h"
#include "llm/json.h"
#include "net/http.h"
#include "text/scan.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using Type = InputNode::Type;

struct NumberField {
  std::string_view name;
  double least;
  double most;
};

constexpr auto kNumberFields = std::to_array<NumberField>({
    {"input_price", 0, 1e6},
    {"output_price", 0, 1e6},
    {"context_tokens", 256, 1e8},
    {"pictures_per_request", 0, 10000},
    {"picture_side", 16, 8192},
    {"picture_tokens", 1, 1e6},
    {"thinking_tokens", 0, 1e6},
    {"requests_per_minute", 0, 1e9},
    {"tokens_per_minute", 0, 2e9},
    {"in_flight", 0, 10000},
    {"attempts", 1, 20},
    {"timeout_seconds", 0.01, 86400},
});

bool IsAmong(const std::string& key, std::initializer_list<std::string_view> keys) {
  return std::ranges::count(keys, FieldKey(key)) > 0;
}

bool NamesSecret(const std::string& key) {
  return IsAmong(key, {"key", "apikey", "token", "apitoken", "accesstoken", "secret", "password",
                       "authorization"}) ||
         FieldKey(key).ends_with("apikey");
}

bool HoldsSecret(std::string_view url) {
  const std::string_view address = TakeField(url, '?');
  const std::string_view rest = address.substr(address.find("//") + 2);
  return rest.find('@') < rest.find('/') ||
         std::ranges::any_of(
             Split(url, '&'),
             [](std::string_view pair) { return NamesSecret(std::string(TakeField(pair, '='))); });
}

// NOLINTNEXTLINE(misc-no-recursion): for our own file only.
InputNode TrustedInput(const YAML::Node& yaml) {
  InputNode node;
  node.type = yaml.IsMap() ? Type::kMap : Type::kList;
  if (yaml.IsScalar()) {
    node.type = Type::kScalar;
    node.text = yaml.Scalar();
  }
  for (const auto& item : yaml) {
    node.children.push_back(TrustedInput(yaml.IsMap() ? item.second : YAML::Node(item)));
    if (yaml.IsMap()) node.children.back().key = item.first.Scalar();
  }
  return node;
}

// Reads one file into a catalogue. No message quotes what might be a key.
class Reader {
 public:
  // Without a file, it reads our own.
  Reader(LlmCatalogue& catalogue, const TextFile* file, fs::path path)
      : catalogue_(catalogue), file_(file), path_(std::move(path)) {}

  void Read(const InputNode& root) {
    for (const InputNode& section : Fields(root, "the file")) {
      if (section.key == "llms") {
        for (const InputNode& entry : Fields(section, "llms")) ReadEntry(entry);
      } else if (section.key == "prompts") {
        ReadPrompts(section);
      } else {
        Fail(section, fmt::format("unknown key {}; the keys are llms, which holds the entries, and "
                                  "prompts",
                                  QuoteValue(section.key)));
      }
    }
    for (const InputNode* choice : choices_) {
      if (choice->key == "plan" && choice->text == kBuiltInName) continue;
      const auto found = catalogue_.entries.find(choice->text);
      if (found != catalogue_.entries.end() && !found->second.server.url().empty()) continue;
      Fail(*choice, fmt::format("{} is to use {}, which is no entry with a url", choice->key,
                                QuoteValue(choice->text)));
    }
  }

 private:
  [[noreturn]] void Fail(const InputNode& node, const std::string& cause) const {
    if (file_ != nullptr) file_->Fail(node.line, cause);
    throw Error(ErrorKind::kSystem, "configs/llms.yaml: " + cause);
  }

  [[noreturn]] void RefuseSecret(const InputNode& node) const {
    Fail(node,
         "a key or password must not be written in this file; put the key in an environment "
         "variable, and name that in key_variables, in capitals");
  }

  const std::vector<InputNode>& Fields(const InputNode& map, const std::string& what) const {
    if (map.type != Type::kMap && map.type != Type::kNull) {
      Fail(map, what + " must hold lines of the form \"name: value\"");
    }
    std::map<std::string, int> lines;
    for (const InputNode& field : map.children) {
      if (NamesSecret(field.key)) RefuseSecret(field);
      if (const auto [first, added] = lines.emplace(field.key, field.line); !added) {
        Fail(field,
             fmt::format("{} is already given on line {}", QuoteValue(field.key), first->second));
      }
    }
    return map.children;
  }

  const std::string& Text(const InputNode& field) const {
    if (!field.children.empty()) Fail(field, field.key + " must be a single value");
    return field.text;
  }

  void ReadPrompts(const InputNode& field) {
    if (Text(field).empty()) return;
    const fs::path folder = ResolveWrittenPath(path_, field.text);
    if (!IsFolder(folder)) Fail(field, "there is no folder " + Printable(folder));
    for (const fs::path& path : ListFolder(folder)) {
      if (path.extension() != ".txt" || path.filename().native().starts_with('.')) continue;
      const TextFile prompt(path, ErrorKind::kUsage);
      prompt.RequireKnownEncoding();
      const auto known = catalogue_.prompts.find(path.stem());
      if (known == catalogue_.prompts.end()) {
        prompt.Fail(0, fmt::format("no prompt has this name; they are {}",
                                   fmt::join(std::views::keys(catalogue_.prompts), ", ")));
      }
      if (Trim(prompt.text()).empty()) prompt.Fail(0, "it is empty");
      known->second = prompt.text();
    }
  }

  void ReadEntry(const InputNode& node) {
    if (node.key == kBuiltInName) Fail(node, "the name built-in is taken; choose another");
    const auto old = catalogue_.entries.find(node.key);
    LlmCatalogue::Entry entry = old != catalogue_.entries.end()
                                    ? old->second
                                    : LlmCatalogue::Entry{LlmCatalogue::NewServer(node.key), {}};
    Server& server = entry.server;
    const std::vector<InputNode>& fields = Fields(node, "the entry " + QuoteValue(node.key));
    // These two change other fields, so they go first.
    for (const InputNode& field : fields) {
      if (field.key == "url") catalogue_.SetUrl(Url(field), server);
      if (field.key == "model") catalogue_.SetModel(Text(field), server);
    }
    int prices = 0;
    for (const InputNode& field : fields) {
      ReadField(field, entry);
      server.add_chosen(field.key);
      if (field.key.ends_with("_price")) ++prices;
    }
    if (prices == 1 && !server.priced()) Fail(node, "give both input_price and output_price");
    if (prices > 0) server.set_priced(true);
    if (server.url().empty() && !entry.DealsOut()) {
      Fail(node, fmt::format("the entry {} needs a url", QuoteValue(node.key)));
    }
    catalogue_.entries[node.key] = std::move(entry);
  }

  void ReadField(const InputNode& field, LlmCatalogue::Entry& entry) {
    Server& server = entry.server;
    const auto* number = std::ranges::find(kNumberFields, field.key, &NumberField::name);
    if (number != kNumberFields.end()) {
      ReadNumber(field, *number, server);
    } else if (field.key == "api") {
      const std::string api = AsciiLower(Text(field));
      if (api != "openai" && api != "gemini") Fail(field, "api must be openai or gemini");
      server.set_api(api == "gemini" ? Server::GEMINI : Server::OPENAI);
    } else if (field.key == "key_variables") {
      ReadKeyVariables(field, server);
    } else if (field.key == "options") {
      server.set_options(Options(field));
    } else if (field.key == "agents") {
      ReadAgents(field, entry);
    } else if (field.key != "url" && field.key != "model") {
      Fail(field,
           fmt::format("unknown field {}; the fields are api, url, model, key_variables, {}, "
                       "options and agents",
                       QuoteValue(field.key),
                       fmt::join(std::views::transform(kNumberFields, &NumberField::name), ", ")));
    }
  }

  std::string Url(const InputNode& field) const {
    std::string url = CompleteUrl(Text(field));
    if (url.empty()) Fail(field, "url must be an address that starts with http:// or https://");
    if (HoldsSecret(url)) RefuseSecret(field);
    return url;
  }

  void ReadNumber(const InputNode& field, const NumberField& rule, Server& server) const {
    const auto* descriptor = Server::descriptor()->FindFieldByName(field.key);
    const bool whole = descriptor->cpp_type() == google::protobuf::FieldDescriptor::CPPTYPE_INT32;
    std::string_view text = Text(field);
    if (field.key.ends_with("_price")) TakePrefix(text, "$");
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    const bool in_range = value >= rule.least && value <= rule.most;
    if (error != std::errc() || end != text.end() || !in_range ||
        (whole && value != std::floor(value))) {
      Fail(field,
           fmt::format("{} must be a {}number from {} to {}, not {}", field.key,
                       whole ? "whole " : "", rule.least, rule.most, QuoteValue(field.text)));
    }
    if (whole) {
      Server::GetReflection()->SetInt32(&server, descriptor, static_cast<int>(value));
    } else {
      Server::GetReflection()->SetDouble(&server, descriptor, value);
    }
  }

  void ReadKeyVariables(const InputNode& field, Server& server) const {
    server.clear_key_variables();
    if (!field.text.empty()) server.add_key_variables(field.text);
    for (const InputNode& item : field.children) server.add_key_variables(item.text);
    for (const std::string& name : server.key_variables()) {
      if (name.empty() || IsAsciiDigit(name.front()) ||
          name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") != std::string::npos) {
        RefuseSecret(field);
      }
    }
  }

  void ReadAgents(const InputNode& field, LlmCatalogue::Entry& entry) {
    for (const InputNode& choice : Fields(field, "agents")) {
      if (std::ranges::count(kAgents, choice.key, &AgentKind::name) == 0) {
        Fail(choice,
             fmt::format("there is no agent {}; there are {}", QuoteValue(choice.key),
                         fmt::join(std::views::transform(kAgents, &AgentKind::name), ", ")));
      }
      entry.agents[choice.key] = Text(choice);
      choices_.push_back(&choice);
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): ParseYamlInput bounds the depth.
  Json JsonOf(const InputNode& node) const {
    if (node.type == Type::kScalar) {
      const Json plain = ParseJson(AsciiLower(node.text));
      return plain.is_number() || plain.is_boolean() ? plain : Json(node.text);
    }
    if (node.type == Type::kNull) return nullptr;
    Json value = node.type == Type::kMap ? Json::object() : Json::array();
    for (const InputNode& child : node.children) {
      if (node.type == Type::kMap) {
        value[child.key] = JsonOf(child);
      } else {
        value.push_back(JsonOf(child));
      }
    }
    return value;
  }

  std::string Options(const InputNode& field) const {
    if (field.IsEmpty()) return {};
    const Json options = field.type == Type::kScalar ? ParseJson(field.text) : JsonOf(field);
    if (!options.is_object()) Fail(field, "options must be a map, or a JSON object in quotes");
    for (const char* place : {"", "generationConfig", "generation_config"}) {
      for (const auto& option : At(options, place).items()) {
        if (NamesSecret(option.key())) RefuseSecret(field);
        // With these, a request could cost more than was reserved for it.
        if (IsAmong(option.key(),
                    {"model", "messages", "contents", "stream", "n", "candidatecount", "npredict",
                     "maxtokens", "maxcompletiontokens", "maxoutputtokens"})) {
          Fail(field, fmt::format("options may not set {}; thinking_tokens gives replies more room",
                                  QuoteValue(option.key())));
        }
      }
    }
    return PrintJson(options);
  }

  LlmCatalogue& catalogue_;
  const TextFile* file_;
  fs::path path_;
  // Of entries by agents, which may name one that comes later.
  std::vector<const InputNode*> choices_;
};

}  // namespace

std::string CompleteUrl(std::string_view url) {
  std::string whole(Trim(url));
  if (whole.find("://") == std::string::npos && IsLoopback("http://" + whole)) {
    whole.insert(0, "http://");
  }
  return HostOf(whole).empty() || whole.find("://") == std::string::npos ? "" : whole;
}

bool LlmCatalogue::Entry::DealsOut() const {
  return std::ranges::all_of(kAgents, [&](const AgentKind& agent) {
    return agent.optional || agents.contains(std::string(agent.name));
  });
}

Server LlmCatalogue::NewServer(const std::string& name) {
  Server server;
  server.set_name(name);
  server.set_context_tokens(16384);
  server.set_pictures_per_request(16);
  server.set_picture_side(384);
  server.set_picture_tokens(258);
  server.set_in_flight(8);
  server.set_attempts(3);
  server.set_timeout_seconds(300);
  return server;
}

void LlmCatalogue::SetUrl(const std::string& url, Server& server) const {
  if (OriginOf(url) != OriginOf(server.url())) {
    if (!IsLoopback(url)) server.clear_key_variables();
    const auto add = [&](const std::string& variable) {
      if (std::ranges::count(server.key_variables(), variable) > 0) return;
      server.add_key_variables(variable);
    };
    for (const auto& [name, entry] : entries) {
      if (OriginOf(entry.server.url()) != OriginOf(url) || IsLoopback(url)) continue;
      std::ranges::for_each(entry.server.key_variables(), add);
    }
    add(kOwnKeyVariable);
  }
  server.set_url(url);
}

void LlmCatalogue::SetModel(const std::string& model, Server& server) const {
  // An entry that names no model has prices for whichever it serves.
  const bool keeps_prices = model == server.model() || (server.model().empty() && server.priced());
  server.set_model(model);
  if (keeps_prices) return;
  const auto twin = std::ranges::find_if(entries, [&](const auto& named) {
    return !model.empty() && named.second.server.model() == model && named.second.server.priced();
  });
  const Server& source = twin != entries.end() ? twin->second.server : Server::default_instance();
  server.set_input_price(source.input_price());
  server.set_output_price(source.output_price());
  server.set_priced(source.priced());
}

LlmCatalogue ReadCatalogue(const fs::path& config) {
  LlmCatalogue catalogue;
  catalogue.prompts = {
#include "configs/prompts.inc"
  };
  Reader(catalogue, nullptr, {})
      .Read(TrustedInput(YAML::Load(
#include "configs/llms.yaml.inc"
          )));
  if (!config.empty()) {
    const TextFile file(config, ErrorKind::kUsage);
    Reader(catalogue, &file, config).Read(ParseYamlInput(file));
  }
  return catalogue;
}

}  // namespace cineloom
