#include "narrative/shot_question.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "memory/shot_times.h"
#include "narrative/reply_forms.h"
#include "perceive/sightings.h"
#include "schema/film_time.h"
#include "schema/llm.pb.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

constexpr int kShotWords = 35;
constexpr int kLinesOfAnEarlierShot = 4;
constexpr size_t kLongestNoteBytes = 600;

// At most `count`, evenly spread.
std::vector<int> Sample(const std::vector<int>& rows, size_t count) {
  count = std::min(count, rows.size());
  std::vector<int> sample(count);
  for (size_t i = 0; i < count; ++i) sample[i] = rows[(2 * i + 1) * rows.size() / (2 * count)];
  return sample;
}

std::map<int, std::string> PlaceFaces(const Memory& memory, const std::vector<Evidence>& shots) {
  constexpr double kReachSeconds = 0.5;
  constexpr std::array kPlaces{"far left", "left", "centre", "right", "far right"};
  const Observed& observed = memory.observed();
  std::map<int, std::multimap<float, int>> faces;
  for (const Appearance& one : memory.appearances()) {
    if (one.character() < 0 || one.faces().empty() || !memory.has_observed()) continue;
    for (const int frame : shots[one.shot()].key_frames) {
      const auto away = [&](int row) {
        return std::abs(observed.faces(row).ticks() - memory.key_frames(frame).ticks());
      };
      const int nearest = std::ranges::min(one.faces(), {}, away);
      const Box box = BoxOf(observed.faces(nearest));
      if (SecondsOf(memory.film(), away(nearest)) <= kReachSeconds)
        faces[frame].emplace(box.x + box.width / 2, one.character());
    }
  }
  std::map<int, std::string> places;
  for (const auto& [frame, row] : faces) {
    std::vector<std::string> parts;
    for (const auto& [x, character] : row) {
      parts.push_back(fmt::format("{} at {}", memory.characters(character).name(),
                                  kPlaces.at(std::clamp(static_cast<int>(x * 5), 0, 4))));
    }
    places[frame] = fmt::format(" ({})", fmt::join(parts, ", "));
  }
  return places;
}

}  // namespace

bool IsBlankShot(const Evidence& evidence, bool with_pictures) {
  return evidence.notes.empty() && evidence.lines.empty() &&
         (!with_pictures || evidence.key_frames.empty());
}

ShotQuestions::ShotQuestions(const Memory& memory, const Teller& teller,
                             const PictureSource& pictures)
    : memory_(memory),
      teller_(teller),
      pictures_(pictures),
      with_pictures_(teller.model.server().pictures_per_request() > 0),
      evidence_(GatherEvidence(memory)),
      places_(PlaceFaces(memory, evidence_)) {}

std::string ShotQuestions::Key(int row) { return fmt::format("shot_{}", row + 1); }

std::string ShotQuestions::EvidenceOf(int row, int most_lines) const {
  const Shot& shot = memory_.shots(row);
  const Evidence& evidence = evidence_[row];
  const double seconds = SecondsOf(memory_.film(), SharedTicks(shot, shot));
  std::string text = fmt::format("Shot {}, {:.0f} s.", row + 1, std::max(1.0, seconds));
  if (!evidence.seen.empty()) text += fmt::format(" Seen: {}.", NamesOf(memory_, evidence.seen));
  // With no picture to check them by, a detector's guesses would only spoil a note.
  if (!shot.objects().empty() && (with_pictures_ || evidence.notes.empty()))
    text += fmt::format(" Objects: {}.", fmt::join(shot.objects(), ", "));
  for (const int note : Sample(evidence.notes, most_lines))
    text += "\nNote: " + AsData(Utf8Prefix(memory_.cues(note).text(), kLongestNoteBytes));
  for (const int line : Sample(evidence.lines, most_lines)) text += "\n" + QuoteLine(memory_, line);
  return text + "\n";
}

Question ShotQuestions::About(Batch batch, Detail detail) const {
  const Server& server = teller_.model.server();
  std::vector<PromptPart> parts;
  std::string text;
  if (!with_pictures_) {
    text +=
        "You get no pictures. So give no framing, and no place, look or action that the notes and "
        "lines do not give. Do not remark on what is unknown.\n";
  }
  if (const int first = std::max(0, batch.first - detail.earlier_shots); first < batch.first) {
    text += "EARLIER SHOTS\n";
    for (int row = first; row < batch.first; ++row)
      text += EvidenceOf(row, std::min(detail.lines, kLinesOfAnEarlierShot));
  }
  text += "SHOTS TO DESCRIBE\n";
  std::vector<std::pair<std::string, Form>> fields;
  for (int row = batch.first; row < batch.end(); ++row) {
    if (IsBlank(row)) continue;
    fields.emplace_back(Key(row), TextForm(kShotWords));
    text += EvidenceOf(row, detail.lines);
    const int pictures = std::min(detail.pictures, server.pictures_per_request());
    for (const int frame : Sample(evidence_[row].key_frames, pictures)) {
      const auto place = places_.find(frame);
      text += fmt::format("Picture of shot {}{}:", row + 1,
                          place == places_.end() ? "" : place->second);
      parts.emplace_back().text = std::exchange(text, "");
      PromptPart& picture = parts.emplace_back();
      const int side = server.picture_side();
      picture.picture_key = fmt::format("{}@{}x{}", memory_.film().fingerprint(),
                                        memory_.key_frames(frame).ticks(), side);
      picture.jpeg = [this, frame, side] { return pictures_(frame, side); };
    }
  }
  if (!text.empty()) parts.emplace_back().text = std::move(text);
  return MakeQuestion("shots", teller_.Prompt("describe"), std::move(parts), ObjectForm(fields),
                      memory_);
}

}  // namespace cineloom
