#include "llm/preflight.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "base/error.h"
#include "base/files.h"
#include "base/progress.h"
#include "llm/config.h"
#include "llm/courier.h"
#include "llm/endpoint.h"
#include "llm/json.h"
#include "llm/json_lines.h"
#include "llm/treasury.h"
#include "llm/wire.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

// What a server says of itself; 0 where it is silent.
struct Report {
  std::string model;
  int context_tokens = 0;
  int slots = 0;
  bool blind = false;
};

bool IsChosen(const Server& server, std::string_view field) {
  return std::ranges::count(server.chosen(), field) > 0;
}

void Apply(const Report& report, Server& server) {
  server.set_model(report.model);
  if (report.context_tokens > 0 && !IsChosen(server, "context_tokens")) {
    server.set_context_tokens(report.context_tokens);
  }
  if (report.slots > 0 && !IsChosen(server, "in_flight")) server.set_in_flight(report.slots);
  if (report.blind) server.set_pictures_per_request(0);
}

[[noreturn]] void FailCheck(const std::string& message) { throw Error(ErrorKind::kUsage, message); }

// Learns what it can from requests that cost nothing, and only then pays for one.
class Examiner {
 public:
  Examiner(Server server, Treasury& treasury, std::vector<std::string>& notes)
      : server_(std::move(server)), treasury_(treasury), notes_(notes) {}

  Report Run() {
    report_.model = server_.model();
    try {
      if (!(server_.api() == Server::GEMINI ? ConfirmGemini() : ConfirmCompatible())) Chat();
    } catch (const HttpError& error) {
      FailCheck(
          fmt::format("{}; {}", error.what(),
                      IsLoopback(server_.url())
                          ? "start the model server (tools/serve-llm runs one), or check its URL"
                          : "check the model server's URL, and HTTPS_PROXY if the site needs one"));
    }
    return report_;
  }

 private:
  HttpReply Send(const HttpRequest& request) {
    Patience patience;
    patience.connect_seconds = 5;
    patience.answer_seconds = patience.silence_seconds = 10;
    return http_.SendOnce(request, patience);
  }

  // Fails if the key is turned away, and waits for a model that is being loaded.
  HttpReply Get(const HttpRequest& request) {
    constexpr double kLongestLoadSeconds = 1800;
    const double start = SteadySeconds();
    for (bool told = false;; told = true) {
      HttpReply reply = Send(request);
      if (reply.Ok()) return reply;
      const Exchange refusal = ReadRefusal(server_, reply);
      const bool denied = reply.status == 401 || reply.status == 400;
      // OpenAI's restricted keys may chat, and yet not list the models.
      if (denied && refusal.kind == Exchange::Kind::kBroken &&
          refusal.clues.find("scopes") == std::string::npos) {
        FailCheck(refusal.cause);
      }
      if (reply.status != 503 || refusal.clues.find("loading") == std::string::npos) return reply;
      if (SteadySeconds() > start + kLongestLoadSeconds) FailCheck(refusal.cause);
      if (!told) Log(fmt::format("waiting for {} to load its model", HostOf(server_.url())));
      Pause(0.25);
    }
  }

  // Null unless the server has such a page.
  Json Optional(const HttpRequest& request) {
    try {
      const HttpReply reply = Send(request);
      return reply.Ok() ? ParseJson(reply.body) : Json();
    } catch (const HttpError&) {
      return {};
    }
  }

  bool ConfirmGemini() {
    const HttpReply reply = Get(ApiRequest(server_, GeminiModelPath(server_)));
    const Json model = ParseJson(reply.body);
    report_.context_tokens = CountAt(model, "inputTokenLimit");
    return reply.Ok() && model.is_object();
  }

