#include "made_up_corpus.h"

#include <fmt/format.h>

#include <random>

#include "archive/archive.h"
#include "compute/vectors.h"
#include "schema/memory.pb.h"
#include "search/terms.h"
#include "text/strings.h"

namespace cineloom {
namespace {

constexpr int kWords = 50'000;
constexpr int kCharacters = 12;
constexpr int kShotsPerEvent = 20;
constexpr int64_t kShotTicks = 4000;

class Writer {
 public:
  explicit Writer(int seed)
      : random_(seed), ranks_(kWords, 0, kWords, [](double rank) { return 1 / (rank + 1); }) {}

  int Between(int least, int most) { return std::uniform_int_distribution(least, most)(random_); }

  std::string Text(int least, int most) {
    std::string text = MadeUpWord(ranks_(random_));
    for (int more = Between(least, most) - 1; more > 0; --more)
      text += " " + MadeUpWord(ranks_(random_));
    return text;
  }

 private:
  std::mt19937 random_;
  std::discrete_distribution<int> ranks_;
};

}  // namespace

std::string MadeUpWord(int rank) {
  static const std::vector<std::string_view> commonest =
      Split("the a and of to in is he she it with on at his her that", ' ');
  if (rank < std::ssize(commonest)) return std::string(commonest[rank]);
  std::string word;
  for (; rank > 0; rank /= 60) word += {"bdfgklmnprtz"[rank % 12], "aiouw"[rank / 12 % 5]};
  return word + "k";
}

void WriteMadeUpFilm(const std::filesystem::path& archives, int number, int shots) {
  Writer writer(number);
  Memory memory;
  memory.mutable_film()->set_ticks_per_second(1000);
  memory.mutable_media()->set_rate_num(25);
  memory.mutable_media()->set_rate_den(1);
  for (int row = 0; row < kCharacters; ++row)
    memory.add_characters()->set_name("Mc" + MadeUpWord(100 + row));
  for (int row = 0; row < shots; ++row) {
    const int speaker = writer.Between(0, kCharacters - 1);
    Shot& shot = *memory.add_shots();
    shot.set_start_ticks(row * kShotTicks);
    shot.set_end_ticks((row + 1) * kShotTicks);
    shot.set_summary(fmt::format("{{c{}}} {}", speaker, writer.Text(14, 44)));
    shot.set_author(Narration::MODEL);
    Line& line = *memory.add_lines();
    line.set_start_ticks(shot.start_ticks());
    line.set_end_ticks(shot.end_ticks());
    line.set_text(writer.Text(3, 14));
    line.set_character(speaker);
    if (row % kShotsPerEvent == 0) {
      Event& event = *memory.add_events();
      event.set_start_ticks(shot.start_ticks());
      event.set_first_shot(row);
      event.set_summary(writer.Text(40, 90));
      event.set_author(Narration::MODEL);
    }
    Event& event = *memory.mutable_events()->rbegin();
    event.set_end_ticks(shot.end_ticks());
    event.set_shot_count(event.shot_count() + 1);
  }
  Act& act = *memory.add_acts();
  act.set_event_count(memory.events_size());
  act.set_author(Narration::MODEL);
  WriteArchive(ArchivePath(archives, fmt::format("film-{}", number)), memory, {});
}

std::vector<float> EmbedMadeUp(std::string_view text) {
  static const std::vector<float> noise = [] {
    std::mt19937 random(std::mt19937::default_seed);  // NOLINT(bugprone-random-generator-seed)
    std::vector<float> values(1 << 18);
    for (float& value : values) value = std::normal_distribution<float>()(random);
    return values;
  }();
  std::vector<float> embedding(kMadeUpDimensions);
  for (const std::string_view word : Split(text, ' ')) {
    const float* part = &noise[search::KeyOf(word) % (noise.size() - kMadeUpDimensions)];
    for (float& value : embedding) value += *part++;
  }
  Normalise(embedding);
  return embedding;
}

}  // namespace cineloom
