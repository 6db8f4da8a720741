#pragma once

#include <string>
#include <string_view>

namespace cineloom {

// What a subtitle file's name says after the film's own.
struct SidecarTags {
  // ISO 639-1; empty when the name gives none.
  std::string language;
  bool descriptions = false;
  bool forced = false;
  bool commentary = false;
  // For the deaf and hard of hearing: sounds are written out too.
  bool sdh = false;
  // Some word is none of the above, so the file may be meant for something else.
  bool unknown = false;
};

// Reads the part between the film's name and the extension, such as ".en.forced" or "_zh-Hans".
SidecarTags ParseSidecarTags(std::string_view text);

}  // namespace cineloom
