#include "memory/text_rows.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>
#include <regex>
#include <utility>

#include "schema/film_time.h"
#include "text/scan.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

constexpr float kLeastScore = 0.7F;
constexpr double kLongestLapseSeconds = 0.3;
constexpr double kLeastSeamSeconds = 0.2;
// Two readings that are both this sure, and last this long, are believed where they differ.
constexpr float kSureTextScore = 0.98F;
constexpr double kSureSeconds = 0.8;
constexpr size_t kMostReadingsCompared = 8;

std::u32string CodePoints(std::string_view text) {
  std::u32string codes;
  while (!text.empty()) codes += TakeCodePoint(text).value_or(0);
  return codes;
}

std::u32string KeyOf(std::string_view text) {
  std::u32string key = CodePoints(NameKey(text));
  std::erase_if(key, [](char32_t code) { return !IsLetterOrDigit(code); });
  return key;
}

size_t EditDistance(std::u32string_view a, std::u32string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char32_t code : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t best = std::min({diagonal + (code == b[j] ? 0 : 1), row[j] + 1, row[j + 1] + 1});
      diagonal = std::exchange(row[j + 1], best);
    }
  }
  return row.back();
}

bool Alike(std::u32string_view a, std::u32string_view b) {
  return 4 * EditDistance(a, b) <= std::max(a.size(), b.size());
}

bool SamePlace(const Box& a, const Box& b) {
  return SharedArea(a, b) > 0.6F * std::min(a.Area(), b.Area());
}

struct Sighting : TextRow {
  float score = 0;
  double start_seconds = 0;
  double end_seconds = 0;

  double Seconds() const { return end_seconds - start_seconds; }
};

bool Continues(const Sighting& earlier, const Sighting& later) {
  if (!SamePlace(earlier.box, later.box)) return false;
  if (earlier.key == later.key) return true;
  // Both sides of a seam saw the same pictures, so they can only have read them differently.
  if (earlier.end_seconds - later.start_seconds > kLeastSeamSeconds) {
    return 2 * EditDistance(earlier.key, later.key) <=
           std::max(earlier.key.size(), later.key.size());
  }
  const auto sure = [](const Sighting& sighting) {
    return sighting.score >= kSureTextScore && sighting.Seconds() >= kSureSeconds;
  };
  // Sure readings may gain or lose a character, but seldom change one.
  if (sure(earlier) && sure(later) && earlier.key.size() == later.key.size()) return false;
  return Alike(earlier.key, later.key);
}

// The sightings of one row.
using Chain = std::vector<Sighting>;

TextRow Agree(const Chain& chain) {
  struct Vote {
    const Sighting* sighting;
    double weight;
  };
  std::vector<Vote> votes;
  int64_t end_ticks = 0;
  for (const Sighting& sighting : chain) {
    auto vote = std::ranges::find(votes, sighting.text, [](Vote v) { return v.sighting->text; });
    if (vote == votes.end()) vote = votes.insert(vote, {&sighting, 0});
    // A reading is of one picture, so its stay says less than its score.
    vote->weight += std::sqrt(sighting.Seconds()) / (1.02 - std::min(sighting.score, 1.0F));
    end_ticks = std::max(end_ticks, sighting.end_ticks);
  }
  std::ranges::stable_sort(votes, std::greater(), &Vote::weight);
  votes.resize(std::min(votes.size(), kMostReadingsCompared));
  const auto disagreement = [&](const Vote& vote) {
    double sum = 0;
    for (const Vote& other : votes) {
      sum += other.weight * static_cast<double>(EditDistance(CodePoints(vote.sighting->text),
                                                             CodePoints(other.sighting->text)));
    }
    return sum;
  };
  const TextRow& best = *std::ranges::min(votes, {}, disagreement).sighting;
  return {chain[0].start_ticks, end_ticks, best.box, best.text, best.key};
}

std::vector<Sighting> SightingsOf(const Memory& memory) {
  const float aspect = AspectOf(memory);
  std::vector<Sighting> sightings;
  for (const TextSighting& seen : memory.observed().text()) {
    const Box box{seen.x() * aspect, seen.y(), seen.width() * aspect, seen.height()};
    const std::string text = MendReading(seen.text());
    std::u32string key = KeyOf(text);
    // Any shape can pass for one letter or digit.
    if (seen.score() < kLeastScore || text.size() == 1) continue;
    if (key.empty() || seen.end_ticks() <= seen.start_ticks()) continue;
    sightings.push_back({{seen.start_ticks(), seen.end_ticks(), box, text, std::move(key)},
                         seen.score(),
                         SecondsOf(memory.film(), seen.start_ticks()),
                         SecondsOf(memory.film(), seen.end_ticks())});
  }
  std::ranges::stable_sort(sightings, {}, &Sighting::start_ticks);
  return sightings;
}

std::vector<TextRow> JoinSightings(const std::vector<Sighting>& sightings) {
  std::vector<Chain> chains;
  std::vector<size_t> live;
  for (const Sighting& sighting : sightings) {
    std::erase_if(live, [&](size_t chain) {
      return sighting.start_seconds - chains[chain].back().end_seconds > kLongestLapseSeconds;
    });
    const auto latest_first = live | std::views::reverse;
    const auto chain = std::ranges::find_if(
        latest_first, [&](size_t i) { return Continues(chains[i].back(), sighting); });
    if (chain == latest_first.end()) {
      live.push_back(chains.size());
      chains.push_back({sighting});
    } else {
      chains[*chain].push_back(sighting);
    }
  }
  std::vector<TextRow> rows(chains.size());
  std::ranges::transform(chains, rows.begin(), Agree);
  return rows;
}

