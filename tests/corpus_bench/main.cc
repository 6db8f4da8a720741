// For bench/corpus_index.py: writes a corpus of short films out of real sentences, and compares
// searches through its corpus index with exact ones.

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <iostream>
#include <map>
#include <random>
#include <stdexcept>

#include "archive/archive.h"
#include "base/environment.h"
#include "base/files.h"
#include "compute/vectors.h"
#include "schema/memory.pb.h"
#include "schema/toolkit.pb.h"
#include "search/index.h"
#include "search/searcher.h"
#include "text/strings.h"
#include "weights/toolkit.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using Embed = decltype(Encoder::embed);

constexpr int kShots = 30;
constexpr int kShotsPerEvent = 10;
constexpr int kCharacters = 12;
constexpr int64_t kShotTicks = 6000;
constexpr int64_t kFrameTicks = 200;

std::vector<std::string> LinesOf(const fs::path& path) {
  std::vector<std::string> lines;
  const std::string text = ReadFile(path);
  for (const std::string_view line : Split(text, '\n')) {
    if (!line.empty()) lines.emplace_back(line);
  }
  return lines;
}

Embed Remembering(Embed embed) {
  const auto known = std::make_shared<std::map<std::string, std::vector<float>>>();
  return [known, embed = std::move(embed)](std::string_view text) {
    std::vector<float>& embedding = (*known)[std::string(text)];
    if (embedding.empty()) embedding = embed(text);
    return embedding;
  };
}

Encoders TextModel() {
  ToolkitRequest request;
  const std::string folders = EnvironmentVariable("CINELOOM_MODELS");
  for (const std::string_view folder : Split(folders, ':')) {
    if (!folder.empty()) request.folders.emplace_back(folder);
  }
  Toolkit toolkit = ChooseSearchToolkit(request);
  if (!toolkit.has_text_embedding()) throw std::runtime_error("no text model was found");
  std::cout << "model\t" << toolkit.text_embedding().name() << "\n";
  toolkit.clear_picture_embedding();
  Encoders encoders = EncodersOf(toolkit);
  for (Encoder* encoder : {&encoders.text, &encoders.text_query, &encoders.word})
    encoder->embed = Remembering(encoder->embed);
  return encoders;
}

// Each text is two sentences drawn at random, so no film has a subject that would set it apart.
class Scriptwriter {
 public:
  explicit Scriptwriter(std::vector<std::string> sentences) : sentences_(std::move(sentences)) {}

  Memory Write(int number) {
    random_.seed(number);
    Memory memory;
    Film& film = *memory.mutable_film();
    film.set_id(fmt::format("film-{:04}", number));
    film.set_title(Name() + " " + Name());
    film.set_path("/films/" + film.id() + ".mp4");
    film.set_ticks_per_second(1000);
    film.set_duration_ticks(kShots * kShotTicks);
    film.set_display_width(640);
    film.set_display_height(360);
    memory.mutable_media()->set_rate_num(1000 / kFrameTicks);
    memory.mutable_media()->set_rate_den(1);
    memory.mutable_media()->set_audio_stream(-1);
    for (int64_t ticks = 0; ticks < film.duration_ticks(); ticks += kFrameTicks)
      memory.add_frame_ticks(ticks);
    for (int row = 0; row < kCharacters; ++row) memory.add_characters()->set_name(Name());
    for (int row = 0; row < kShots; ++row) AddShot(row, memory);
    Act& act = *memory.add_acts();
    act.set_event_count(memory.events_size());
    act.set_author(Narration::MODEL);
    return memory;
  }

  // The model embeds each sentence once, and a text gets the mean of its two.
  std::vector<float> EmbedText(std::string_view text, const Embed& embed) const {
    const auto& [first, second] = parts_.at(std::string(text));
    std::vector<float> sum = embed(sentences_[first]);
    std::ranges::transform(sum, embed(sentences_[second]), sum.begin(), std::plus());
    Normalise(sum);
    return sum;
  }

 private:
  // One of 216,000, so a few are shared between films.
  std::string Name() {
    std::string name;
    for (int syllable = 0; syllable < 3; ++syllable)
      name += {"bdfgklmnprtz"[random_() % 12], "aeiou"[random_() % 5]};
    name[0] = static_cast<char>(name[0] - 'a' + 'A');
    return name + "k";
  }

