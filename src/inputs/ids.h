#pragma once

#include <string>
#include <string_view>

namespace cineloom {

// Why `id` cannot name a file or folder of the output, as a whole sentence; empty if it can.
std::string IdProblem(std::string_view id);

// Throws that problem as Error(kUsage).
void CheckId(std::string_view id);

// A valid id that depends only on `text`: its first words and six digits of its hash.
std::string IdFromText(std::string_view text);

}  // namespace cineloom
