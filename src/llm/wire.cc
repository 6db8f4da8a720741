#include "llm/wire.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <initializer_list>

#include "llm/endpoint.h"
#include "llm/json.h"
#include "llm/tokens.h"
#include "schema/llm.pb.h"
#include "text/scan.h"
#include "text/strings.h"

namespace cineloom {
namespace {

using Ending = Reply::Ending;
using Format = Dialect::Format;
using Kind = Exchange::Kind;

bool Mentions(std::string_view text, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) {
    return text.find(phrase) != std::string_view::npos;
  });
}

Json Object(const char* name, Json value) {
  Json object;
  object[name] = std::move(value);
  return object;
}

// Calls `visit` on a schema and on every schema within it.
void VisitSchemas(Json& root, const std::function<void(Json&)>& visit) {
  for (std::vector<Json*> pending = {&root}; !pending.empty();) {
    Json& schema = *pending.back();
    pending.pop_back();
    if (!schema.is_object()) continue;
    visit(schema);
    if (schema.contains("items")) pending.push_back(&schema["items"]);
    if (!schema.contains("properties")) continue;
    for (Json& property : schema["properties"]) pending.push_back(&property);
  }
}

// The same question at temperature 0 would get the same bad reply.
void SetSampling(const Prompt& prompt, const Dialect& dialect, Json& settings) {
  const double temperature = prompt.raw ? 0 : std::min(3 * prompt.attempt, 7) / 10.0;
  if (dialect.temperature) settings["temperature"] = temperature;
  if (dialect.seed) settings["seed"] = 1 + prompt.attempt + 1000 * prompt.repeat;
}

Format FormatOf(const Prompt& prompt, const Dialect& dialect) {
  if (!prompt.schema.empty()) return dialect.format;
  const bool json = prompt.raw && prompt.raw->json_mode && dialect.format != Format::kText;
  return json ? Format::kAnyJson : Format::kText;
}

std::vector<Prompt::Piece> UserPieces(const Prompt& prompt, const Dialect& dialect) {
  std::vector<Prompt::Piece> pieces = prompt.pieces;
  if (!dialect.system_role && !prompt.system.empty()) {
    pieces.insert(pieces.begin(), {false, prompt.system + "\n\n"});
  }
  return pieces;
}

// Text alone goes as a string, which every server takes.
Json OpenAiContent(const std::vector<Prompt::Piece>& pieces) {
  Json parts = Json::array();
  std::string text;
  for (const Prompt::Piece& piece : pieces) {
    Json part = Object("type", piece.is_picture ? "image_url" : "text");
    if (piece.is_picture) {
      part["image_url"]["url"] = "data:image/jpeg;base64," + Base64(piece.bytes);
    } else if (piece.recording) {
      part["type"] = "input_audio";
      part["input_audio"]["data"] = Base64(piece.bytes);
      part["input_audio"]["format"] = Split(piece.recording->mime_type, '/').back();
    } else {
      part["text"] = piece.bytes;
      text += piece.bytes;
    }
    parts.push_back(std::move(part));
  }
  return std::ranges::all_of(pieces, &Prompt::Piece::IsText) ? Json(text) : parts;
}

// OpenAI enforces a schema only if it is strict, and refuses that if any key is optional.
Json OpenAiFormat(const Prompt& prompt) {
  Json schema = ParseJson(prompt.schema);
  bool strict = true;
  VisitSchemas(schema, [&](const Json& part) {
    if (TextAt(part, "type") != "object") return;
    strict = strict && At(part, "additionalProperties") == Json(false) &&
             At(part, "required").size() == At(part, "properties").size();
  });
  Json format = Object("type", "json_schema");
  format["json_schema"] = Object("name", prompt.name);
  format["json_schema"]["strict"] = strict;
  format["json_schema"]["schema"] = std::move(schema);
  return format;
}

