#pragma once

#include <functional>
#include <memory>
#include <string>

#include "llm/language_model.h"

namespace cineloom {

class Petition;
class ReplyCache;
class Ruling;
class Usage;

// Takes a petition to the job's Treasury, and waits for its ruling.
using Purse = std::function<Ruling(const Petition&)>;

// Answers from the cache, or else from the server. `item` and `agent` are as in Petition. `cache`
// must outlive the result.
std::unique_ptr<LanguageModel> MakeClient(const Server& server, ReplyCache& cache, Purse purse,
                                          std::string item, std::string agent);

// Sends nothing. What the cache lacks gets its typical reply, and is added to `total`, which may be
// read once no question is open.
std::unique_ptr<LanguageModel> MakeEstimator(const Server& server, ReplyCache& cache, Usage& total);

}  // namespace cineloom
