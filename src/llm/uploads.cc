#include "llm/uploads.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <ctime>
#include <map>
#include <mutex>
#include <optional>

#include "base/hash.h"
#include "llm/endpoint.h"
#include "llm/json.h"
#include "llm/wire.h"
#include "schema/llm.pb.h"

namespace cineloom {
namespace {

// In Base64 and with the text, this stays under the 20 MB that every version of the API takes.
constexpr int64_t kMostInlineBytes = 14'000'000;
constexpr int64_t kLargestUploadBytes = int64_t{2} << 30;
// All chunks but the last must be multiples of 8 MiB.
constexpr int64_t kChunkBytes = int64_t{64} << 20;
constexpr std::time_t kFileLifeSeconds = std::time_t{48} * 3600;
// A request may wait long for its turn, and its file must outlast that.
constexpr std::time_t kLeastLifeLeftSeconds = 3600;

struct RemoteFile {
  bool Lasts() const { return std::time(nullptr) + kLeastLifeLeftSeconds < expiry; }

  std::string name;
  std::string uri;
  std::string state;
  std::string fault;
  int64_t size = 0;
  std::time_t expiry = 0;
};

int64_t ByteCountIn(const std::string& text, int64_t otherwise) {
  std::from_chars(text.data(), text.data() + text.size(), otherwise);
  return otherwise;
}

RemoteFile ReadRemoteFile(const std::string& text) {
  const Json body = ParseJson(text);
  const Json& json = At(body, "file").is_object() ? At(body, "file") : body;
  RemoteFile file{TextAt(json, "name"), TextAt(json, "uri"), TextAt(json, "state"),
                  TextAt(json, "error/message")};
  file.size = ByteCountIn(TextAt(json, "sizeBytes"), 0);
  std::tm parts{};
  const bool dated =
      strptime(TextAt(json, "expirationTime").c_str(), "%Y-%m-%dT%H:%M:%S", &parts) != nullptr;
  file.expiry = dated ? timegm(&parts) : std::time(nullptr) + kFileLifeSeconds;
  return file;
}

class Upload {
 public:
  Upload(const Server& server, const Recording& recording)
      : server_(server),
        recording_(recording),
        size_(recording.size()),
        // Named after its content, a file is found again by other ranks and later runs.
        name_("files/" + HashBytes(recording.key)) {
    patience_.answer_seconds = patience_.silence_seconds = server.timeout_seconds();
  }

  // Gives a file that is ACTIVE or FAILED, and whose address is not `lost`.
  RemoteFile Run(const std::string& lost) {
    std::optional<RemoteFile> file = Existing(lost);
    if (!file) file = Send(name_);
    if (!file) file = Existing(lost);
    if (!file) file = Send("");
    if (!file) Fail("it takes no upload");
    return Processed(*file);
  }

 private:
  [[noreturn]] void Fail(std::string_view cause) const {
    throw Error(ErrorKind::kSystem, fmt::format("cannot upload a file of {} bytes for {}: {}",
                                                size_, ServerLabel(server_), cause));
  }

  HttpReply Accepted(HttpReply reply) const {
    if (!reply.Ok()) Fail(ReadRefusal(server_, reply).cause);
    return reply;
  }

  std::optional<RemoteFile> Existing(const std::string& lost) {
    const HttpReply reply = http_.Send(ApiRequest(server_, "/" + name_), patience_);
    RemoteFile file = ReadRemoteFile(reply.body);
    const bool usable = reply.Ok() && file.name == name_ && file.size == size_ &&
                        file.state != "FAILED" && file.uri != lost && file.Lasts();
    return usable ? std::optional(std::move(file)) : std::nullopt;
  }

  // Gives nothing if the server will not have the name, as when it is taken.
  std::optional<RemoteFile> Send(const std::string& name) {
    Json body;
    body["file"]["displayName"] = name_.substr(name_.find('/') + 1);
    if (!name.empty()) body["file"]["name"] = name;
    HttpRequest start = UploadRequest(server_, "/files");
    start.headers = {"Content-Type: application/json", "X-Goog-Upload-Protocol: resumable",
                     "X-Goog-Upload-Command: start",
                     fmt::format("X-Goog-Upload-Header-Content-Length: {}", size_),
                     "X-Goog-Upload-Header-Content-Type: " + recording_.mime_type};
    start.body = PrintJson(body);
    HttpReply reply = http_.Send(start, patience_);
    if (reply.Ok()) reply = SendChunks(ChunkRequest(start, reply.Header("x-goog-upload-url")));
    if (!name.empty() && (reply.status == 400 || reply.status == 409)) return std::nullopt;
    RemoteFile file = ReadRemoteFile(Accepted(std::move(reply)).body);
    if (file.uri.empty() || !file.name.starts_with("files/")) Fail("its reply names no file");
    return file;
  }

