#include "net/download.h"

#include <fmt/format.h>

#include <memory>

#include "base/files.h"
#include "base/progress.h"
#include "net/part_file.h"
#include "net/sha256.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

class Transfer {
 public:
  Transfer(HttpClient& client, const Download& download, PartFile& part)
      : client_(client),
        download_(download),
        part_(part),
        name_(Printable(download.target.filename())),
        host_(HostOf(download.request.url)),
        patience_(download.first_contact),
        retries_(patience_) {}

  void Run() {
    // What an earlier run left may be of another file, so it gets the blame first.
    const bool inherited = part_.size() > 0;
    if (!FillAndVerify() && (!inherited || !FillAndVerify())) throw WrongBytes();
    part_.Publish();
  }

 private:
  DownloadRefused WrongBytes() const {
    return {fmt::format("{} as sent by {} does not match its checksum", name_, host_), 0};
  }

  bool FillAndVerify() {
    while (part_.size() < download_.size) {
      try {
        if (!Ask()) break;
      } catch (const HttpError& error) {
        if (!error.transient() || !retries_.Wait()) throw;
      }
    }
    if (part_.size() == download_.size && Sha256OfFile(part_.path()) == download_.sha256) {
      return true;
    }
    part_.Clear();
    return false;
  }

  // Asks for the rest. False once the server has no more to give.
  bool Ask() {
    HttpRequest request = download_.request;
    request.compressed = false;
    const int64_t start = part_.size();
    if (start > 0) request.headers.push_back(fmt::format("Range: bytes={}-", start));
    begun_ = false;
    const HttpReply reply = client_.SendOnce(
        request, patience_,
        [this](const HttpReply& head, std::string_view bytes) { Take(head, bytes); });
    if (reply.Ok() || reply.status == 416) return reply.status == 206 && part_.size() > start;
    if (reply.Transient() && retries_.Wait(reply.AskedWaitSeconds())) return true;
    const std::string code = OneLine(Utf8Prefix(reply.Header("x-error-code"), 40));
    throw DownloadRefused(fmt::format("{} refuses {} with HTTP {}{}", host_, name_, reply.status,
                                      code.empty() ? "" : " " + code),
                          reply.status);
  }

  void Begin(const HttpReply& head) {
    begun_ = true;
    if (head.status != 206) {
      part_.Clear();  // The server ignored the range.
    } else if (!head.Header("content-range").starts_with(fmt::format("bytes {}-", part_.size()))) {
      part_.Clear();
      throw HttpError(fmt::format("{} sent the wrong part of {}", host_, name_), true);
    }
    if (!progress_) Log(fmt::format("fetching {} ({:.1f} MB)", name_, Megabytes()));
    progress_ = std::make_unique<Progress>(static_cast<double>(download_.size - part_.size()));
  }

  void Take(const HttpReply& head, std::string_view bytes) {
    if (!begun_) Begin(head);
    if (part_.size() + std::ssize(bytes) > download_.size) {
      part_.Clear();
      throw WrongBytes();
    }
    part_.Append(bytes);
    progress_->Add(static_cast<double>(bytes.size()));
    progress_->Show(name_);
    // A line that keeps breaking is no reason to give up, so long as it gets further each time.
    if (part_.size() > furthest_) {
      furthest_ = part_.size();
      patience_ = {};
      retries_ = Retries(patience_);
    }
  }

  double Megabytes() const { return static_cast<double>(download_.size) / 1e6; }

  HttpClient& client_;
  const Download& download_;
  PartFile& part_;
  std::string name_;
  std::string host_;
  Patience patience_;
  Retries retries_;
  std::unique_ptr<Progress> progress_;
  int64_t furthest_ = 0;
  bool begun_ = false;
};

}  // namespace

void DownloadFile(HttpClient& client, const Download& download) {
  PartFile part(download.target);
  if (FileExists(download.target) && Sha256OfFile(download.target) == download.sha256) {
    part.Clear();  // Another process has fetched it.
    return;
  }
  // The process before us got nothing. Many hasty ones must not each take their turn to find that.
  if (part.size() == 0 && part.waited_seconds() > download.first_contact.total_seconds) {
    throw HttpError(HostOf(download.request.url) + " does not answer", true);
  }
  Transfer(client, download, part).Run();
}

}  // namespace cineloom
