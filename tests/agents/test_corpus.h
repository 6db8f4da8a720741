#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "memory/corpus.h"
#include "schema/memory.pb.h"

namespace cineloom {

// Builds the memory of a film at 25 frames a second. Times are in seconds.
class TestFilm {
 public:
  static constexpr int64_t kTicksPerSecond = 1000;
  static constexpr int64_t kFrameTicks = 40;

  // `cuts` ends with the film's duration. The film is one scene.
  TestFilm(const std::string& id, const std::vector<double>& cuts);

  TestFilm& Title(const std::string& title);
  TestFilm& Scenes(const std::vector<double>& ends);
  TestFilm& Dissolve(int shot, double start, double end);
  TestFilm& Cast(const std::string& name, const std::vector<std::string>& aliases = {});
  // `speaker` counts the calls of Cast from 0.
  TestFilm& Line(double start, double end, const std::string& text, int speaker = -1);
  TestFilm& Description(double start, double end, const std::string& text);
  TestFilm& Chinese(double start, double end, const std::string& text);

  const Memory& memory() const { return memory_; }
  Memory& mutable_memory() { return memory_; }

 private:
  TestFilm& AddCue(int track, double start, double end, const std::string& text);

  Memory memory_;
};

class TestCorpus : public Corpus {
 public:
  explicit TestCorpus(const std::vector<TestFilm>& films);

  // Adds a film whose archive cannot be read.
  void AddUnreadable(const std::string& id) { films_[id] = nullptr; }
  int recalls() const { return recalls_; }

  std::vector<std::string> FilmIds() const override;
  std::shared_ptr<const Memory> Recall(const std::string& film_id) const override;
  std::vector<int64_t> FrameTicks(const std::string& film_id) const override;

 private:
  std::map<std::string, std::shared_ptr<const Memory>> films_;
  mutable std::atomic<int> recalls_ = 0;
};

}  // namespace cineloom