  // The address is leave enough, so the key stays with the host that it belongs to.
  HttpRequest ChunkRequest(const HttpRequest& start, const std::string& url) const {
    if (HostOf(url).empty()) Fail("its reply has no address to send the file to");
    if (OriginOf(start.url).starts_with("https:") && !OriginOf(url).starts_with("https:"))
      Fail("it asks for the file to be sent without encryption");
    HttpRequest request;
    request.url = url;
    request.direct = start.direct && IsLoopback(url);
    if (OriginOf(url) == OriginOf(start.url)) request.secret_headers = start.secret_headers;
    return request;
  }

  // Gives the first reply that is neither a receipt for a chunk nor a passing fault.
  HttpReply SendChunks(HttpRequest request) {
    int64_t offset = 0;
    for (Retries retries(patience_);;) {
      const int64_t end = std::min(offset + kChunkBytes, size_);
      request.headers = {
          "Content-Type: " + recording_.mime_type,
          "Expect:", fmt::format("X-Goog-Upload-Offset: {}", offset),
          fmt::format("X-Goog-Upload-Command: upload{}", end == size_ ? ", finalize" : "")};
      request.body = recording_.read(offset, end - offset);
      try {
        HttpReply reply = http_.SendOnce(request, patience_);
        if (reply.Ok() && end < size_) {
          offset = end;
          continue;
        }
        if (!reply.Transient() || !retries.Wait(reply.AskedWaitSeconds())) return reply;
      } catch (const HttpError& error) {
        if (!error.transient() || !retries.Wait()) throw;
      }
      request.headers = {"X-Goog-Upload-Command: query"};
      request.body = "";
      HttpReply state = http_.Send(request, patience_);
      if (state.Ok() && state.Header("x-goog-upload-status") == "final") return state;
      offset = ByteCountIn(state.Header("x-goog-upload-size-received"), offset);
      offset = std::clamp<int64_t>(offset, 0, size_);
    }
  }

  RemoteFile Processed(RemoteFile file) {
    constexpr double kLongestPauseSeconds = 5;
    const double deadline = SteadySeconds() + server_.timeout_seconds();
    double pause = 0.2;
    while (file.state != "ACTIVE" && file.state != "FAILED") {
      if (SteadySeconds() > deadline) {
        Fail(fmt::format("it is not ready within the timeout_seconds of {}",
                         server_.timeout_seconds()));
      }
      Pause(pause);
      pause = std::min(2 * pause, kLongestPauseSeconds);
      const RemoteFile news = ReadRemoteFile(
          Accepted(http_.Send(ApiRequest(server_, "/" + file.name), patience_)).body);
      file.state = news.state;
      file.fault = news.fault;
    }
    return file;
  }

  const Server& server_;
  const Recording& recording_;
  int64_t size_;
  std::string name_;
  Patience patience_;
  HttpClient http_;
};

std::string AddressOf(const Server& server, const Recording& recording, const std::string& lost) {
  struct Slot {
    std::mutex mutex;
    RemoteFile file;
  };
  static std::mutex mutex;
  // Never destroyed, as an errand may still run at the exit.
  static auto& slots = *new std::map<std::string, Slot>;
  if (recording.size() > kLargestUploadBytes)
    throw Error(ErrorKind::kBadInput, ServerLabel(server) + " takes no file of over 2 GiB");
  std::unique_lock all(mutex);
  Slot& slot =
      slots[KeyBuilder().Add(server.url()).Add(KeyVariable(server)).Add(recording.key).Finish()];
  all.unlock();
  const std::scoped_lock own(slot.mutex);
  if (!slot.file.Lasts() || slot.file.uri == lost) slot.file = Upload(server, recording).Run(lost);
  if (slot.file.state == "FAILED") {
    throw Error(ErrorKind::kBadInput,
                fmt::format("{} cannot process an uploaded file ({})", ServerLabel(server),
                            slot.file.fault.empty() ? "it gives no reason"
                                                    : SafeMessage(server, slot.file.fault)));
  }
  return slot.file.uri;
}

}  // namespace

void PlaceRecordings(const Server& server, Prompt& prompt) {
  std::multimap<int64_t, Prompt::Piece*> by_size;
  for (Prompt::Piece& piece : prompt.pieces) {
    if (piece.recording) by_size.emplace(piece.recording->size(), &piece);
  }
  int64_t total = 0;
  for (const auto& [size, piece] : by_size) {
    total += size;
    if (server.api() == Server::GEMINI && total > kMostInlineBytes) {
      piece->uri = AddressOf(server, *piece->recording, piece->uri);
    } else if (piece->bytes.empty()) {
      piece->bytes = piece->recording->read(0, size);
    }
  }
}

}  // namespace cineloom