  bool ConfirmCompatible() {
    const HttpReply listing = Get(ApiRequest(server_, "/models"));
    const Json body = listing.Ok() ? ParseJson(listing.body) : Json();
    const Json& models = At(body, "data");
    for (const Json& model : models) {
      if (const std::string id = TextAt(model, "id"); !id.empty()) served_.push_back(id);
    }
    if (report_.model.empty()) {
      if (served_.size() != 1) {
        FailCheck(fmt::format("say which model of {} to use, with --llm-model{}",
                              HostOf(server_.url()), Served()));
      }
      report_.model = served_.front();
    }
    if (ReadLlamaServer(TextAt(models, "0/owned_by") == "llamacpp")) return true;
    // NOLINTNEXTLINE(modernize-use-ranges)
    const auto entry = std::find_if(models.begin(), models.end(), [&](const Json& model) {
      return TextAt(model, "id") == report_.model ||
             TextAt(model, "id") == report_.model + ":latest";
    });
    if (entry == models.end()) return false;
    served_.clear();
    report_.context_tokens =
        std::max(CountAt(*entry, "max_model_len"), CountAt(*entry, "context_length"));
    if (TextAt(*entry, "owned_by") == "library" || server_.name() == "ollama") ReadOllama();
    return ListingProvesKey();
  }

  // Some servers list their models to anybody.
  bool ListingProvesKey() {
    if (KeyVariable(server_).empty()) return IsLoopback(server_.url());
    HttpRequest keyless = ApiRequest(server_, "/models");
    keyless.secret_headers.clear();
    return Send(keyless).status == 401;
  }

  // Its /props needs the key, unlike its list of models.
  bool ReadLlamaServer(bool certainly) {
    const HttpRequest request = RootRequest(server_, "/props");
    const Json props = certainly ? ParseJson(Get(request).body) : Optional(request);
    report_.context_tokens = CountAt(props, "default_generation_settings/n_ctx");
    if (report_.context_tokens == 0) return false;
    report_.slots = CountAt(props, "total_slots");
    report_.blind = At(props, "modalities/vision") == Json(false);
    if (served_.size() != 1) return false;
    // It answers to any name, but replies must be kept under the true one.
    if (report_.model != served_.front()) {
      notes_.push_back(fmt::format("{} serves only {}, which is used in place of {}",
                                   HostOf(server_.url()), served_.front(), report_.model));
      report_.model = served_.front();
    }
    return true;
  }

  // It does not say what context it will give a model.
  void ReadOllama() {
    constexpr int kSmallestContext = 4096;
    HttpRequest request = RootRequest(server_, "/api/show");
    request.headers = {"Content-Type: application/json"};
    request.body = fmt::format(R"({{"model":{}}})", PrintJson(report_.model));
    const Json shown = Optional(request);
    const Json& can = At(shown, "capabilities");
    report_.blind = can.is_array() && std::ranges::find(can, Json("vision")) == can.end();
    if (IsChosen(server_, "context_tokens")) return;
    report_.context_tokens = kSmallestContext;
    notes_.push_back(
        fmt::format("taking Ollama's context to be {} tokens; if it is more, set "
                    "context_tokens in a --config file",
                    kSmallestContext));
  }

  std::string Served() const {
    constexpr size_t kMostNamed = 12;
    if (served_.empty()) return {};
    const std::span named(served_.data(), std::min(served_.size(), kMostNamed));
    return SafeMessage(server_, fmt::format("; it serves {}{}", fmt::join(named, ", "),
                                            named.size() < served_.size() ? " and more" : ""));
  }

  Ruling Await(const Petition& petition) {
    treasury_.Submit(0, petition);
    while (true) {
      if (auto rulings = treasury_.Decide(); !rulings.empty()) return rulings.front().second;
      Pause(0.02);
    }
  }

  void Chat() {
    server_.set_model(report_.model);
    Prompt prompt;
    prompt.AddText("Say OK.");
    prompt.output_tokens = 16 + server_.thinking_tokens();
    Courier courier(
        server_, [this](const Petition& petition) { return Await(petition); }, kServerCheckItem,
        "");
    courier.Hurry();
    try {
      courier.Deliver(prompt, [](const Reply& /*reply*/) {});
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kStopped) FailCheck(error.what() + Served());
      if (const auto& halt = treasury_.halt()) throw Error(ErrorKind::kStopped, halt->text);
      throw;
    }
  }

  Server server_;
  Treasury& treasury_;
  std::vector<std::string>& notes_;
  HttpClient http_;
  Report report_;
  // The models that it lists, until ours is found among them.
  std::vector<std::string> served_;
};

