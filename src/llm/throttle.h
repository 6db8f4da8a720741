#pragma once

#include <cstdint>
#include <map>

namespace cineloom {

class Server;

// Says when one server may be sent another request. Times are in seconds.
class Throttle {
 public:
  bool Admits(const Server& server, int64_t tokens, double now);

  // A request is let go.
  void Start(const Server& server, int64_t permit, int64_t tokens, double now);

  // It is no longer in flight. `tokens` is what it really used, or 0 if that is unknown.
  void Finish(int64_t permit, int64_t tokens, double now);

  // Counts a request of an earlier run against the rates. `finished` may be infinite.
  void Recall(int64_t permit, int64_t tokens, double started, double finished);

  // The server is busy: none may go until then, and after that one at a time.
  void PauseUntil(double time);

  // The server has answered, so one more may be in flight.
  void Widen();

  // Whether a request that started then can still count against a rate.
  static bool IsRecent(double started, double now);

 private:
  struct Recent {
    int64_t tokens = 0;
    double forgotten_at = 0;
  };

  std::map<int64_t, Recent> recent_;
  int in_flight_ = 0;
  // The most in flight since the server was last busy; 0 if it never was.
  int width_ = 0;
  double next_start_ = 0;
};

}  // namespace cineloom
