#include "agents/test_corpus.h"

#include <cmath>

#include "base/error.h"

namespace cineloom {
namespace {

template <typename Message>
Message& SetTimes(Message* message, double start, double end) {
  message->set_start_ticks(std::llround(start * TestFilm::kTicksPerSecond));
  message->set_end_ticks(std::llround(end * TestFilm::kTicksPerSecond));
  return *message;
}

}  // namespace

TestFilm::TestFilm(const std::string& id, const std::vector<double>& cuts) {
  for (size_t i = 0; i < cuts.size(); ++i) {
    SetTimes(memory_.add_shots(), i == 0 ? 0 : cuts[i - 1], cuts[i]);
  }
  Film& film = *memory_.mutable_film();
  film.set_id(id);
  film.set_fingerprint("print of " + id);
  film.set_ticks_per_second(kTicksPerSecond);
  film.set_duration_ticks(memory_.shots().rbegin()->end_ticks());
  Scenes({cuts.back()});
  for (const Track::Role role : {Track::DIALOGUE, Track::DESCRIPTION, Track::ALTERNATE}) {
    Track& track = *memory_.add_tracks();
    track.set_role(role);
    track.set_language(role == Track::ALTERNATE ? "zh" : "en");
  }
}

TestFilm& TestFilm::Title(const std::string& title) {
  memory_.mutable_film()->set_title(title);
  return *this;
}

TestFilm& TestFilm::Scenes(const std::vector<double>& ends) {
  memory_.clear_events();
  for (size_t i = 0; i < ends.size(); ++i) {
    SetTimes(memory_.add_events(), i == 0 ? 0 : ends[i - 1], ends[i]);
  }
  return *this;
}

TestFilm& TestFilm::Dissolve(int shot, double start, double end) {
  Shot& into = *memory_.mutable_shots(shot);
  into.set_transition(Shot::DISSOLVE);
  into.set_transition_start_ticks(std::llround(start * kTicksPerSecond));
  into.set_transition_end_ticks(std::llround(end * kTicksPerSecond));
  return *this;
}

TestFilm& TestFilm::Cast(const std::string& name, const std::vector<std::string>& aliases) {
  Character& character = *memory_.add_characters();
  character.set_name(name);
  character.mutable_aliases()->Assign(aliases.begin(), aliases.end());
  return *this;
}

TestFilm& TestFilm::Line(double start, double end, const std::string& text, int speaker) {
  cineloom::Line& line = SetTimes(memory_.add_lines(), start, end);
  line.set_text(text);
  line.set_character(speaker);
  return AddCue(0, start, end, text);
}

TestFilm& TestFilm::Description(double start, double end, const std::string& text) {
  return AddCue(1, start, end, text);
}

TestFilm& TestFilm::Chinese(double start, double end, const std::string& text) {
  return AddCue(2, start, end, text);
}

TestFilm& TestFilm::AddCue(int track, double start, double end, const std::string& text) {
  Cue& cue = SetTimes(memory_.add_cues(), start, end);
  cue.set_track(track);
  cue.set_text(text);
  return *this;
}

TestCorpus::TestCorpus(const std::vector<TestFilm>& films) {
  for (const TestFilm& film : films) {
    films_[film.memory().film().id()] = std::make_shared<Memory>(film.memory());
  }
}

std::vector<std::string> TestCorpus::FilmIds() const {
  std::vector<std::string> ids;
  ids.reserve(films_.size());
  for (const auto& [id, memory] : films_) ids.push_back(id);
  return ids;
}

std::shared_ptr<const Memory> TestCorpus::Recall(const std::string& film_id) const {
  ++recalls_;
  if (!films_.at(film_id)) throw Error(ErrorKind::kBadInput, film_id + ".h5 is damaged");
  return films_.at(film_id);
}

std::vector<int64_t> TestCorpus::FrameTicks(const std::string& film_id) const {
  std::vector<int64_t> frames;
  const int64_t duration = films_.at(film_id)->film().duration_ticks();
  for (int64_t ticks = 0; ticks < duration; ticks += TestFilm::kFrameTicks) frames.push_back(ticks);
  return frames;
}

}  // namespace cineloom
