#include "memory/identify_bodies.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "schema/memory.pb.h"

namespace cineloom {
namespace {

// What scores less is often no person, and its embedding may resemble anybody's.
constexpr float kCredibleBodyScore = 0.6F;

auto InShots(std::vector<PersonTrack>& tracks, int first, int count) {
  return std::span(std::ranges::lower_bound(tracks, first, {}, &PersonTrack::shot),
                   std::ranges::lower_bound(tracks, first + count, {}, &PersonTrack::shot));
}

bool IsElsewhere(int character, const PersonTrack& track, std::vector<PersonTrack>& others) {
  return std::ranges::any_of(InShots(others, track.shot, 1), [&](const PersonTrack& other) {
    return other.character == character && Coincide(track, other);
  });
}

// The character that most sightings of the body's face show; -1 if none has a clear lead.
int OwnerOf(const std::vector<int>& faces, const Tracks& tracks) {
  std::map<int, float> votes;
  for (const int face : faces) ++votes[tracks.faces[face].character];
  BestMatch best;
  for (const auto& [character, count] : votes) {
    if (character >= 0) best.Offer(character, count);
  }
  return best.Sure(1);
}

// People in uniform have like bodies, so a plain view of another face outweighs them.
bool ShowsAnotherFace(const Memory& memory, const PersonTrack& face, int character) {
  const bool frontal = std::ranges::any_of(face.rows, [&](int row) {
    const FaceSighting& sighting = memory.observed().faces(row);
    return !sighting.embedding().empty() && sighting.turn() < 0.5F && sighting.score() > 0.8F;
  });
  return frontal && Similarity(face.print, memory.characters(character).face_print()) <
                        memory.observed().likeness().face() / 2;
}

void MatchWithin(const Event& event, const Memory& memory, Tracks& tracks) {
  const auto bodies = InShots(tracks.bodies, event.first_shot(), event.shot_count());
  // In uniforms or in the dark everybody looks alike. Those seen beside an anchor show how much,
  // and a match must do better than they.
  std::vector<std::pair<const PersonTrack*, float>> anchors;
  for (const PersonTrack& body : bodies) {
    if (body.character < 0) continue;
    float others = -1;
    for (const PersonTrack& other : InShots(tracks.bodies, body.shot, 1)) {
      if (&other != &body && Coincide(body, other))
        others = std::max(others, Similarity(body.print, other.print));
    }
    anchors.emplace_back(&body, others);
  }
  for (PersonTrack& body : bodies) {
    if (body.character >= 0 || body.score < kCredibleBodyScore) continue;
    BestMatch best;
    for (const auto& [anchor, others] : anchors) {
      const float similarity = Similarity(body.print, anchor->print);
      if (similarity >= others + BestMatch::kLeastLead) best.Offer(anchor->character, similarity);
    }
    const int character = best.Sure(memory.observed().likeness().body());
    if (character < 0 || IsElsewhere(character, body, tracks.bodies) ||
        IsElsewhere(character, body, tracks.faces)) {
      continue;
    }
    const auto another = [&](int face) {
      return tracks.faces[face].character >= 0 ||
             ShowsAnotherFace(memory, tracks.faces[face], character);
    };
    if (std::ranges::none_of(tracks.faces_of_body[&body - tracks.bodies.data()], another))
      body.character = character;
  }
}

}  // namespace

void IdentifyBodies(const Memory& memory, Tracks& tracks) {
  for (size_t body = 0; body < tracks.bodies.size(); ++body)
    tracks.bodies[body].character = OwnerOf(tracks.faces_of_body[body], tracks);
  for (const Event& event : memory.events()) MatchWithin(event, memory, tracks);
  for (size_t body = 0; body < tracks.bodies.size(); ++body) {
    const int character = tracks.bodies[body].character;
    for (const int index : tracks.faces_of_body[body]) {
      PersonTrack& face = tracks.faces[index];
      if (character >= 0 && face.character < 0 && !IsElsewhere(character, face, tracks.faces) &&
          !ShowsAnotherFace(memory, face, character)) {
        face.character = character;
      }
    }
  }
}

}  // namespace cineloom