Json OpenAiBody(const Server& server, const Prompt& prompt, const Dialect& dialect) {
  Json body = Object("model", server.model());
  const auto say = [&](const char* role, Json content) {
    Json message = Object("role", role);
    message["content"] = std::move(content);
    body["messages"].push_back(std::move(message));
  };
  if (dialect.system_role && !prompt.system.empty()) say("system", prompt.system);
  say("user", OpenAiContent(UserPieces(prompt, dialect)));
  body[dialect.max_completion_tokens ? "max_completion_tokens" : "max_tokens"] =
      prompt.output_tokens;
  SetSampling(prompt, dialect, body);
  if (const Format format = FormatOf(prompt, dialect); format != Format::kText) {
    body["response_format"] =
        format == Format::kSchema ? OpenAiFormat(prompt) : Object("type", "json_object");
  }
  return body;
}

Json GeminiPart(const Prompt::Piece& piece) {
  if (piece.IsText()) return Object("text", piece.bytes);
  Json data = Object("mimeType", piece.recording ? piece.recording->mime_type : "image/jpeg");
  if (piece.uri.empty()) {
    data["data"] = Base64(piece.bytes);
    return Object("inlineData", std::move(data));
  }
  data["fileUri"] = piece.uri;
  return Object("fileData", std::move(data));
}

Json GeminiBody(const Server& server, const Prompt& prompt, const Dialect& dialect,
                const Json& options) {
  Json body;
  if (dialect.system_role && !prompt.system.empty()) {
    body["systemInstruction"]["parts"].push_back(Object("text", prompt.system));
  }
  Json content = Object("role", "user");
  for (const Prompt::Piece& piece : UserPieces(prompt, dialect)) {
    content["parts"].push_back(GeminiPart(piece));
  }
  body["contents"].push_back(std::move(content));
  Json& settings = body["generationConfig"];
  settings["maxOutputTokens"] = prompt.output_tokens;
  SetSampling(prompt, dialect, settings);
  // A budget and a level together are refused. A protocol's judge thinks as much as it likes.
  if (dialect.thinking_budget && !prompt.raw &&
      At(options, "generationConfig/thinkingConfig").is_null()) {
    settings["thinkingConfig"]["thinkingBudget"] = server.thinking_tokens();
  }
  const Format format = FormatOf(prompt, dialect);
  if (format == Format::kText) return body;
  settings["responseMimeType"] = "application/json";
  if (format == Format::kSchema) {
    Json schema = ParseJson(prompt.schema);
    VisitSchemas(schema, [](Json& part) {
      part.erase("minLength");
      part.erase("maxLength");
    });
    settings["responseJsonSchema"] = std::move(schema);
  }
  return body;
}

// Of a list of parts, without those that are thoughts.
std::string SpokenText(const Json& parts) {
  if (parts.is_string()) return parts.get<std::string>();
  std::string text;
  for (const Json& part : parts) {
    if (At(part, "thought") != Json(true)) text += TextAt(part, "text");
  }
  return text;
}

Reply OpenAiReply(const Json& body) {
  Reply reply;
  reply.input_tokens = CountAt(body, "usage/prompt_tokens");
  // Some count thinking only in the total.
  reply.output_tokens = std::max<int64_t>(
      CountAt(body, "usage/completion_tokens"),
      reply.input_tokens > 0 ? CountAt(body, "usage/total_tokens") - reply.input_tokens : 0);
  reply.text = SpokenText(At(body, "choices/0/message/content"));
  const std::string finish = TextAt(body, "choices/0/finish_reason");
  const std::string refusal = TextAt(body, "choices/0/message/refusal");
  if (finish == "length") reply.ending = Ending::kCutOff;
  if (finish == "content_filter" || !refusal.empty()) {
    reply.ending = Ending::kBlocked;
    reply.text = refusal.empty() ? finish : refusal;
  }
  return reply;
}

Reply GeminiReply(const Json& body) {
  Reply reply;
  const Json& usage = At(body, "usageMetadata");
  reply.input_tokens = CountAt(usage, "promptTokenCount");
  reply.output_tokens =
      CountAt(usage, "candidatesTokenCount") + CountAt(usage, "thoughtsTokenCount");
  const std::string finish = TextAt(body, "candidates/0/finishReason");
  const std::string block = TextAt(body, "promptFeedback/blockReason");
  if (!block.empty() ||
      Mentions(finish, {"SAFETY", "RECITATION", "PROHIBITED", "BLOCKLIST", "SPII", "LANGUAGE"})) {
    reply.ending = Ending::kBlocked;
    reply.text = block.empty() ? finish : block;
  } else if (finish.empty() || finish == "STOP" || finish == "MAX_TOKENS") {
    reply.ending = finish == "MAX_TOKENS" ? Ending::kCutOff : Ending::kWhole;
    reply.text = SpokenText(At(body, "candidates/0/content/parts"));
  }
  return reply;
}

