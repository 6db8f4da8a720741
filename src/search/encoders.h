#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace cineloom {

class Toolkit;

// Turns a text or a JPEG into an embedding of length 1, on any number of threads at once.
struct Encoder {
  // Differs between models whose embeddings differ.
  std::string key;
  // The cosine with a query from which something counts as found.
  float threshold = 0;
  // Empty if there is no such model.
  std::function<std::vector<float>(std::string_view)> embed;
};

// Each has its query's encoder, which gives embeddings of length 1 or less.
struct Encoders {
  Encoder text = {};
  Encoder text_query = {};
  // For single words, of films and queries alike.
  Encoder word = {};
  Encoder picture = {};
  Encoder picture_query = {};
};

// Loads each model only when it is first used.
Encoders EncodersOf(const Toolkit& toolkit);

}  // namespace cineloom
