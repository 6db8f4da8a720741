#pragma once

#include <cstdint>

// All that Cineloom asks of MPI. It lies in a module that is loaded only under a launcher, so a
// lone process starts at once and a site can build this one file against its own MPI. Only plain
// types cross the boundary. Every call comes from the thread that called `start`.

namespace cineloom {

// The function that the module exports; it returns an MpiModule*. Rename it when the struct
// changes.
inline constexpr const char* kMpiModuleEntry = "CineloomMpiModule2";

struct MpiModule {
  // False if MPI cannot be used beside threads.
  bool (*start)(int* rank, int* size);
  // Copies the bytes, and does not wait for them to arrive.
  void (*send)(int to, const char* bytes, int count);
  // The next message, valid until the next call; null if none has come.
  const char* (*receive)(int* from, int* count);
  // A rank whose death `receive` has met, once each; otherwise -1. Only ULFM outlives one.
  int (*lost)();
  // Begins an all-reduce of a copy of the values.
  void (*begin_sum)(const int64_t* values, int count);
  // Its result, valid until the next begins; null until then, and for ever if a rank has died.
  const int64_t* (*finished_sum)();
  void (*finish)();
  void (*abort)(int exit_code);
};

}  // namespace cineloom
