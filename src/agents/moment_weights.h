#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cineloom {

// Named numbers that describe something. Things of one kind have the same names in the same order.
class Features {
 public:
  void Add(const char* name, float value) {
    names_.push_back(name);
    values_.push_back(value);
  }
  void Clear() {
    names_.clear();
    values_.clear();
  }

  const std::vector<const char*>& names() const { return names_; }
  const std::vector<float>& values() const { return values_; }

 private:
  std::vector<const char*> names_;
  std::vector<float> values_;
};

// A weighted sum of features.
struct Weighting {
  // In the order of the features' names; 0 for a feature that it does not have.
  std::vector<float> For(const Features& features) const;
  float Sum(const Features& features) const;

  std::vector<std::pair<std::string, float>> weights;
};

// How the built-in reasoner weighs evidence; configs/reasoner.yaml explains it.
struct MomentWeights {
  struct Set {
    Weighting stretch;
    Weighting deed;
    Weighting terse;
    Weighting unrelated;
    Weighting absent;
    Weighting other_actor;
  };

  static const MomentWeights& BuiltIn();
  explicit MomentWeights(const std::string& yaml);

  std::string hash;
  Set meaning;
  Set keywords;
  // Words for things and for notions, between which a word's concreteness is measured.
  std::vector<std::string> things;
  std::vector<std::string> notions;
};

}  // namespace cineloom
