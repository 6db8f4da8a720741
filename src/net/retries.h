#pragma once

namespace cineloom {

// How long a server may take, and how often it is asked.
struct Patience {
  int attempts = 4;
  double connect_seconds = 10;
  // From asking until the reply's body begins.
  double answer_seconds = 30;
  // Between two pieces of the body.
  double silence_seconds = 30;
  // The wait doubles with each attempt, unless the server asks for more.
  double first_wait_seconds = 0.5;
  // Rather than wait longer than this, it gives up.
  double longest_wait_seconds = 120;
  // No further attempt begins later than this after the first.
  double total_seconds = 3600;
};

// Of a clock that never goes back.
double SteadySeconds();

// Counts the attempts at one request.
class Retries {
 public:
  explicit Retries(const Patience& patience) : patience_(patience) {}

  // Call after a failure. Waits, and returns true, if another attempt is due.
  bool Wait(double asked_seconds = 0);

 private:
  Patience patience_;
  double start_ = SteadySeconds();
  int failures_ = 0;
};

// Throws Error(kStopped) if a signal has asked for that.
void ThrowIfStopped();

// A sleep that a signal ends with Error(kStopped).
void Pause(double seconds);

}  // namespace cineloom
