#include "llm/mock_server.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>

#include "base/environment.h"

namespace cineloom {
namespace {

int BindLoopback(int descriptor) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof(address);
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(descriptor, generic, size) != 0 || getsockname(descriptor, generic, &size) != 0) {
    throw std::runtime_error("no port is free");
  }
  return ntohs(address.sin_port);
}

bool ReadMore(int connection, std::string& bytes) {
  std::array<char, 4096> buffer{};
  const ssize_t count = read(connection, buffer.data(), buffer.size());
  if (count > 0) bytes.append(buffer.data(), count);
  return count > 0;
}

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread reads the environment meanwhile.
void SetVariable(const char* name, const std::string& value) {
  if (value.empty()) {
    unsetenv(name);
  } else {
    setenv(name, value.c_str(), 1);
  }
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace

MockServer::MockServer()
    : listener_(socket(AF_INET, SOCK_STREAM, 0)), port_(BindLoopback(listener_)) {
  listen(listener_, 64);
  Script({{404}});
  thread_ = std::thread([this] {
    for (int connection = 0; (connection = accept(listener_, nullptr, nullptr)) >= 0;) {
      Serve(connection);
      close(connection);
    }
  });
}

MockServer::~MockServer() {
  shutdown(listener_, SHUT_RDWR);
  thread_.join();
  close(listener_);
}

void MockServer::Handle(Handler handler) {
  const std::scoped_lock lock(mutex_);
  handler_ = std::move(handler);
}

void MockServer::Script(std::vector<Response> responses) {
  Handle([responses = std::move(responses), next = size_t{0}](const Request&) mutable {
    return responses[std::min(next++, responses.size() - 1)];
  });
}

std::vector<MockServer::Request> MockServer::requests() const {
  const std::scoped_lock lock(mutex_);
  return requests_;
}

void MockServer::Serve(int connection) {
  std::string bytes;
  while (bytes.find("\r\n\r\n") == std::string::npos) {
    if (!ReadMore(connection, bytes)) return;
  }
  const size_t end = bytes.find("\r\n\r\n") + 4;
  Request request{bytes.substr(0, bytes.find(" HTTP/")), bytes.substr(0, end), bytes.substr(end)};
  const size_t field = request.head.find("\nContent-Length:");
  const size_t length =
      field == std::string::npos ? 0 : std::stoul(request.head.substr(field + 16));
  while (request.body.size() < length) {
    if (!ReadMore(connection, request.body)) return;
  }
  const std::scoped_lock lock(mutex_);
  requests_.push_back(request);
  const Response response = handler_(request);
  if (response.status == 0) return;
  const std::string text =
      fmt::format("HTTP/1.1 {} Mock\r\nConnection: close\r\nContent-Length: {}\r\n{}\r\n{}",
                  response.status, response.body.size(), response.headers, response.body);
  send(connection, text.data(), text.size(), MSG_NOSIGNAL);
}

DeadPort::DeadPort() : socket_(socket(AF_INET, SOCK_STREAM, 0)), port_(BindLoopback(socket_)) {}

DeadPort::~DeadPort() { close(socket_); }

ScopedVariable::ScopedVariable(const char* name, const std::string& value)
    : name_(name), before_(EnvironmentVariable(name)) {
  SetVariable(name, value);
}

ScopedVariable::~ScopedVariable() { SetVariable(name_, before_); }

}  // namespace cineloom
