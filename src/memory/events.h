#pragma once

namespace cineloom {

class Memory;

// Raise it when the same evidence would give other events.
inline constexpr int kEventsVersion = 3;

// docs/events.md explains the model, and shows how little these matter.
struct EventModel {
  // How many of the earlier shots of its event a shot may resemble.
  int recalled_shots = 8;
  // As how many such shots the rest of the film counts.
  double novelty = 2;
  // Before any evidence, a film of T seconds has this many times the square root of T boundaries.
  double density = 3;
  // How likely a boundary is during a line, against during silence.
  double in_speech = 0.2;
  // The logarithm of how much likelier a boundary is at a fade. A dissolve has half of it.
  double at_fade = 2;
};

// Groups the shots into events by whatever the memory has of picture, cast, dialogue and sound. It
// fills only their times and shots.
void GroupEvents(Memory& memory, const EventModel& model = {});

}  // namespace cineloom
