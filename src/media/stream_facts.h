#pragma once

#include "base/time.h"
#include "media/libav.h"

namespace cineloom {

class Film;
class Media;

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

// Records the main sound track: not a commentary or an audio description, and the default if one is
// marked. False if the film has sound but none that can be decoded.
bool DescribeSound(const AVFormatContext& input, Media& media);

}  // namespace cineloom
