#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "llm/language_model.h"

namespace cineloom {

// One attempt at a question, as any API would carry it.
struct Prompt {
  // Text, a JPEG file or a recording.
  struct Piece {
    bool IsText() const { return !is_picture && !recording; }

    bool is_picture = false;
    std::string bytes;
    std::shared_ptr<const Recording> recording = nullptr;
    // Where a recording was uploaded to. It then has no bytes.
    std::string uri = "";  // NOLINT(readability-redundant-string-init): may be left out.
  };

  // Text joins any that comes just before it, on a new line.
  void AddText(const std::string& text);

  std::string name;
  std::string system;
  std::vector<Piece> pieces;
  // Empty for free text.
  std::string schema;
  // With thinking.
  int64_t output_tokens = 0;
  // From 0, over all rounds.
  int attempt = 0;
  // As Question::repeat.
  int repeat = 0;
  std::optional<RawRules> raw;
};

bool IsPicture(const PromptPart& part);

// The first attempt. Its recordings are left empty, and so are its pictures unless `with_pixels`.
Prompt FirstPrompt(const Question& question, const Server& server, bool with_pixels);

int64_t CountPictures(const Prompt& prompt);
int64_t CountSounds(const Prompt& prompt);

int64_t LikelyInputTokens(const Prompt& prompt, const Server& server);

// What no tokenizer exceeds: one for each byte of text. Pictures and recordings count double.
int64_t MostInputTokens(const Prompt& prompt, const Server& server);

}  // namespace cineloom
