#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

namespace cineloom {

// Decodes the sound of any file from its start, in the form that AudioReader gives.
class SoundFile {
 public:
  // Throws Error(kBadInput) if the file holds no sound that can be decoded.
  explicit SoundFile(const std::filesystem::path& path);
  ~SoundFile();

  // The values of its title, genre, mood and like tags, in one text.
  std::string Tags() const;

  // Fills `samples`, with silence after the end. Gives how many sample pairs came from the file.
  int64_t Read(std::span<float> samples);

  void Skip(int64_t count);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace cineloom
