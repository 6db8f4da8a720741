#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace cineloom {

// An HTTP server on loopback, which takes one request at a time.
class MockServer {
 public:
  struct Request {
    bool Has(const std::string& text) const { return head.find(text) != std::string::npos; }

    // Such as "GET /v1/models".
    std::string line;
    std::string head;
    std::string body;
  };
  struct Response {
    // 0 hangs up without a word.
    int status = 200;
    // NOLINTBEGIN(readability-redundant-string-init): so that a braced list may leave them out.
    std::string body = "";
    // Each ends in "\r\n".
    std::string headers = "";
    // NOLINTEND(readability-redundant-string-init)
  };
  using Handler = std::function<Response(const Request&)>;

  MockServer();
  ~MockServer();

  void Handle(Handler handler);

  // Gives these in turn, and the last for ever.
  void Script(std::vector<Response> responses);

  std::string url() const { return "http://127.0.0.1:" + std::to_string(port_); }
  std::vector<Request> requests() const;

 private:
  void Serve(int connection);

  int listener_;
  int port_ = 0;
  mutable std::mutex mutex_;
  Handler handler_;
  std::vector<Request> requests_;
  std::thread thread_;
};

// A loopback port that is ours, and on which nothing listens.
class DeadPort {
 public:
  DeadPort();
  DeadPort(const DeadPort&) = delete;
  DeadPort& operator=(const DeadPort&) = delete;
  ~DeadPort();

  std::string url() const { return "http://127.0.0.1:" + std::to_string(port_); }

 private:
  int socket_;
  int port_;
};

// Sets an environment variable while it lives; an empty value counts as none.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value);
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable();

 private:
  const char* name_;
  std::string before_;
};

}  // namespace cineloom