// A server's report, under what the user asked for. The latest comes last in the file.
struct Kept {
  std::string name;
  std::string asked_model;
  std::string host;
  Report report;
};

std::vector<Kept> ReadKept(const fs::path& limits) {
  std::vector<Kept> all;
  ReadJsonLines(limits, [&](const JsonRecord& record, const std::string& /*line*/) {
    all.push_back({record.Text("name"),
                   record.Text("asked_model"),
                   record.Text("host"),
                   {record.Text("model"), static_cast<int>(record.Integer("context_tokens")),
                    static_cast<int>(record.Integer("slots")), record.Integer("blind") != 0}});
  });
  return all;
}

std::string LinesOf(const std::vector<Kept>& all) {
  std::string lines;
  for (const Kept& kept : all) {
    lines += JsonRecord()
                 .Add("name", kept.name)
                 .Add("asked_model", kept.asked_model)
                 .Add("host", kept.host)
                 .Add("model", kept.report.model)
                 .Add("context_tokens", int64_t{kept.report.context_tokens})
                 .Add("slots", int64_t{kept.report.slots})
                 .Add("blind", int64_t{kept.report.blind ? 1 : 0})
                 .Line();
  }
  return lines;
}

void KeepReports(const std::vector<Kept>& fresh, const fs::path& limits) {
  std::vector<Kept> all = ReadKept(limits);
  const std::string before = LinesOf(all);
  for (const Kept& kept : fresh) {
    std::erase_if(all, [&](const Kept& old) {
      return old.name == kept.name && old.asked_model == kept.asked_model &&
             old.host == kept.host && old.report.model == kept.report.model;
    });
    all.push_back(kept);
  }
  const std::string after = LinesOf(all);
  if (after == before) return;
  MakeFolders(fs::absolute(limits).parent_path());
  PublishFile(limits, after);
}

// How well a kept report suits a server; 0 if not at all. Whoever replays may have another URL.
int Likeness(const Kept& kept, const Server& server) {
  const bool same_name = kept.name == server.name();
  const bool same_host = kept.host == HostOf(server.url());
  const bool same_model = kept.asked_model == server.model() || kept.report.model == server.model();
  if (!same_model || (server.model().empty() && !same_name && !same_host)) return 0;
  return 1 + (same_name ? 2 : 0) + (same_host ? 1 : 0);
}

}  // namespace

std::vector<std::string> CheckServers(Reasoner& reasoner, const fs::path& limits,
                                      Treasury& treasury) {
  std::vector<std::string> notes;
  std::vector<Kept> fresh;
  for (const AgentKind& agent : kAgents) {
    const auto found = reasoner.mutable_servers()->find(std::string(agent.name));
    if (found == reasoner.mutable_servers()->end()) continue;
    Server& server = found->second;
    const auto known = std::ranges::find(fresh, server.name(), &Kept::name);
    const bool examined = known != fresh.end();
    const Report report = examined ? known->report : Examiner(server, treasury, notes).Run();
    if (!examined) fresh.push_back({server.name(), server.model(), HostOf(server.url()), report});
    const bool needs_sight = agent.shows_pictures && server.pictures_per_request() > 0;
    Apply(report, server);
    if (report.blind && needs_sight) FailCheck(NoVisionMessage(server));
    if (!examined && report.context_tokens > 0 && report.context_tokens < server.context_tokens()) {
      notes.push_back(fmt::format("context_tokens is {}, but {} reports only {}",
                                  server.context_tokens(), ServerLabel(server),
                                  report.context_tokens));
    }
  }
  if (!fresh.empty()) KeepReports(fresh, limits);
  return notes;
}

void RecallLimits(Reasoner& reasoner, const fs::path& limits) {
  if (reasoner.servers().empty()) return;
  const std::vector<Kept> all = ReadKept(limits);
  for (auto& [agent, server] : *reasoner.mutable_servers()) {
    const Kept* best = nullptr;
    for (const Kept& kept : all) {
      if (Likeness(kept, server) >= (best != nullptr ? Likeness(*best, server) : 1)) best = &kept;
    }
    if (best != nullptr) Apply(best->report, server);
  }
}

}  // namespace cineloom