// "12:30" or "2024-01-05 10:22:07 CAM 2", but not "See you at 12:30."
bool IsClock(const TextRow& row) {
  const auto digits = std::ranges::count_if(row.text, IsAsciiDigit);
  return 2 * digits > std::ssize(row.key) && row.text.find(':') != std::string::npos &&
         row.text.find_last_of(".?!") != row.text.size() - 1;
}

// Guidelines allow a subtitle 7 s. Songs take longer, and UTF-8 gives denser scripts more bytes.
double LongestStaySeconds(const TextRow& row) {
  return 7 + 0.15 * static_cast<double>(row.text.size());
}

// Texts that mostly stay too long, or that are there for much of the film. A faint logo shows only
// against some backgrounds, so its short stays must go too.
std::vector<TextRow> FindFixtures(const std::vector<TextRow>& rows, const Film& film) {
  struct Stays {
    const TextRow* longest = nullptr;
    int count = 0;
    double seconds = 0;
    double overlong_seconds = 0;
  };
  const auto seconds = [&](const TextRow& row) {
    return SecondsOf(film, row.end_ticks - row.start_ticks);
  };
  std::map<std::u32string, Stays> texts;
  for (const TextRow& row : rows) {
    Stays& stays = texts[row.key];
    if (stays.longest == nullptr || seconds(row) > seconds(*stays.longest)) stays.longest = &row;
    ++stays.count;
    stays.seconds += seconds(row);
    if (seconds(row) > LongestStaySeconds(row)) stays.overlong_seconds += seconds(row);
  }
  const double much_seconds = std::max(10.0, SecondsOf(film, film.duration_ticks()) / 4);
  std::vector<TextRow> fixtures;
  for (const auto& [key, stays] : texts) {
    if (3 * stays.overlong_seconds > stays.seconds ||
        (stays.count > 1 && stays.seconds > much_seconds)) {
      fixtures.push_back(*stays.longest);
    }
  }
  return fixtures;
}

// Whether the row is the fixture, or the part of it that could be seen.
bool Shows(const TextRow& row, const TextRow& fixture) {
  if (!SamePlace(row.box, fixture.box)) return false;
  return Alike(row.key, fixture.key) || (3 * row.key.size() > fixture.key.size() &&
                                         fixture.key.find(row.key) != std::string::npos);
}

// A logo in a corner is read as part of a long row that comes close to it.
void CutOff(const TextRow& fixture, TextRow& row) {
  if (!SamePlace(row.box, fixture.box) || row.box.width < 2 * fixture.box.width) return;
  const float right = row.box.x + row.box.width;
  const float fixture_right = fixture.box.x + fixture.box.width;
  const bool leads =
      std::abs(row.box.x - fixture.box.x) < row.box.height && row.key.starts_with(fixture.key);
  const bool trails =
      std::abs(right - fixture_right) < row.box.height && row.key.ends_with(fixture.key);
  if ((!leads && !trails) || row.key == fixture.key) return;

  // The fixture gets as little as will do, so that the row keeps its punctuation.
  const std::string_view text = row.text;
  for (size_t length = 1; length < text.size(); ++length) {
    const size_t cut = leads ? length : text.size() - length;
    const std::string_view part = leads ? text.substr(0, cut) : text.substr(cut);
    if (!IsValidUtf8(part) || KeyOf(part) != fixture.key) continue;
    row.text = OneLine(leads ? text.substr(cut) : text.substr(0, cut));
    break;
  }
  row.key = KeyOf(row.text);
  if (leads) row.box.x = fixture_right;
  row.box.width = (leads ? right : fixture.box.x) - row.box.x;
}

}  // namespace

std::string MendReading(const std::string& text) {
  static const std::regex dots(R"((\.|…)+\.|\.(…)+)");
  static const std::regex stroke(R"((^|[ ".-])l(?= |'(m|ll|ve|d)( |[,.!?]|$)))");
  return std::regex_replace(std::regex_replace(text, dots, "..."), stroke, "$1I");
}

float AspectOf(const Memory& memory) {
  return static_cast<float>(std::max(memory.film().display_width(), 1)) /
         static_cast<float>(std::max(memory.film().display_height(), 1));
}

std::vector<TextRow> PassingRows(const Memory& memory) {
  std::vector<Sighting> sightings = SightingsOf(memory);
  const std::vector<TextRow> fixtures = FindFixtures(JoinSightings(sightings), memory.film());
  for (Sighting& sighting : sightings) {
    for (const TextRow& fixture : fixtures) CutOff(fixture, sighting);
  }
  std::vector<TextRow> rows = JoinSightings(sightings);
  std::erase_if(rows, [&](const TextRow& row) {
    return IsClock(row) ||
           SecondsOf(memory.film(), row.end_ticks - row.start_ticks) > LongestStaySeconds(row) ||
           std::ranges::any_of(fixtures, [&](const TextRow& other) { return Shows(row, other); });
  });
  return rows;
}

}  // namespace cineloom