// Ollama cuts a prompt down to its context, which is a power of two, and tells only by the count.
bool WasTruncated(const Json& body, int64_t counted, int64_t likely) {
  const bool ollama = TextAt(body, "system_fingerprint") == "fp_ollama";
  const auto context = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(counted)));
  const double surplus = static_cast<double>(likely) / static_cast<double>(counted);
  if (counted >= 2040 && context - counted <= 2) return surplus > (ollama ? 0.9 : 1.5);
  return ollama && counted >= 1000 && surplus > 1.8;
}

// Gemini's compatible API wraps its error in a list.
const Json& ErrorIn(const Json& body) {
  const Json& outer = body.is_array() ? At(body, "0") : body;
  return At(outer, "error").is_null() ? outer : At(outer, "error");
}

bool IsWebPage(std::string_view body) { return Trim(body).starts_with('<'); }

std::string MessageIn(const Json& error, const std::string& raw) {
  for (const char* path : {"message", "detail", ""}) {
    if (std::string text = TextAt(error, path); !text.empty()) return text;
  }
  if (!error.is_null()) return PrintJson(error);
  return IsWebPage(raw) ? "" : raw;
}

double RetryDelay(const Json& error) {
  double seconds = 0;
  for (const Json& detail : At(error, "details")) {
    const std::string delay = TextAt(detail, "retryDelay");
    std::from_chars(delay.data(), delay.data() + delay.size(), seconds);
  }
  return seconds;
}

// The ending of a reply, for the refusals that are about this question's content.
std::optional<Ending> EndingOfRefusal(int status, std::string_view clues) {
  if (status == 413 || (status == 429 && Mentions(clues, {"request too large"}))) {
    return Ending::kTooLong;
  }
  if (status != 400 && status != 403 && status != 422) return std::nullopt;
  if (Mentions(clues, {"content_filter", "content_policy", "content policy", "was flagged",
                       "data_inspection_failed", "prohibited_content"})) {
    return Ending::kBlocked;
  }
  if (Mentions(clues,
               {"context_size", "context size", "context length", "context_length",
                "context window", "maximum model length", "maximum number of tokens", "is too long",
                "is too large", "payload size", "too many images", "too many tokens",
                "image(s) may be provided", "supports one image", "maximum number of images"})) {
    return Ending::kTooLong;
  }
  return std::nullopt;
}

bool SaysItCannotSee(std::string_view clues) {
  return Mentions(
      clues, {"image input is not", "image input modality", "required for image input",
              "support image", "at most 0 image", "not a multimodal", "image_url is only supported",
              "images are not supported", "not support multimodal", "unknown variant `image_url`"});
}

