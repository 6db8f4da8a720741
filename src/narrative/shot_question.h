#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "memory/evidence.h"
#include "narrative/batches.h"

namespace cineloom {

// A key frame as a JPEG file whose longest side is at most `side`.
using PictureSource = std::function<std::string(int key_frame, int side)>;

// How much a question shows.
struct Detail {
  int earlier_shots = 0;
  // For each shot that it asks about.
  int pictures = 0;
  int lines = 0;
};

// Whether a model would have nothing to describe the shot from, and could only guess.
bool IsBlankShot(const Evidence& evidence, bool with_pictures);

// Words the questions about a film's shots. Its arguments must outlive it and them, but it needs
// the memory's observations only while it is made.
class ShotQuestions {
 public:
  ShotQuestions(const Memory& memory, const Teller& teller, const PictureSource& pictures);

  // The reply has a text under Key(row) for each shot of the batch that is not blank.
  Question About(Batch batch, Detail detail) const;

  bool IsBlank(int row) const { return IsBlankShot(evidence_[row], with_pictures_); }

  static std::string Key(int row);

 private:
  std::string EvidenceOf(int row, int most_lines) const;

  const Memory& memory_;
  const Teller& teller_;
  const PictureSource& pictures_;
  bool with_pictures_;
  std::vector<Evidence> evidence_;
  // By key frame: where each known face is, so that the model can tell who does what.
  std::map<int, std::string> places_;
};

}  // namespace cineloom
