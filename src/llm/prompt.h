#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "llm/language_model.h"

namespace cineloom {

// One attempt at a question, as any API would carry it.
struct Prompt {
  // Text or a JPEG file.
  struct Piece {
    bool is_picture = false;
    std::string bytes;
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
};

bool IsPicture(const PromptPart& part);

// The first attempt. Its pictures are left empty unless `with_pixels`.
Prompt FirstPrompt(const Question& question, const Server& server, bool with_pixels);

int64_t CountPictures(const Prompt& prompt);

int64_t LikelyInputTokens(const Prompt& prompt, const Server& server);

// What no tokenizer exceeds: one for each byte of text. Pictures count double.
int64_t MostInputTokens(const Prompt& prompt, const Server& server);

}  // namespace cineloom
