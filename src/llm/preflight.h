#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cineloom {

class Reasoner;
class Treasury;

// The item that pays for the tiny request which some servers need to confirm a key or model.
inline constexpr const char* kServerCheckItem = "(server check)";

// Makes sure of each server's address, key and model, and fills in the limits that it reports.
// Those shape the questions, so they are kept in the file `limits`. Gives notes for the user.
// Throws Error(kUsage), or Error(kStopped) after a signal or once the treasury has halted.
std::vector<std::string> CheckServers(Reasoner& reasoner, const std::filesystem::path& limits,
                                      Treasury& treasury);

// For replays and estimates: fills in the limits that were kept, and asks no server.
void RecallLimits(Reasoner& reasoner, const std::filesystem::path& limits);

}  // namespace cineloom
