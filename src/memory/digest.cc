#include "memory/digest.h"

#include <algorithm>

#include "schema/memory.pb.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

constexpr size_t kMaxSummaryBytes = 400;

// Cue times are rough, so one that only grazes the stretch does not count.
template <typename Timed>
bool Belongs(const Timed& timed, int64_t start, int64_t end) {
  const int64_t shared = std::min(end, timed.end_ticks()) - std::max(start, timed.start_ticks());
  return shared > 0 && shared * 4 >= std::min(end - start, timed.end_ticks() - timed.start_ticks());
}

}  // namespace

Digest DigestOf(const Memory& memory, int64_t start_ticks, int64_t end_ticks) {
  Digest digest;
  const auto say = [&](const std::string& text) {
    digest.summary += (digest.summary.empty() ? "" : " ") + text;
  };
  for (const Appearance& seen : memory.appearances()) {
    if (seen.character() < 0 || seen.start_ticks() >= end_ticks || seen.end_ticks() <= start_ticks)
      continue;
    const std::string& name = memory.characters(seen.character()).name();
    if (std::ranges::count(digest.characters, name) == 0) digest.characters.push_back(name);
  }
  for (const Cue& cue : memory.cues()) {
    if (Belongs(cue, start_ticks, end_ticks) &&
        memory.tracks(cue.track()).role() == Track::DESCRIPTION) {
      say(cue.text());
    }
  }
  for (const Line& line : memory.lines()) {
    if (!Belongs(line, start_ticks, end_ticks)) continue;
    if (line.character() >= 0) {
      const std::string& name = memory.characters(line.character()).name();
      say(name + ":");
      if (std::ranges::count(digest.speakers, name) == 0) digest.speakers.push_back(name);
    }
    say("“" + line.text() + "”");
  }
  if (digest.summary.size() > kMaxSummaryBytes) {
    digest.summary = std::string(Utf8Prefix(digest.summary, kMaxSummaryBytes)) + "…";
  }
  return digest;
}

}  // namespace cineloom
