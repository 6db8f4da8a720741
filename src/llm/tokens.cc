#include "llm/tokens.h"

#include <algorithm>
#include <cmath>

#include "llm/prompt.h"
#include "schema/llm.pb.h"
#include "text/scan.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

bool IsSpace(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }
bool IsAscii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }
bool IsSign(char byte) {
  return IsAscii(byte) && !IsSpace(byte) && !IsAsciiLetter(byte) && !IsAsciiDigit(byte);
}

double TokensOfCharacter(char32_t code) {
  if (code < 0x250) return 0.8;   // An accented letter, which also splits its word.
  if (code < 0x800) return 0.4;   // Greek, Cyrillic, Hebrew and Arabic.
  if (code < 0x2000) return 0.6;  // The scripts of South Asia.
  if (code > 0xFFFF) return 2;
  return IsLetterOrDigit(code) ? 0.72 : 1;
}

// Takes what a tokenizer's first pass would: a word, a number, or a run of signs or spaces.
double TakeTokens(std::string_view& text) {
  const auto length = [&](auto matches) {
    return static_cast<double>(TakeWhile(text, matches).size());
  };
  if (const double letters = length(IsAsciiLetter); letters > 0) {
    return 1 + std::max(0.0, letters - 6) / 8;
  }
  if (const double digits = length(IsAsciiDigit); digits > 0) return digits;
  if (const double signs = length(IsSign); signs > 0) return std::max(1.0, signs / 2.5);
  if (const std::string_view spaces = TakeWhile(text, IsSpace); !spaces.empty()) {
    // One space joins what follows, unless that is a number.
    if (spaces == " " && !text.empty() && !IsAsciiDigit(text.front())) return 0;
    return 1 + static_cast<double>(spaces.size() - 1) / 16;
  }
  return TokensOfCharacter(TakeCodePoint(text).value_or(U'\uFFFD'));
}

}  // namespace

int64_t LikelyTokens(std::string_view text) {
  double tokens = 0;
  while (!text.empty()) tokens += TakeTokens(text);
  return static_cast<int64_t>(std::ceil(tokens));
}

int64_t LikelyPromptTokens(const Question& question, const Server& server) {
  return LikelyInputTokens(FirstPrompt(question, server, /*with_pixels=*/false), server);
}

int64_t WithMargin(int64_t likely_tokens) { return likely_tokens + likely_tokens / 5; }

bool Fits(const Question& question, const Server& server) {
  constexpr int64_t kComplaintTokens = 160;
  const Prompt prompt = FirstPrompt(question, server, /*with_pixels=*/false);
  return CountPictures(prompt) <= server.pictures_per_request() &&
         WithMargin(LikelyInputTokens(prompt, server)) + kComplaintTokens + prompt.output_tokens <=
             server.context_tokens();
}

}  // namespace cineloom
