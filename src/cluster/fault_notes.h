#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "schema/unit.pb.h"

// A note is a file that says that a unit crashed its process, ran it short of memory, or hung. It
// outlives the job, so that the next one runs the unit alone, or leaves its item out. A process
// that is killed from outside leaves none, and casts no suspicion.

namespace cineloom {

// A line of a note is one of these, after kAlonePrefix if nothing else was running.
inline constexpr std::string_view kCrashNote = "crashed\n";
inline constexpr std::string_view kMemoryNote = "ran out of memory\n";
inline constexpr std::string_view kHangNote = "hung\n";
inline constexpr std::string_view kDeathNote = "died\n";
inline constexpr std::string_view kAlonePrefix = "alone ";

// Safe in a signal handler. A fault is ignored: the unit would only be tried once more.
void AppendNote(const char* folder, const char* file, bool alone, std::string_view line);

// The notes in one folder, as rank 0 knows them.
class FaultNotes {
 public:
  // With an empty folder there are none. With `retry`, what was set aside is only suspected.
  FaultNotes(std::filesystem::path folder, bool retry);

  // `item` names the unit's film or instruction, and changes with its content.
  std::filesystem::path PathOf(const std::string& item, const Unit& unit) const;

  // Whether a unit of the same item and stage has a note.
  bool Suspects(const std::filesystem::path& note) const;

  // What such a unit did when it ran alone, such as "crashed"; else empty.
  std::string Conviction(const std::filesystem::path& note) const;

  // Reads what a process that has died may have left there.
  void Reread(const std::filesystem::path& note);

  void Add(const std::filesystem::path& note, bool alone, std::string_view line);
  void Clear(const std::filesystem::path& note);

 private:
  void Learn(const std::filesystem::path& note, std::string_view text);

  std::filesystem::path folder_;
  // By file name, with what it did alone.
  std::map<std::string, std::string> notes_;
};

}  // namespace cineloom