  std::string Text() {
    const size_t first = random_() % sentences_.size();
    const size_t second = random_() % sentences_.size();
    const std::string text = sentences_[first] + " " + sentences_[second];
    return parts_.try_emplace(text, first, second).first->first;
  }

  void AddShot(int row, Memory& memory) {
    Shot& shot = *memory.add_shots();
    shot.set_start_ticks(row * kShotTicks);
    shot.set_end_ticks((row + 1) * kShotTicks);
    shot.set_summary(Text());
    shot.set_author(Narration::MODEL);
    Line& line = *memory.add_lines();
    line.set_start_ticks(shot.start_ticks() + kFrameTicks);
    line.set_end_ticks(shot.end_ticks() - kFrameTicks);
    line.set_text(Text());
    line.set_character(static_cast<int>(random_() % kCharacters));
    if (row % kShotsPerEvent != 0) return;
    Event& event = *memory.add_events();
    event.set_start_ticks(shot.start_ticks());
    event.set_end_ticks(shot.start_ticks() + kShotsPerEvent * kShotTicks);
    event.set_first_shot(row);
    event.set_shot_count(kShotsPerEvent);
    event.set_summary(Text());
    event.set_author(Narration::MODEL);
  }

  std::vector<std::string> sentences_;
  std::map<std::string, std::pair<size_t, size_t>> parts_;
  std::mt19937 random_{0};  // NOLINT(bugprone-random-generator-seed): each film sets its own.
};

void WriteFilms(const fs::path& archives, const fs::path& sentences, int count) {
  Scriptwriter writer(LinesOf(sentences));
  Encoders encoders = TextModel();
  encoders.text.embed = [&writer, embed = encoders.text.embed](std::string_view text) {
    return writer.EmbedText(text, embed);
  };
  MakeFolders(archives);
  for (int number = 0; number < count; ++number) {
    const Memory memory = writer.Write(number);
    const fs::path archive = ArchivePath(archives, memory.film().id());
    WriteArchive(archive, memory, {});
    UpdateIndex(archive, encoders, [](double /*share*/) {});
  }
}

double CpuMilliseconds() { return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// Prints the hits that were found and sought, the films that were loaded, and the milliseconds.
// Each query has a new Searcher, as a command would.
void CompareSearches(std::string_view name, const fs::path& archives, const Encoders& encoders,
                     const std::vector<std::string>& queries) {
  const double start = CpuMilliseconds();
  const Searcher whole(archives, encoders, {.shortlists = false});
  const double loading = CpuMilliseconds() - start;
  for (const bool exact : {false, true}) {
    size_t found = 0;
    size_t sought = 0;
    size_t loaded = 0;
    double milliseconds = 0;
    for (const std::string& text : queries) {
      const std::vector<SearchHit> best = whole.Search({text});
      const double before = CpuMilliseconds();
      const Searcher searcher(archives, encoders);
      for (const SearchHit& hit : searcher.Search({.text = text, .exact = exact})) {
        found += std::ranges::count_if(best, [&](const SearchHit& other) {
          return other.film == hit.film && other.kind == hit.kind &&
                 other.start.ticks == hit.start.ticks;
        });
      }
      milliseconds += CpuMilliseconds() - before;
      sought += best.size();
      loaded += searcher.loaded();
    }
    const auto count = static_cast<double>(queries.size());
    std::cout << fmt::format("{}{}\t{}\t{}\t{}\t{}\t{}\n", name, exact ? ", --exact" : "", found,
                             sought, static_cast<double>(loaded) / count, milliseconds / count,
                             loading);
  }
}

}  // namespace
}  // namespace cineloom

int main(int count, char** words) {
  try {
    const std::vector<std::string> arguments(words + 1, words + count);
    if (count == 5 && arguments[0] == "write") {
      cineloom::WriteFilms(arguments[1], arguments[2], std::stoi(arguments[3]));
    } else if (count == 4 && arguments[0] == "compare") {
      const std::vector<std::string> queries = cineloom::LinesOf(arguments[2]);
      cineloom::CompareSearches("words and meaning", arguments[1], cineloom::TextModel(), queries);
      cineloom::CompareSearches("keywords", arguments[1], {}, queries);
    } else {
      throw std::invalid_argument(
          "usage: corpus_bench write FOLDER SENTENCES FILMS | compare FOLDER QUERIES");
    }
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
  }
}
