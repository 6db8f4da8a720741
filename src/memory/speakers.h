#pragma once

namespace cineloom {

class Memory;

// Names the speaker of each line that the subtitles do not: by lips, and then by voice. A face that
// the subtitles name takes that name, and a voice that belongs to no face becomes a new character.
void NameSpeakers(Memory& memory);

// Names the lines that sound like exactly one character, and that have no speaker yet.
void NameLinesByVoice(Memory& memory);

}  // namespace cineloom
