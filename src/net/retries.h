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
  // A server that asks for more than this is not asked again.
  double longest_wait_seconds = 120;
};

// Counts the attempts at one request.
class Retries {
 public:
  explicit Retries(const Patience& patience) : patience_(patience) {}

  // Call after a failure. Waits, and returns true, if another attempt is due.
  bool Wait(double asked_seconds = 0);

 private:
  Patience patience_;
  int failures_ = 0;
};

// Throws Error(kStopped) if a signal has asked for that.
void ThrowIfStopped();

// A sleep that a signal ends with Error(kStopped).
void Pause(double seconds);

// Of a clock that never goes back.
double SteadySeconds();

}  // namespace cineloom
