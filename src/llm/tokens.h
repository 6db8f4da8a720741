#pragma once

#include <cstdint>
#include <string_view>

namespace cineloom {

class Server;
struct Question;

// A guess that suits the usual tokenizers, in any script.
int64_t LikelyTokens(std::string_view text);

// Of the whole prompt as it is first sent: instructions, schema, text and pictures.
int64_t LikelyPromptTokens(const Question& question, const Server& server);

// With room for a wrong guess.
int64_t WithMargin(int64_t likely_tokens);

// Whether prompt, thinking and reply fit the context with room for a wrong guess and for a
// complaint, and the pictures are not too many.
bool Fits(const Question& question, const Server& server);

}  // namespace cineloom
