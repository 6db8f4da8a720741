#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace cineloom {

// Writes one line to standard error, with the time of day unless that is a terminal.
void Log(std::string_view line);

// Shows on standard error how far some work is and how long is left: as a bar on a terminal, and as
// timed lines in a log. Work is in any unit that is roughly proportional to time.
class Progress {
 public:
  explicit Progress(double total_work);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void Add(double work) { done_ += work; }

  // For work that turns out not to be needed, so that it does not flatter the estimate.
  void Drop(double work) { total_ -= work; }

  // Cheap when it is not yet time to show anything.
  void Show(std::string_view what);

  // Logs a line above the bar.
  void Say(std::string_view line);

  double ElapsedSeconds() const;
  double ShareDone() const;
  // At the pace so far; nothing until there is one.
  std::optional<double> SecondsLeft() const;

 private:
  void EraseBar();

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double total_;
  double done_ = 0;
  double next_show_seconds_;
  bool bar_shown_ = false;
};

}  // namespace cineloom