Exchange Classify(const Server& server, int status, const HttpReply& reply, const Json& body) {
  constexpr double kLongestWaitSeconds = 900;
  const Json& error = ErrorIn(body);
  const std::string message = SafeMessage(server, MessageIn(error, reply.body));
  const std::string said = fmt::format("HTTP {}{}{}", status, message.empty() ? "" : ": ", message);
  Exchange outcome;
  // A gateway's page is full of words that mean nothing here.
  if (!IsWebPage(reply.body)) outcome.clues = AsciiLower(reply.body);
  outcome.wait_seconds = std::max(reply.AskedWaitSeconds(), RetryDelay(error));
  outcome.unknown_cost = status == 408 || status == 504 || status == 524;
  const auto as = [&](Kind kind, std::string_view verb, std::string_view advice = "") {
    outcome.kind = kind;
    outcome.cause = fmt::format("{} {} ({}){}{}", ServerLabel(server), verb, said,
                                advice.empty() ? "" : "; ", advice);
    return outcome;
  };
  const std::string_view clues = outcome.clues;
  if (status != 429 && SaysItCannotSee(clues)) {
    outcome.kind = Kind::kBroken;
    outcome.cause = NoVisionMessage(server);
    return outcome;
  }
  if (const std::optional<Ending> ending = EndingOfRefusal(status, clues)) {
    outcome.reply = {*ending, said};
    return as(Kind::kReply, "refused a request");
  }
  const bool lasting = outcome.wait_seconds > kLongestWaitSeconds ||
                       Mentions(clues, {"perday", "per day", "per-day", "limit: 0",
                                        "insufficient_quota", "spending cap", "credits are"});
  if (status == 402 || (status == 429 && lasting)) return as(Kind::kQuota, "has no quota left");
  if (status == 429) return as(Kind::kBusy, "is at its rate limit");
  if (status == 401 || status == 403 ||
      (status == 400 && Mentions(clues, {"api_key", "api key"}))) {
    return as(Kind::kBroken, "denies access", KeyAdvice(server));
  }
  if (status == 404 || status == 405 || status / 100 == 3 ||
      Mentions(clues, {"model_not_found", "invalid model", "not a valid model"})) {
    return as(Kind::kBroken, "was not found", "check the model's name and the URL");
  }
  if (status == 408 || (status >= 500 && status != 501)) return as(Kind::kTransient, "failed");
  return as(Kind::kRejected, "refused a request");
}

// llama-server says so with a 500, and neither OpenAI nor Ollama names what it refuses.
bool SaysItCannotHear(const Exchange& outcome) {
  const std::string_view clues = outcome.clues;
  // These blame one recording.
  if (Mentions(clues, {"decod", "corrupt", "duration", "too short", "failed to load"}))
    return false;
  if (outcome.kind == Kind::kRejected) {
    return Mentions(clues, {"audio", "text or image_url", "invalid message format", "content part",
                            "content type", "content[].type"});
  }
  return (outcome.kind == Kind::kTransient || outcome.kind == Kind::kBroken) &&
         Mentions(clues, {"audio"}) && Mentions(clues, {"support", "install"});
}

// Of a refusal, what is about the prompt's media rather than the server.
Exchange BlameMedia(const Server& server, const Prompt& prompt, const HttpReply& reply,
                    Exchange outcome) {
  const bool uploaded = std::ranges::any_of(
      prompt.pieces, [](const Prompt::Piece& piece) { return !piece.uri.empty(); });
  outcome.lost_upload = uploaded && reply.status >= 400 && reply.status <= 404 &&
                        outcome.kind != Kind::kReply && Mentions(outcome.clues, {"file"});
  if (!prompt.raw || server.api() == Server::GEMINI) return outcome;
  const bool blind = outcome.kind == Kind::kBroken && SaysItCannotSee(outcome.clues);
  const bool unseen = blind && CountPictures(prompt) > 0;
  const bool unheard = CountSounds(prompt) > 0 && (SaysItCannotHear(outcome) || (blind && !unseen));
  if (!unheard && !unseen) return outcome;
  const Json body = ParseJson(reply.body);
  outcome.kind = Kind::kReply;
  outcome.reply = {
      unheard ? Ending::kUnheard : Ending::kUnseen,
      fmt::format("{} takes no {} ({})", server.model(), unheard ? "sound" : "pictures",
                  SafeMessage(server, MessageIn(ErrorIn(body), reply.body)))};
  return outcome;
}

}  // namespace

std::string GeminiModelPath(const Server& server) {
  std::string_view model = server.model();
  TakePrefix(model, "models/");
  return "/models/" + std::string(model);
}

HttpRequest ChatRequest(const Server& server, const Prompt& prompt, const Dialect& dialect) {
  const bool gemini = server.api() == Server::GEMINI;
  const Json options = ParseJson(server.options());
  Json body =
      gemini ? GeminiBody(server, prompt, dialect, options) : OpenAiBody(server, prompt, dialect);
  if (options.is_object()) body.merge_patch(options);
  HttpRequest request = ApiRequest(
      server, gemini ? GeminiModelPath(server) + ":generateContent" : "/chat/completions");
  // Without the second, libcurl asks leave to send a large body, and many servers never give it.
  request.headers = {"Content-Type: application/json", "Expect:"};
  request.body = PrintJson(body);
  return request;
}

