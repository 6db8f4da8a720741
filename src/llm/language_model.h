#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

// What agents see of a language model.

namespace cineloom {

class Server;

// A file of sound or, for Gemini alone, of video. It is read only if the question must be sent.
struct Recording {
  bool IsSound() const { return mime_type.starts_with("audio/"); }

  // Stands for the content, in the reply cache and among uploads.
  std::string key;
  std::string mime_type;
  double seconds = 0;
  std::function<int64_t()> size;
  std::function<std::string(int64_t offset, int64_t count)> read;
};

// Text, one picture or one recording.
struct PromptPart {
  std::string text;
  // Stands for the picture in the reply cache, so that a cached question needs no pixels.
  std::string picture_key;
  std::function<std::string()> jpeg;
  std::shared_ptr<const Recording> recording = nullptr;
};

// For a benchmark's protocol, which does its own parsing and asks again by its own rules. The
// instructions go as they are, at temperature 0, and any reply is given word for word.
struct RawRules {
  bool json_mode = false;
  // From 0. Each attempt at the same question has its own cached reply.
  int attempt = 0;
  // How many calls may fail before the answer is kFailed. Waiting for a rate limit is no failure.
  int tries = 3;
  // Whether a reply of only white space is a failed call.
  bool empty_fails = false;
  // The wait after the first failed call. It doubles with each further one.
  double pause_seconds = 0.5;
};

struct Question {
  // Of the schema: lower-case letters and underscores.
  std::string name;
  // The system prompt. The schema is added to it.
  std::string instructions;
  std::vector<PromptPart> parts;
  // A JSON Schema of an object, using only type, properties, required, additionalProperties, items,
  // enum, minItems, maxItems, minimum, maximum, minLength and maxLength.
  std::string schema;
  // The most that a good reply needs, without thinking.
  int reply_tokens = 0;
  // Sees only replies that fit the schema. Gives what is wrong, for the model to read, or nothing.
  std::function<std::string(const nlohmann::ordered_json&)> check;
  // A valid reply of the usual length, for estimates.
  std::function<std::string()> typical_reply;
  // The asker has no smaller question to fall back on. So if every cached reply is unusable, the
  // server is asked afresh.
  bool last_resort = false;
  // Which repeat of an experiment asks, from 0. Each has its own seed and its own cached replies.
  int repeat = 0;
  // With this, `schema`, `check` and `last_resort` are not used, and `reply_tokens` includes
  // thinking and shrinks to what the context leaves.
  std::optional<RawRules> raw;
};

struct Answer {
  enum class Kind {
    kGiven,
    kBlocked,   // The server refuses this content.
    kTooLong,   // More text or pictures than the server takes.
    kUnusable,  // No attempt passed the schema and the check.
    // Only for raw questions. A later run asks again, unless a later attempt has its reply.
    kFailed,   // Every call failed.
    kUnheard,  // The server refuses sound.
    kUnseen,   // The server refuses pictures.
  };

  Kind kind = Kind::kUnusable;
  // The reply, as JSON unless the question is raw, if it is given; else the cause, for users.
  std::string text;
};

// Any number of threads may ask at once.
class LanguageModel {
 public:
  virtual ~LanguageModel() = default;

  virtual const Server& server() const = 0;

  // Throws Error(kStopped) when the job is stopping, and another Error when the server cannot be
  // used, or a replay lacks the reply.
  virtual Answer Ask(const Question& question) = 0;

  // What the replies so far have cost, whether this run paid for them or an earlier one did.
  virtual double Dollars() const { return 0; }
};

}  // namespace cineloom
