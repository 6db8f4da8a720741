#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "net/http.h"

namespace cineloom {

struct Download {
  HttpRequest request;
  std::filesystem::path target;
  int64_t size = 0;
  std::string sha256;
  // Holds until the first byte of the file has come; from then on the default does.
  Patience first_contact;
};

// The server answered, but not with the file.
class DownloadRefused : public Error {
 public:
  DownloadRefused(const std::string& message, int status)
      : Error(ErrorKind::kSystem, message), status_(status) {}

  // 0 if it sent other bytes.
  int status() const { return status_; }

 private:
  int status_;
};

// Goes on from where an earlier attempt ended, and shows its progress. The target appears only once
// it is whole and verified. Of several processes, one fetches while the others wait. Throws
// DownloadRefused, HttpError, or Error if the disk fails or a signal comes.
void DownloadFile(HttpClient& client, const Download& download);

}  // namespace cineloom
