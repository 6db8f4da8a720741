#include "memory/speakers.h"

#include <algorithm>
#include <map>

#include "memory/characters.h"
#include "memory/voice_groups.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

using HeardLines = std::vector<HeardLine>;

int TalkerOf(const HeardLine& line, const Memory& memory) {
  return line.talker < 0 ? -1 : memory.appearances(line.talker).character();
}

// A stranger whose lips keep moving to the lines of a character without a known face is that one.
void NameFacesByTags(const HeardLines& heard, Memory& memory) {
  for (int person = memory.characters_size() - 1; person >= 0; --person) {
    if (memory.characters(person).origin() != Character::FOUND) continue;
    std::map<int, float> tags;
    float total = 0;
    for (int line = 0; line < memory.lines_size(); ++line) {
      const int tag = memory.lines(line).character();
      if (tag < 0 || TalkerOf(heard[line], memory) != person) continue;
      tags[tag] += heard[line].seconds;
      total += heard[line].seconds;
    }
    constexpr float kLeastSeconds = 2;
    for (const auto& [tag, seconds] : tags) {
      if (seconds >= std::max(kLeastSeconds, 0.75F * total) &&
          memory.characters(tag).face_print().empty())
        MergeCharacter(person, tag, memory);
    }
  }
}

void SetSpeaker(int character, Line::Basis basis, Line& line) {
  line.set_character(character);
  line.set_basis(basis);
}

void SetVoicePrint(const Voice& voice, Character& character) {
  character.mutable_voice_print()->Assign(voice.print.begin(), voice.print.end());
}

// K-means over the anchors gives the voiceprints, and finds the lips that moved to another's voice.
void LearnVoices(const HeardLines& heard, Memory& memory) {
  std::map<int, std::vector<int>> anchors;
  for (int line = 0; line < memory.lines_size(); ++line) {
    const int character = memory.lines(line).character();
    if (character >= 0 && !heard[line].voice.empty()) anchors[character].push_back(line);
  }
  std::vector<std::vector<int>> groups;
  groups.reserve(anchors.size());
  for (const auto& [character, lines] : anchors) groups.push_back(lines);
  auto owner = anchors.begin();
  for (const Voice& voice : SettleVoices(heard, groups)) {
    const int character = (owner++)->first;
    SetVoicePrint(voice, *memory.mutable_characters(character));
    for (const int index : voice.lines) {
      Line& line = *memory.mutable_lines(index);
      if (line.basis() == Line::LIPS && line.character() != character)
        SetSpeaker(-1, Line::TAG, line);
    }
  }
}

void MatchVoices(const HeardLines& heard, Memory& memory) {
  for (int index = 0; index < memory.lines_size(); ++index) {
    Line& line = *memory.mutable_lines(index);
    if (line.character() >= 0) continue;
    BestMatch best;
    for (int character = 0; character < memory.characters_size(); ++character)
      best.Offer(character,
                 Similarity(heard[index].voice, memory.characters(character).voice_print()));
    const int character = best.Sure(memory.observed().likeness().voice());
    if (character >= 0) SetSpeaker(character, Line::VOICE, line);
  }
}

// As a narrator is. One or two stray lines may well be a known character's, shouted or whispered.
bool IsStranger(const Voice& voice, const HeardLines& heard, const Memory& memory) {
  constexpr size_t kLeastLines = 3;
  constexpr float kLeastSeconds = 5;
  const auto is_named = [&](int line) { return memory.lines(line).character() >= 0; };
  const auto may_be_in_view = [&](int line) {
    return std::ranges::any_of(heard[line].suspects, [&](int appearance) {
      const int character = memory.appearances(appearance).character();
      return character >= 0 && memory.characters(character).voice_print().empty();
    });
  };
  return voice.lines.size() >= kLeastLines && voice.seconds >= kLeastSeconds &&
         std::ranges::none_of(voice.lines, is_named) &&
         3 * std::ranges::count_if(voice.lines, may_be_in_view) < std::ssize(voice.lines);
}

}  // namespace

void NameSpeakers(Memory& memory) {
  const HeardLines heard = HearLines(memory);
  NameFacesByTags(heard, memory);
  for (int line = 0; line < memory.lines_size(); ++line) {
    const int talker = TalkerOf(heard[line], memory);
    if (talker >= 0 && memory.lines(line).character() < 0)
      SetSpeaker(talker, Line::LIPS, *memory.mutable_lines(line));
  }
  LearnVoices(heard, memory);
  MatchVoices(heard, memory);

  int number = 0;
  for (const Voice& voice : GroupVoices(heard, memory.observed().likeness().voice())) {
    ++number;
    for (const int line : voice.lines) memory.mutable_lines(line)->set_voice(number);
    if (!IsStranger(voice, heard, memory)) continue;
    for (const int line : voice.lines)
      SetSpeaker(memory.characters_size(), Line::VOICE, *memory.mutable_lines(line));
    Character& stranger = *memory.add_characters();
    stranger.set_origin(Character::FOUND);
    SetVoicePrint(voice, stranger);
  }
}

void NameLinesByVoice(Memory& memory) { MatchVoices(HearLines(memory), memory); }

}  // namespace cineloom
