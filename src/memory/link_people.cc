#include "memory/link_people.h"

#include <algorithm>
#include <map>
#include <set>

#include "memory/characters.h"
#include "memory/identify_bodies.h"
#include "memory/shot_times.h"
#include "memory/speakers.h"
#include "networks/yolox.h"

namespace cineloom {
namespace {

void AddAppearance(const PersonTrack& track, Appearance::View view, Memory& memory) {
  Appearance& appearance = *memory.add_appearances();
  appearance.set_shot(track.shot);
  appearance.set_character(track.character);
  appearance.set_start_ticks(track.start_ticks);
  appearance.set_end_ticks(track.end_ticks);
  appearance.set_view(view);
  if (view == Appearance::FACE)
    appearance.mutable_faces()->Assign(track.rows.begin(), track.rows.end());
}

void AddAppearances(const Tracks& tracks, Memory& memory) {
  for (const PersonTrack& face : tracks.faces) {
    // An unknown face that was seen only once is more often a pattern than a person.
    if (face.character >= 0 || face.rows.size() > 1) AddAppearance(face, Appearance::FACE, memory);
  }
  for (const PersonTrack& body : tracks.bodies) {
    if (body.character >= 0) AddAppearance(body, Appearance::BODY, memory);
  }
  auto& appearances = *memory.mutable_appearances();
  std::stable_sort(appearances.pointer_begin(), appearances.pointer_end(),
                   [](const Appearance* a, const Appearance* b) { return a->shot() < b->shot(); });
}

void ListObjects(Memory& memory) {
  std::map<int, std::set<std::string>> labels;
  for (const ObjectSighting& object : memory.observed().objects()) {
    if (object.label() != kPersonLabel)
      labels[ShotAt(memory, object.ticks())].insert(object.label());
  }
  for (const auto& [shot, names] : labels)
    memory.mutable_shots(shot)->mutable_objects()->Assign(names.begin(), names.end());
}

}  // namespace

void LinkPeople(const std::vector<Reference>& references, Memory& memory) {
  ListObjects(memory);
  Tracks tracks = FollowPeople(memory);
  IdentifyFaces(references, tracks, memory);
  IdentifyBodies(memory, tracks);
  AddAppearances(tracks, memory);
  CountScreenTime(memory);
  NameSpeakers(memory);
  LabelStrangers(memory);
}

}  // namespace cineloom
