// Times searches of a made-up corpus beside plain reads of memory, for bench/search.py. Each line
// of the output is a name and, for each round, the two times in milliseconds.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <iostream>
#include <stdexcept>

#include "base/environment.h"
#include "made_up_corpus.h"
#include "schema/toolkit.pb.h"
#include "search/searcher.h"
#include "text/strings.h"
#include "weights/toolkit.h"

namespace cineloom {
namespace {

constexpr int kFilms = 80;
constexpr int kShotsPerFilm = 1250;
constexpr size_t kShots = size_t{kFilms} * kShotsPerFilm;
constexpr int kRepeats = 9;

template <typename Work>
double Milliseconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

template <typename Work>
double MedianMilliseconds(const Work& work) {
  std::vector<double> times(kRepeats);
  for (double& time : times) time = Milliseconds(work);
  std::ranges::sort(times);
  return times[kRepeats / 2];
}

// The C library's vector code reads as fast as one core can.
void ReadOnce(const std::string& bytes) {
  const char* volatile data = bytes.data();
  if (std::memchr(data, 0, bytes.size()) != nullptr) throw std::logic_error("the read ended early");
}

void Compare(std::string_view name, const Searcher& searcher, const SearchQuery& query,
             size_t bytes, int rounds) {
  if (searcher.Search(query).empty()) throw std::logic_error("nothing found for " + query.text);
  const std::string embeddings(bytes, 'x');
  std::cout << name;
  for (int round = 0; round < rounds; ++round) {
    const double search = MedianMilliseconds([&] { searcher.Search(query); });
    std::cout << fmt::format("\t{} {}", search, MedianMilliseconds([&] { ReadOnce(embeddings); }));
  }
  std::cout << "\n";
}

std::string Words(std::initializer_list<int> ranks) {
  std::string text;
  for (const int rank : ranks) text += (text.empty() ? "" : " ") + MadeUpWord(rank);
  return text;
}

Encoder RealModel() {
  ToolkitRequest request;
  const std::string folders = EnvironmentVariable("CINELOOM_MODELS");
  for (const std::string_view folder : Split(folders, ':')) {
    if (!folder.empty()) request.folders.emplace_back(folder);
  }
  const Toolkit toolkit = ChooseSearchToolkit(request);
  if (toolkit.has_text_embedding())
    std::cout << "model\t" << toolkit.text_embedding().name() << "\n";
  return EncodersOf(toolkit).text_query;
}

void Run(const std::filesystem::path& archives, int rounds) {
  for (int film = 0; film < kFilms; ++film) WriteMadeUpFilm(archives, film, kShotsPerFilm);
  const Encoder real = RealModel();
  bool with_model = false;
  size_t embedded = 0;
  Encoders encoders;
  encoders.text = {"made-up", 0.36F, [&](std::string_view text) {
                     ++embedded;
                     return EmbedMadeUp(text);
                   }};
  encoders.text_query.embed = [&](std::string_view text) {
    // Only its time matters: made-up words mean nothing to it.
    if (with_model) real.embed("two men argue about a robot on a bridge");
    return EmbedMadeUp(text);
  };
  const double indexing = Milliseconds([&] { const Searcher first(archives, encoders); });
  const size_t all_bytes = embedded * kMadeUpDimensions;
  std::unique_ptr<Searcher> searcher;
  const double loading =
      Milliseconds([&] { searcher = std::make_unique<Searcher>(archives, encoders); });
  std::cout << fmt::format("loading\t{} {}\n", loading, indexing);

  const std::string common = Words({16, 0, 17, 20, 1, 25});
  const std::vector<std::pair<std::string, std::string>> queries{
      {"a rare word", Words({20'000})},
      {"common words", common},
      {"a name and words", "Mc" + Words({100, 60, 0, 400})},
      {"the commonest words", Words({0, 1, 2, 3})},
      {"a common phrase", '"' + Words({16, 0}) + '"'}};
  for (const auto& [name, text] : queries)
    Compare("all/" + name, *searcher, {text}, all_bytes, rounds);
  for (const auto& [name, text] : std::span(queries).first(2)) {
    Compare("shots/" + name, *searcher, {.text = text, .kinds = {HitKind::kShot}},
            kShots * kMadeUpDimensions, rounds);
  }
  const size_t float_bytes = kShots * kMadeUpDimensions * sizeof(float);
  Compare("floats/common words", *searcher, {common}, float_bytes, rounds);
  if (!real.embed) return;
  with_model = true;
  Compare("embedded/to reading all", *searcher, {common}, all_bytes, rounds);
  Compare("embedded/to reading the shots' floats", *searcher, {common}, float_bytes, rounds);
}

}  // namespace
}  // namespace cineloom

int main(int count, char** words) {
  try {
    if (count != 3) throw std::invalid_argument("usage: search_bench EMPTY_FOLDER ROUNDS");
    cineloom::Run(words[1], std::stoi(words[2]));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
  }
}
