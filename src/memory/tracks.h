#pragma once

#include <cstdint>
#include <vector>

#include "memory/embeddings.h"

namespace cineloom {

class Memory;

// One face or body, followed through a shot.
struct PersonTrack {
  int shot = 0;
  // Of Observed.faces or Observed.objects.
  std::vector<int> rows;
  int64_t start_ticks = 0;
  int64_t end_ticks = 0;
  // The mean of its embeddings, and how much evidence that is; empty and 0 if it has none.
  Embedding print;
  float weight = 0;
  // The detector's, for its surest sighting.
  float score = 0;
  // In Memory.characters, once it is known.
  int character = -1;
};

// The two are on screen together, and so are two people.
bool Coincide(const PersonTrack& a, const PersonTrack& b);

struct Tracks {
  // Both ordered by shot.
  std::vector<PersonTrack> faces;
  std::vector<PersonTrack> bodies;
  // For each body, the face tracks that were seen on it.
  std::vector<std::vector<int>> faces_of_body;
  // For each face, the times at which it was seen on a body, ascending.
  std::vector<std::vector<int64_t>> body_ticks_of_face;
};

// Joins the sightings of each shot into tracks. It takes the whole film, so seams cannot matter.
Tracks FollowPeople(const Memory& memory);

}  // namespace cineloom
