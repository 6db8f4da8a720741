#pragma once

#include <stdexcept>
#include <string>

namespace cineloom {

enum class ErrorKind {
  kUsage,        // A bad command line or configuration; nothing was started.
  kBadInput,     // A user's file cannot be used.
  kNewerFormat,  // A file comes from a later release, and must be left alone.
  kSystem,       // The machine failed us: a full disk, a missing module.
  kStopped,      // A signal asked for the work to end.
};

// The message names the thing, the cause and, where known, the remedy. Users see it as it is.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  ErrorKind kind() const { return kind_; }

 private:
  ErrorKind kind_;
};

// Anything that is not an Error counts as the machine's fault.
inline ErrorKind KindOf(const std::exception& error) {
  const auto* ours = dynamic_cast<const Error*>(&error);
  return ours != nullptr ? ours->kind() : ErrorKind::kSystem;
}

inline Error NewerFormatError(const std::string& subject, int found, int newest_known) {
  return {ErrorKind::kNewerFormat, subject + " has format version " + std::to_string(found) +
                                       ", and this release reads up to " +
                                       std::to_string(newest_known) + "; upgrade Cineloom"};
}

}  // namespace cineloom
