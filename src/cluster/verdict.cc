#include "cluster/verdict.h"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <random>
#include <string>

#include "base/environment.h"
#include "base/error.h"
#include "base/files.h"

namespace cineloom {
namespace {

constexpr const char* kBoxVariable = "CINELOOM_VERDICT_BOX";

// An abstract address is no file, so a killed job leaves nothing.
sockaddr_un AbstractAddress(const std::string& name) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  name.copy(&address.sun_path[1], sizeof address.sun_path - 1);
  return address;
}

int DatagramSocket() { return socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0); }

}  // namespace

VerdictBox::VerdictBox() : socket_(DatagramSocket()) {
  const std::string name = fmt::format("cineloom-{}-{:08x}", getpid(), std::random_device()());
  const sockaddr_un address = AbstractAddress(name);
  if (bind(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    throw Error(ErrorKind::kSystem, "cannot make a local socket: " + SystemErrorText(errno));
  setenv(kBoxVariable, name.c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
}

VerdictBox::~VerdictBox() { close(socket_); }

std::optional<int> VerdictBox::Read() const {
  unsigned char code = 0;
  return recv(socket_, &code, 1, 0) == 1 ? std::optional<int>(code) : std::nullopt;
}

void PostVerdict(int exit_code) {
  const std::string name = EnvironmentVariable(kBoxVariable);
  if (name.empty()) return;
  const int sender = DatagramSocket();
  if (sender < 0) return;
  const sockaddr_un address = AbstractAddress(name);
  const auto code = static_cast<unsigned char>(exit_code);
  sendto(sender, &code, 1, 0, reinterpret_cast<const sockaddr*>(&address), sizeof address);
  close(sender);
}

}  // namespace cineloom
