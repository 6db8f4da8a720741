#pragma once

#include <cstdint>

#include "schema/llm.pb.h"

namespace cineloom {

// One call with these tokens, at the server's prices.
inline Usage UsageOfCall(const Server& server, int64_t input_tokens, int64_t output_tokens) {
  Usage usage;
  usage.set_calls(1);
  usage.set_input_tokens(input_tokens);
  usage.set_output_tokens(output_tokens);
  usage.set_usd((static_cast<double>(input_tokens) * server.input_price() +
                 static_cast<double>(output_tokens) * server.output_price()) /
                1e6);
  return usage;
}

inline void AddUsage(const Usage& more, Usage& total) {
  total.set_calls(total.calls() + more.calls());
  total.set_input_tokens(total.input_tokens() + more.input_tokens());
  total.set_output_tokens(total.output_tokens() + more.output_tokens());
  total.set_usd(total.usd() + more.usd());
}

}  // namespace cineloom
