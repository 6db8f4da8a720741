#pragma once

#include <string_view>

#include "agents/brief.h"
#include "agents/tokens.h"

namespace cineloom {

// `words` are those of `text`.
Term MakeTerm(std::string_view text, const std::vector<Word>& words, Term::Kind kind);

// Reads what one clause of `text` asks for. The request has neither terms nor a position if it
// asks for nothing. After a `previous` position such as "shot 3", a bare number is another shot.
Request ReadRequest(std::string_view text, Tokens clause, const Request* previous);

}  // namespace cineloom
