#include "memory/tracks.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "memory/shot_times.h"
#include "networks/yolox.h"
#include "perceive/pairing.h"
#include "perceive/sightings.h"

namespace cineloom {
namespace {

// Takes the rows picture by picture, and continues the tracks of the same shot that were seen
// within `patience` ticks. `affinity(sighting, track)` is as PairUp wants it.
template <typename Table, typename Affinity, typename Weight>
std::vector<PersonTrack> Follow(const Memory& memory, const Table& table,
                                const std::vector<int>& rows, int64_t patience,
                                const Affinity& affinity, const Weight& weight) {
  std::vector<PersonTrack> tracks;
  std::vector<int> open;
  for (auto first = rows.begin(); first != rows.end();) {
    const int64_t ticks = table[*first].ticks();
    const auto end =
        std::find_if(first, rows.end(), [&](int row) { return table[row].ticks() != ticks; });
    const int shot = ShotAt(memory, ticks);
    std::erase_if(open, [&](int track) {
      return tracks[track].shot != shot ||
             ticks - table[tracks[track].rows.back()].ticks() > patience;
    });
    const std::vector<int> partners = PairUp(end - first, open.size(), [&](int now, int before) {
      return affinity(table[first[now]], tracks[open[before]]);
    });
    for (const int partner : partners) {
      if (partner < 0) {
        open.push_back(static_cast<int>(tracks.size()));
        tracks.emplace_back().shot = shot;
      }
      PersonTrack& track = tracks[partner < 0 ? open.back() : open[partner]];
      const auto& sighting = table[*first];
      track.rows.push_back(*first++);
      track.score = std::max(track.score, sighting.score());
      if (sighting.embedding().empty()) continue;
      Accumulate(sighting.embedding(), weight(sighting), track.print);
      track.weight += weight(sighting);
    }
  }
  for (PersonTrack& track : tracks) track.print = Normalised(std::move(track.print));
  return tracks;
}

// A track lasts until half way to the searches that did not find it, or else to the shot's ends.
template <typename Table, typename Times>
void SetTimes(const Memory& memory, const Table& table, const Times& searches,
              std::vector<PersonTrack>& tracks) {
  for (PersonTrack& track : tracks) {
    const Shot& shot = memory.shots(track.shot);
    const int64_t first = table[track.rows.front()].ticks();
    const int64_t last = table[track.rows.back()].ticks();
    const auto from = std::ranges::lower_bound(searches, first);
    const auto after = std::ranges::upper_bound(searches, last);
    track.start_ticks = from != searches.begin() && from[-1] >= shot.start_ticks()
                            ? std::midpoint(from[-1], first)
                            : shot.start_ticks();
    track.end_ticks = after != searches.end() && *after < shot.end_ticks()
                          ? std::midpoint(*after, last)
                          : shot.end_ticks();
  }
}

std::vector<PersonTrack> FollowFaces(const Memory& memory) {
  const auto& faces = memory.observed().faces();
  std::vector<int> rows(faces.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<PersonTrack> tracks = Follow(
      memory, faces, rows, memory.film().ticks_per_second(),
      [&](const FaceSighting& face, const PersonTrack& track) {
        return FaceAffinity(BoxOf(face), BoxOf(faces[track.rows.back()]));
      },
      [](const FaceSighting& face) {
        return std::max(face.score(), 0.1F) / (1 + std::abs(face.turn()));
      });
  SetTimes(memory, faces, memory.observed().face_search_ticks(), tracks);
  return tracks;
}

std::vector<PersonTrack> FollowBodies(const Memory& memory) {
  const auto& objects = memory.observed().objects();
  std::vector<int> rows;
  for (int row = 0; row < objects.size(); ++row) {
    if (objects[row].label() == kPersonLabel) rows.push_back(row);
  }
  // Bodies are seen seconds apart, so their look counts for more than their place.
  std::vector<PersonTrack> tracks = Follow(
      memory, objects, rows, 5 * memory.film().ticks_per_second(),
      [&](const ObjectSighting& body, const PersonTrack& track) {
        const float overlap = Overlap(BoxOf(body), BoxOf(objects[track.rows.back()]));
        if (body.embedding().empty() || track.print.empty()) return overlap - 0.5F;
        return Similarity(body.embedding(), Normalised(track.print)) + overlap / 4 -
               memory.observed().likeness().body();
      },
      [](const ObjectSighting& body) { return body.score(); });
  for (PersonTrack& track : tracks) {
    const Shot& shot = memory.shots(track.shot);
    const int64_t second = memory.film().ticks_per_second();
    track.start_ticks = std::max(shot.start_ticks(), objects[track.rows.front()].ticks() - second);
    track.end_ticks = std::min(shot.end_ticks(), objects[track.rows.back()].ticks() + second);
  }
  return tracks;
}

// Above 0 if the face may be the body's, and the more the nearer it is to the middle of its top.
float Wears(const Box& body, const Box& face) {
  if (SharedArea(body, face) < 0.7F * face.Area()) return 0;
  const float below_top = (face.y - body.y) / face.height;
  const float off_centre = std::abs(face.Centre().x - body.Centre().x) / body.width;
  return 2 - below_top - off_centre;
}

void JoinFacesToBodies(const Memory& memory, Tracks& tracks) {
  const Observed& observed = memory.observed();
  const auto& searches = observed.face_search_ticks();
  std::vector<int> track_of_face(observed.faces_size());
  for (int track = 0; track < std::ssize(tracks.faces); ++track) {
    for (const int row : tracks.faces[track].rows) track_of_face[row] = track;
  }
  struct Body {
    int track = 0;
    Box box;
  };
  std::map<int64_t, std::vector<Body>> pictures;
  for (int track = 0; track < std::ssize(tracks.bodies); ++track) {
    for (const int row : tracks.bodies[track].rows)
      pictures[observed.objects(row).ticks()].emplace_back(track, BoxOf(observed.objects(row)));
  }
  tracks.faces_of_body.resize(tracks.bodies.size());
  tracks.body_ticks_of_face.resize(tracks.faces.size());
  for (const auto& [ticks, bodies] : pictures) {
    // The search at or after the picture is in its shot more often than the one before.
    const auto search = std::ranges::lower_bound(searches, ticks);
    if (search == searches.end() || ShotAt(memory, *search) != ShotAt(memory, ticks)) continue;
    const auto faces =
        std::ranges::equal_range(observed.faces(), *search, {}, &FaceSighting::ticks);
    const std::vector<int> partners = PairUp(bodies.size(), faces.size(), [&](int body, int face) {
      // NOLINTNEXTLINE(modernize-type-traits): the check mistakes this for a trait.
      return Wears(bodies[body].box, BoxOf(faces[face]));
    });
    for (size_t body = 0; body < bodies.size(); ++body) {
      if (partners[body] < 0) continue;
      const int face = track_of_face[faces.begin() - observed.faces().begin() + partners[body]];
      tracks.faces_of_body[bodies[body].track].push_back(face);
      tracks.body_ticks_of_face[face].push_back(ticks);
    }
  }
}

}  // namespace

bool Coincide(const PersonTrack& a, const PersonTrack& b) {
  return a.start_ticks < b.end_ticks && b.start_ticks < a.end_ticks;
}

Tracks FollowPeople(const Memory& memory) {
  Tracks tracks{FollowFaces(memory), FollowBodies(memory), {}, {}};
  JoinFacesToBodies(memory, tracks);
  return tracks;
}

}  // namespace cineloom
