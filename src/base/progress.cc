#include "base/progress.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <string>

#include "base/time.h"

namespace cineloom {
namespace {

constexpr int kBarCells = 20;

bool OnTerminal() { return isatty(STDERR_FILENO) != 0; }

size_t TerminalColumns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

// A log that cannot be written must not fail the job.
void Write(std::string_view text) { (void)std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

void Log(std::string_view line) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  Write(OnTerminal() ? fmt::format("{}\n", line) : fmt::format("[{:%H:%M:%S}] {}\n", local, line));
}

Progress::Progress(double total_work)
    : total_(total_work), next_show_seconds_(OnTerminal() ? 0.1 : 1) {}

Progress::~Progress() { EraseBar(); }

double Progress::ElapsedSeconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

double Progress::ShareDone() const { return total_ > 0 ? std::clamp(done_ / total_, 0.0, 1.0) : 1; }

std::optional<double> Progress::SecondsLeft() const {
  const double elapsed = ElapsedSeconds();
  const double share = ShareDone();
  if (share <= 0 || elapsed < 1) return std::nullopt;
  return std::ceil(elapsed * (1 - share) / share);
}

void Progress::EraseBar() {
  if (bar_shown_) Write("\r\x1b[K");
  bar_shown_ = false;
}

void Progress::Say(std::string_view line) {
  EraseBar();
  Log(line);
}

void Progress::Show(std::string_view what) {
  const double elapsed = ElapsedSeconds();
  if (elapsed < next_show_seconds_) return;
  const double share = ShareDone();
  std::string text = fmt::format("{:3.0f}%  {}", std::floor(share * 100), what);
  if (const std::optional<double> left = SecondsLeft())
    text += fmt::format(", about {} left", FormatDuration(*left));
  if (!OnTerminal()) {
    Log(text);
    next_show_seconds_ = elapsed + std::clamp(elapsed / 3, 3.0, 60.0);
    return;
  }
  const std::string filled(static_cast<size_t>(share * kBarCells), '#');
  // A line that wrapped could not be drawn over.
  Write("\r" +
        fmt::format("[{:.<{}}] {}", filled, kBarCells, text).substr(0, TerminalColumns() - 1) +
        "\x1b[K");
  bar_shown_ = true;
  next_show_seconds_ = elapsed + 0.1;
}

}  // namespace cineloom
