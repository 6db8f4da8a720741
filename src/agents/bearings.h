#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "agents/beats.h"
#include "agents/moment_query.h"

namespace cineloom {

struct Encoders;

// Embeds the parts of one instruction, each once. Without a model, every embedding is empty.
class Embedder {
 public:
  explicit Embedder(const Encoders& encoders) : encoders_(encoders) {}

  const std::vector<float>& Text(const std::string& text);
  const std::vector<float>& Word(const std::string& word);
  // How well the model knows the word, from 0 to 1; 1 without a model.
  float Familiarity(const std::string& word);

 private:
  const Encoders& encoders_;
  std::map<std::string, std::vector<float>> texts_;
  std::map<std::string, std::vector<float>> words_;
};

// A number for each beat of a film.
using Trace = std::vector<float>;

// The most of `trace` within so many seconds of each beat.
Trace Spread(const Beats& beats, const Trace& trace, float seconds);

// How each beat of one film bears on a query.
struct Bearings {
  Bearings(const Beats& beats, const MomentQuery& query, Embedder& embedder);

  const Beats* beats;
  // For each word: how nearly the beat has it, from 0 to 1; that times the word's rarity in the
  // film; and the same for its very stem alone.
  std::vector<Trace> nearness;
  std::vector<Trace> words;
  std::vector<Trace> stems;
  // The sum of `words`, over the root of their number.
  Trace wording;
  // How many of the query's pairs of words it has.
  Trace pairs;
  // Cosines with the query, without and with its names, and with each clause.
  Trace meaning;
  Trace named_meaning;
  std::vector<Trace> clauses;
  // 1 where a quotation starts; empty if the film has none of them.
  Trace quoted;

  // The query's people who are in the cast, and how many are not.
  std::vector<int> cast;
  int outsiders = 0;
  // For each of the cast, 1 where they take part or are seen, and where they are at least named.
  std::vector<Trace> involved;
  std::vector<Trace> named;

  // What the beat is worth by itself, whoever is in it.
  float Relevance(int beat) const { return wording[beat] + meaning[beat]; }
};

}  // namespace cineloom
