#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

// What agents see of a language model.

namespace cineloom {

class Server;

// Text, or one picture.
struct PromptPart {
  std::string text;
  // Stands for the picture in the reply cache, so that a cached question needs no pixels.
  std::string picture_key;
  std::function<std::string()> jpeg;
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
};

struct Answer {
  enum class Kind {
    kGiven,
    kBlocked,   // The server refuses this content.
    kTooLong,   // More text or pictures than the server takes.
    kUnusable,  // No attempt passed the schema and the check.
  };

  Kind kind = Kind::kUnusable;
  // The reply as JSON, if it is given; else the cause, for users.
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
