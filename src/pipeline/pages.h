#pragma once

#include <filesystem>
#include <string>
#include <vector>

// When a job writes which page. A page is never worth failing a job for.

namespace cineloom {

class Outcome;
class Unit;
struct JobSpec;

// On the rank that has just finished a film's archive or an edit. What fails is left for rank 0.
void WritePageOf(const Unit& unit, const Outcome& outcome);

// On rank 0, at the end. Returns warnings.
std::vector<std::string> WriteJobPages(const JobSpec& spec);

// For a folder that the caller holds, after it has changed something there. Logs what fails.
void RefreshFolderPage(const std::filesystem::path& folder);

// For `cineloom report`: a job's folder, or one edit's. `archives` may be empty. Returns what could
// not be shown, and throws if the page itself cannot be written.
std::vector<std::string> WriteReport(const std::filesystem::path& folder,
                                     const std::filesystem::path& archives);

}  // namespace cineloom
