#include "media/disposable.h"

#include <algorithm>
#include <array>
#include <vector>

#include "media/libav.h"

namespace cineloom {
namespace {

using NalBytes = std::span<const uint8_t>;

// Empty if the lengths do not add up.
std::vector<NalBytes> SplitByLengths(NalBytes rest, size_t length_bytes) {
  std::vector<NalBytes> units;
  while (!rest.empty()) {
    if (rest.size() <= length_bytes) return {};
    size_t length = 0;
    for (const uint8_t byte : rest.first(length_bytes)) length = length << 8 | byte;
    rest = rest.subspan(length_bytes);
    if (length == 0 || length > rest.size()) return {};
    units.push_back(rest.first(length));
    rest = rest.subspan(length);
  }
  return units;
}

// Each runs to the end of the bytes, since only heads are read.
std::vector<NalBytes> SplitByStartCodes(NalBytes rest) {
  constexpr std::array<uint8_t, 3> kStartCode{0, 0, 1};
  std::vector<NalBytes> units;
  while (!(rest = {std::ranges::search(rest, kStartCode).end(), rest.end()}).empty())
    units.push_back(rest);
  return units;
}

enum class NalUse { kDisposablePicture, kRemark, kNeeded };

// ITU-T H.264, table 7-1.
NalUse UseOfH264(uint8_t head) {
  constexpr int kSlice = 1;
  constexpr std::array kRemarks{6, 9, 12};                // SEI, delimiter, filler.
  if (head == kSlice) return NalUse::kDisposablePicture;  // So nal_ref_idc is 0.
  return std::ranges::count(kRemarks, head) > 0 ? NalUse::kRemark : NalUse::kNeeded;
}

// ITU-T H.265, table 7-1.
NalUse UseOfHevc(uint8_t head) {
  constexpr std::array kUnreferenced{0, 6, 8};    // TRAIL_N, RADL_N, RASL_N.
  constexpr std::array kRemarks{35, 38, 39, 40};  // Delimiter, filler, SEI.
  if (std::ranges::count(kUnreferenced, head >> 1) > 0) return NalUse::kDisposablePicture;
  return std::ranges::count(kRemarks, head >> 1) > 0 ? NalUse::kRemark : NalUse::kNeeded;
}

// A higher layer may refer to a picture that its own does not.
bool HasOneTemporalLayer(NalBytes parameter_sets) {
  constexpr int kSequenceParameters = 33;
  return std::ranges::any_of(SplitByStartCodes(parameter_sets), [](NalBytes unit) {
    return unit.size() > 2 && unit[0] >> 1 == kSequenceParameters && (unit[2] >> 1 & 7) == 0;
  });
}

}  // namespace

std::optional<DisposableTest> DisposableTest::For(const AVCodecParameters& stream) {
  if (stream.field_order > AV_FIELD_PROGRESSIVE) return std::nullopt;
  // The records avcC and hvcC (ISO/IEC 14496-15) begin with their version.
  const NalBytes extra(stream.extradata, stream.extradata_size);
  const bool has_record = extra.size() > 4 && extra[0] == 1;
  if (stream.codec_id == AV_CODEC_ID_H264)
    return DisposableTest(false, has_record ? (extra[4] & 3) + 1 : 0);
  if (stream.codec_id != AV_CODEC_ID_HEVC) return std::nullopt;
  constexpr size_t kLayersAndLength = 21;
  if (!has_record && HasOneTemporalLayer(extra)) return DisposableTest(true, 0);
  if (has_record && extra.size() > kLayersAndLength && (extra[kLayersAndLength] >> 3 & 7) == 1)
    return DisposableTest(true, (extra[kLayersAndLength] & 3) + 1);
  return std::nullopt;
}

bool DisposableTest::operator()(std::span<const uint8_t> packet) const {
  bool has_picture = false;
  for (const NalBytes unit :
       length_bytes_ > 0 ? SplitByLengths(packet, length_bytes_) : SplitByStartCodes(packet)) {
    const NalUse use = hevc_ ? UseOfHevc(unit[0]) : UseOfH264(unit[0]);
    if (use == NalUse::kNeeded) return false;
    has_picture |= use == NalUse::kDisposablePicture;
  }
  return has_picture;
}

}  // namespace cineloom
