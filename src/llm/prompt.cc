#include "llm/prompt.h"

#include <algorithm>
#include <cmath>

#include "llm/tokens.h"
#include "schema/llm.pb.h"

namespace cineloom {
namespace {

// Gemini's rates: a video is a frame and some sound for each second.
int64_t LikelyMediaTokens(const Prompt::Piece& piece, const Server& server) {
  constexpr int64_t kSoundTokensASecond = 32;
  constexpr int64_t kFrameTokens = 263;
  if (piece.is_picture) return server.picture_tokens();
  const auto seconds = static_cast<int64_t>(std::ceil(piece.recording->seconds));
  return seconds * (kSoundTokensASecond + (piece.recording->IsSound() ? 0 : kFrameTokens));
}

// A protocol may allow more than a small server's whole context, and vLLM refuses that.
int64_t RawOutputTokens(const Prompt& prompt, const Server& server, int64_t allowed) {
  constexpr int64_t kLeastTokens = 1024;
  const int64_t room = server.context_tokens() - WithMargin(LikelyInputTokens(prompt, server));
  return std::min(allowed, std::max(room, kLeastTokens));
}

}  // namespace

void Prompt::AddText(const std::string& text) {
  if (text.empty()) return;
  if (pieces.empty() || !pieces.back().IsText()) {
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
  prompt.system = question.instructions;
  prompt.raw = question.raw;
  if (!question.raw) {
    prompt.system += "\n\nReply with one JSON object that fits this schema, and nothing else:\n" +
                     question.schema;
    prompt.schema = question.schema;
  }
  prompt.repeat = question.repeat;
  prompt.output_tokens = int64_t{question.reply_tokens} + server.thinking_tokens();
  for (const PromptPart& part : question.parts) {
    prompt.AddText(part.text);
    if (IsPicture(part)) prompt.pieces.push_back({true, with_pixels ? part.jpeg() : ""});
    if (part.recording) prompt.pieces.push_back({false, "", part.recording});
  }
  if (question.raw) {
    prompt.attempt = question.raw->attempt;
    prompt.output_tokens = RawOutputTokens(prompt, server, question.reply_tokens);
  }
  return prompt;
}

int64_t CountPictures(const Prompt& prompt) {
  return std::ranges::count_if(prompt.pieces, &Prompt::Piece::is_picture);
}

int64_t CountSounds(const Prompt& prompt) {
  return std::ranges::count_if(prompt.pieces, [](const Prompt::Piece& piece) {
    return piece.recording && piece.recording->IsSound();
  });
}

int64_t LikelyInputTokens(const Prompt& prompt, const Server& server) {
  constexpr int64_t kChatTemplateTokens = 12;
  int64_t tokens = kChatTemplateTokens + LikelyTokens(prompt.system);
  for (const Prompt::Piece& piece : prompt.pieces) {
    tokens += piece.IsText() ? LikelyTokens(piece.bytes) : LikelyMediaTokens(piece, server);
  }
  return tokens;
}

// Some servers put the schema into the prompt once more.
int64_t MostInputTokens(const Prompt& prompt, const Server& server) {
  constexpr int64_t kChatTemplateTokens = 128;
  int64_t tokens = kChatTemplateTokens + std::ssize(prompt.system) + std::ssize(prompt.schema);
  for (const Prompt::Piece& piece : prompt.pieces) {
    tokens += piece.IsText() ? std::ssize(piece.bytes) : 2 * LikelyMediaTokens(piece, server);
  }
  return tokens;
}

}  // namespace cineloom
