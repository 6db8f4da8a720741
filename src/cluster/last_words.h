#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cineloom {

class Terms;

// While this lives on a unit's thread, a crash of the process writes the unit's fault note.
class LastWords {
 public:
  explicit LastWords(const Terms& terms);
  LastWords(const LastWords&) = delete;
  LastWords& operator=(const LastWords&) = delete;
  ~LastWords();

  // Takes over the signals of a crash, and passes them on afterwards. Call it after MPI has
  // started.
  static void CatchCrashes();

  // Nothing can be written once the kernel kills for memory. So call this often: while the process
  // holds over half of `share_bytes`, each running unit has a note, which its end takes back.
  static void WatchMemory(int64_t share_bytes);

 private:
  static void OnCrash(int number);
  void Write(std::string_view line) const;

  std::string folder_;
  std::string file_;
  bool alone_;
  int slot_ = -1;
  // The note's size before WatchMemory added to it; -1 if there was none.
  int64_t size_before_ = -1;
  bool warned_ = false;
};

}  // namespace cineloom
