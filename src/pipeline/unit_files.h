#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "schema/unit.pb.h"

namespace cineloom {

// The files that one film's units leave for each other. `unit` has its fingerprint and senses, and
// must outlive this.
class UnitFiles {
 public:
  explicit UnitFiles(const FilmUnit& unit);

  std::filesystem::path Archive() const;

  // Whether this run makes that sense.
  bool Runs(std::string_view sense) const;

  bool HasProbe() const;
  Memory ReadProbe() const;
  // Whatever was there belongs to another film, version or set of senses.
  void StartWith(const Memory& probed) const;

  // Where speech was heard, in the whole film.
  std::filesystem::path Speech() const;
  std::filesystem::path Ambience() const;
  std::filesystem::path Heard(const Range& range) const;
  std::filesystem::path Watched(const Range& range) const;

  // Whether none of those that are there is damaged.
  bool AreWhole() const;

  void Remove() const;

 private:
  const FilmUnit& unit_;
  std::filesystem::path top_;
  std::filesystem::path folder_;
};

// A unit's result, as a checksummed file of one message.
void WriteMessage(const std::filesystem::path& file, const google::protobuf::MessageLite& message);
void ReadMessageInto(const std::filesystem::path& file, google::protobuf::MessageLite& message);

template <typename Message>
Message ReadMessage(const std::filesystem::path& file) {
  Message message;
  ReadMessageInto(file, message);
  return message;
}

// The content of the files Speech, Ambience and Heard.
void WriteObserved(const std::filesystem::path& file, const Observed& observed);
Observed ReadObserved(const std::filesystem::path& file);

}  // namespace cineloom
