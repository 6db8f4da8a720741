#include "weights/hub.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/environment.h"
#include "net/download.h"
#include "text/scan.h"
#include "text/strings.h"
#include "weights/cache.h"

namespace cineloom {
namespace {

// Enough for a distant hub, and no great loss on a node whose firewall drops packets.
constexpr double kSpareSeconds = 10;
constexpr Patience kHaste{.attempts = 2,
                          .answer_seconds = kSpareSeconds,
                          .first_wait_seconds = 0.2,
                          .total_seconds = 1.5};

std::string Setting(const char* name) { return std::string(Trim(EnvironmentVariable(name))); }

bool Offline() {
  const std::string value = AsciiLower(Setting("HF_HUB_OFFLINE"));
  return value == "1" || value == "on" || value == "yes" || value == "true";
}

std::string Endpoint() {
  std::string endpoint = Setting("HF_ENDPOINT");
  while (endpoint.ends_with('/')) endpoint.pop_back();
  return endpoint.empty() ? "https://huggingface.co" : endpoint;
}

// A caching mirror may answer only once it has the whole file. Its users raise these for that.
Patience UsersPatience() {
  Patience patience;
  for (const char* name : {"HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"}) {
    const std::string value = Setting(name);
    if (!IsAllDigits(value)) continue;
    patience.answer_seconds = std::max<double>(patience.answer_seconds, DigitsValue(value));
  }
  return patience;
}

Download DownloadOf(const WeightFile& file, const std::filesystem::path& folder,
                    const Patience& patience) {
  Download download{{}, folder / file.name, file.size, file.sha256, {}};
  download.request.url =
      fmt::format("{}/{}/resolve/{}/{}", Endpoint(), file.repo, file.revision, file.hub_path);
  if (const std::string token = Setting("HF_TOKEN"); !token.empty()) {
    download.request.secret_headers.push_back("Authorization: Bearer " + token);
  }
  download.first_contact = patience;
  return download;
}

}  // namespace

Hub::Hub(double connect_seconds) : haste_(kHaste) { haste_.connect_seconds = connect_seconds; }

std::optional<Obstacle> Hub::Fetch(const KnownModel& known, const std::filesystem::path& folder,
                                   bool insisted) {
  if (Offline()) return Obstacle{"HF_HUB_OFFLINE forbids fetching " + known.name(), "without it"};
  if (folder.empty()) return Obstacle{"there is no home folder", "with CINELOOM_HOME set"};
  if (HostOf(Endpoint()).empty()) {
    return Obstacle{"HF_ENDPOINT is not an http or https URL", "once it is"};
  }
  for (const WeightFile& file : known.files) {
    if (closed_) return closed_;
    const bool patient = insisted || has_served_;
    if (!patient && lost_seconds_ > kSpareSeconds) {
      return Obstacle{HostOf(Endpoint()) + " did not serve other weights", ""};
    }
    const double start = SteadySeconds();
    if (std::optional<Obstacle> obstacle = FetchFile(file, folder, patient)) {
      lost_seconds_ += SteadySeconds() - start;
      return obstacle;
    }
  }
  return std::nullopt;
}

std::optional<Obstacle> Hub::FetchFile(const WeightFile& file, const std::filesystem::path& folder,
                                       bool patient) {
  const Download download = DownloadOf(file, folder, patient ? UsersPatience() : haste_);
  try {
    DownloadFile(client_, download);
    has_served_ = true;
    NoteDigest(download.target, file.sha256);
    return std::nullopt;
  } catch (const HttpError& error) {
    closed_ = {error.what(), ""};
    return closed_;
  } catch (const DownloadRefused& error) {
    if (error.status() == 429 || error.status() >= 500) {
      closed_ = {fmt::format("{} is busy (HTTP {})", HostOf(Endpoint()), error.status()), "later"};
      return closed_;
    }
    if (error.status() == 401) return Obstacle{error.what(), "with a valid HF_TOKEN"};
    return Obstacle{error.what(), "with another HF_ENDPOINT"};
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kStopped) throw;
    return Obstacle{error.what(), folder == ModelCache() ? "with another CINELOOM_HOME" : ""};
  }
}

}  // namespace cineloom