Exchange ReadRefusal(const Server& server, const HttpReply& reply) {
  return Classify(server, reply.status, reply, ParseJson(reply.body));
}

Exchange ReadChatReply(const Server& server, const Prompt& prompt, const HttpReply& reply) {
  if (!reply.Ok()) return BlameMedia(server, prompt, reply, ReadRefusal(server, reply));
  const Json body = ParseJson(reply.body);
  const bool gemini = server.api() == Server::GEMINI;
  // Gateways send their status before they know it.
  if (!At(body, "error").is_null()) {
    const int status = CountAt(body, "error/code");
    return BlameMedia(server, prompt, reply,
                      Classify(server, status >= 400 ? status : 500, reply, body));
  }
  Exchange outcome;
  if (gemini ? !body.is_object() : !body.contains("choices")) {
    outcome.kind = Kind::kTransient;
    outcome.cause = ServerLabel(server) + " sent something that is no chat reply; check the URL";
    outcome.unknown_cost = true;
    return outcome;
  }
  Reply& got = outcome.reply;
  got = gemini ? GeminiReply(body) : OpenAiReply(body);
  const bool blocked = got.ending == Ending::kBlocked;
  got.text = blocked ? SafeMessage(server, got.text) : WithoutSecrets(server, got.text);
  const int64_t likely = LikelyInputTokens(prompt, server);
  if (got.output_tokens == 0 && !blocked) {
    const int64_t guess = got.ending == Ending::kCutOff
                              ? prompt.output_tokens
                              : LikelyTokens(got.text) + server.thinking_tokens();
    if (got.input_tokens == 0 || !got.text.empty()) {
      got.output_tokens = std::min(guess, prompt.output_tokens);
    }
  }
  if (got.input_tokens == 0) {
    got.input_tokens = likely;
  } else if (!gemini && !blocked && WasTruncated(body, got.input_tokens, likely)) {
    got.ending = Ending::kTooLong;
    got.text = fmt::format("it read only {} of about {} tokens", got.input_tokens, likely);
  }
  return outcome;
}

// llama-server has answered 500 for a schema that it cannot turn into a grammar, and for a role
// that the model's template lacks.
Dialect Adapted(Dialect dialect, const Exchange& outcome) {
  const auto blames = [&](std::initializer_list<std::string_view> phrases) {
    return Mentions(outcome.clues, phrases);
  };
  const bool rejected = outcome.kind == Kind::kRejected;
  const bool choked = outcome.kind == Kind::kTransient && blames({"grammar", "schema", "role"});
  if (!rejected && !choked) return dialect;
  if (!dialect.max_completion_tokens && blames({"max_completion_tokens"})) {
    dialect.max_completion_tokens = true;
    return dialect;
  }
  if (dialect.temperature && blames({"temperature"})) {
    dialect.temperature = false;
  } else if (dialect.seed && blames({"seed"})) {
    dialect.seed = false;
  } else if (dialect.thinking_budget && blames({"thinking"})) {
    dialect.thinking_budget = false;
  } else if (dialect.system_role && blames({"system role", "'system'", "system message",
                                            "developer instruction", "roles must alternate"})) {
    dialect.system_role = false;
  } else if (dialect.format != Format::kText &&
             blames({"response_format", "response format", "schema", "grammar", "json mode",
                     "json_object", "mime_type", "mimetype", "structured output"})) {
    dialect.format = dialect.format == Format::kSchema ? Format::kAnyJson : Format::kText;
  } else if (blames({"max_tokens"}) && blames({"support", "unknown", "unrecognized", "extra"})) {
    dialect.max_completion_tokens = true;
  }
  return dialect;
}

std::string NoVisionMessage(const Server& server) {
  return ServerLabel(server) +
         " cannot see pictures; serve a vision model (llama-server needs its --mmproj file), or "
         "pass --no-pictures";
}

}  // namespace cineloom
