#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <thread>

namespace cineloom {

// Holds a folder where locks do not reach from node to node, as on Lustre mounted with
// `localflock`. It is a file that its holder rewrites every two seconds; one that stands still has
// lapsed.
class Lease {
 public:
  // Calls `wait`, which sleeps or throws, for as long as another's lasts. `locks_work` says that
  // the caller has a lock, which no other job on this machine can then have.
  Lease(std::filesystem::path path, bool locks_work, const std::function<void()>& wait);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

  // A glance, for which the nodes' clocks must roughly agree.
  static bool IsFresh(const std::filesystem::path& path, bool locks_work);

 private:
  bool Create();
  void Renew(const std::stop_token& quit);

  std::filesystem::path path_;
  // The file starts with it.
  std::string holder_;
  std::jthread renewer_;
};

}  // namespace cineloom
