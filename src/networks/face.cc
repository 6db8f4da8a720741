#include "networks/face.h"

#include <algorithm>
#include <complex>

#include "schema/toolkit.pb.h"

namespace cineloom {
namespace {

// With points as complex numbers, a turn and a scale together are one multiplication.
using Complex = std::complex<float>;

Complex AsComplex(Point point) { return {point.x, point.y}; }

}  // namespace

float TurnOf(const Face& face) {
  const Complex left = AsComplex(face.landmarks[0]);
  const Complex eyes = AsComplex(face.landmarks[1]) - left;
  constexpr float kMost = 4;
  if (std::norm(eyes) < 1) return kMost;
  return std::min(kMost, std::abs(2 * ((AsComplex(face.landmarks[2]) - left) / eyes).real() - 1));
}

Affine Align(const Face& face, const Model& recognition) {
  const int count = static_cast<int>(face.landmarks.size());
  const auto wanted = [&](int i) {
    return Complex(recognition.landmarks(2 * i), recognition.landmarks(2 * i + 1));
  };
  Complex from_centre;
  Complex to_centre;
  for (int i = 0; i < count; ++i) {
    from_centre += wanted(i) / static_cast<float>(count);
    to_centre += AsComplex(face.landmarks[i]) / static_cast<float>(count);
  }
  Complex product;
  float spread = 0;
  for (int i = 0; i < count; ++i) {
    product += std::conj(wanted(i) - from_centre) * (AsComplex(face.landmarks[i]) - to_centre);
    spread += std::norm(wanted(i) - from_centre);
  }
  const Complex factor = product / spread;
  const Complex shift = to_centre - factor * from_centre;
  return {factor.real(), -factor.imag(), shift.real(), factor.imag(), factor.real(), shift.imag()};
}

}  // namespace cineloom
