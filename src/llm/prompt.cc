#include "llm/prompt.h"

#include <fmt/format.h>

#include <algorithm>

#include "llm/tokens.h"
#include "schema/llm.pb.h"

namespace cineloom {

void Prompt::AddText(const std::string& text) {
  if (text.empty()) return;
  if (pieces.empty() || pieces.back().is_picture) {
    pieces.push_back({false, text});
    return;
  }
  std::string& last = pieces.back().bytes;
  if (!last.ends_with('\n')) last += '\n';
  last += text;
}

bool IsPicture(const PromptPart& part) { return !part.picture_key.empty() || part.jpeg; }

// Servers have ignored the schema that came beside the prompt.
Prompt FirstPrompt(const Question& question, const Server& server, bool with_pixels) {
  Prompt prompt;
  prompt.name = question.name;
  prompt.system =
      fmt::format("{}\n\nReply with one JSON object that fits this schema, and nothing else:\n{}",
                  question.instructions, question.schema);
  prompt.schema = question.schema;
  prompt.repeat = question.repeat;
  prompt.output_tokens = int64_t{question.reply_tokens} + server.thinking_tokens();
  for (const PromptPart& part : question.parts) {
    prompt.AddText(part.text);
    if (IsPicture(part)) prompt.pieces.push_back({true, with_pixels ? part.jpeg() : ""});
  }
  return prompt;
}

int64_t CountPictures(const Prompt& prompt) {
  return std::ranges::count_if(prompt.pieces, &Prompt::Piece::is_picture);
}

int64_t LikelyInputTokens(const Prompt& prompt, const Server& server) {
  constexpr int64_t kChatTemplateTokens = 12;
  int64_t tokens = kChatTemplateTokens + LikelyTokens(prompt.system);
  for (const Prompt::Piece& piece : prompt.pieces) {
    tokens += piece.is_picture ? server.picture_tokens() : LikelyTokens(piece.bytes);
  }
  return tokens;
}

// Some servers put the schema into the prompt once more.
int64_t MostInputTokens(const Prompt& prompt, const Server& server) {
  constexpr int64_t kChatTemplateTokens = 128;
  int64_t tokens = kChatTemplateTokens + std::ssize(prompt.system) + std::ssize(prompt.schema);
  for (const Prompt::Piece& piece : prompt.pieces) {
    tokens += piece.is_picture ? 2 * server.picture_tokens() : std::ssize(piece.bytes);
  }
  return tokens;
}

}  // namespace cineloom
