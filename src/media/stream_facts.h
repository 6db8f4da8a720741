#pragma once

#include <string>
#include <string_view>

#include "base/time.h"
#include "media/libav.h"

namespace cineloom {

class Film;
class Media;
class Memory;

// Whether a picture uses the PQ or HLG curve.
bool IsHdr(const AVFrame& frame);

// What the frame says, or else what players take it for.
AVColorSpace ColourSpaceOf(const AVFrame& frame);

// Records the rotation and mirroring that the stream asks for, if there is one, or else the frame.
void DescribeOrientation(const AVStream* video, const AVFrame& first, Media& media);

// Records the picture's codec, shape and orientation, from its stream and its first frame.
void DescribePicture(AVFormatContext& input, AVStream& video, AVFrame& first, Film& film,
                     Media& media);

// The rate that the container states if the pictures bear it out, else the one that they show.
Rational UsualRate(AVFormatContext& input, AVStream& video, Time usual_step, bool interlaced);

// A stream's language as ISO 639-1; empty when unknown.
std::string StreamLanguage(const AVStream& stream);

// Whether the stream has one of these flags, or that lower-case word in its title. Many rips set
// only the title.
bool IsMarked(const AVStream& stream, int dispositions, std::string_view word);

// Records the main sound track: not a commentary or an audio description, in `language` if there is
// such a one, and the default if one is marked. Warns if it is not what the user expects.
void DescribeSound(const AVFormatContext& input, const std::string& language, Memory& memory);

}  // namespace cineloom
