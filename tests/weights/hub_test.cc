#include <arpa/inet.h>
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>

#include "base/files.h"
#include "net/retries.h"
#include "support/test_files.h"
#include "weights/toolkit.h"

namespace cineloom {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// The hub is a port on loopback that nobody serves. tests/end_to_end/test_models.py has a live one.
class DeadHubTest : public testing::Test {
 protected:
  void SetUp() override {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address;
    ASSERT_EQ(bind(port, reinterpret_cast<sockaddr*>(&address), size), 0);
    ASSERT_EQ(getsockname(port, reinterpret_cast<sockaddr*>(&address), &size), 0);
    Set("HF_ENDPOINT", "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port)));
    Set("HF_HUB_OFFLINE", "0");
    Set("no_proxy", "*");
    Set("CINELOOM_HOME", home.path());
  }

  void TearDown() override { close(port); }

  static void Set(const char* name, const std::string& value) {
    setenv(name, value.c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
  }

  void ExpectTheDefaultToGoOn(const std::string& cause) const {
    const Toolkit toolkit = ChooseToolkit({});
    ASSERT_EQ(toolkit.lacks_size(), 5);
    for (const Lack& lack : toolkit.lacks()) {
      EXPECT_THAT(lack.text(), AllOf(HasSubstr(cause), HasSubstr("`cineloom models fetch`")));
    }
    EXPECT_THAT(ListFolder(home.path() / "models"), testing::IsEmpty());
  }

  ScratchFolder home;
  int port = socket(AF_INET, SOCK_STREAM, 0);
};

TEST_F(DeadHubTest, OneThatIsDownIsPassedOver) { ExpectTheDefaultToGoOn("cannot be reached"); }

TEST_F(DeadHubTest, OneThatIsSilentIsAskedOnlyOnce) {
  ASSERT_EQ(listen(port, 8), 0);
  ExpectTheDefaultToGoOn("does not answer");
  fcntl(port, F_SETFL, O_NONBLOCK);
  EXPECT_EQ(close(accept(port, nullptr, nullptr)), 0);
  EXPECT_EQ(accept(port, nullptr, nullptr), -1);
}

}  // namespace
}  // namespace cineloom
