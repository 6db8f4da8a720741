#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "schema/stamp.pb.h"

// Stamps spare a job reading the films and archives that have not changed. Safe to use from several
// threads.

namespace cineloom {

struct RecognisedFilm {
  std::string fingerprint;
  // The state in which the file had it; empty if that cannot be relied on.
  std::string state;
};

// Reads the file only if neither the stamp nor this process has seen it in its present state.
// Throws Error(kBadInput) if it is gone or cannot be read.
RecognisedFilm RecogniseFilm(const std::filesystem::path& film,
                             const FilmStamp& stamp = FilmStamp::default_instance());

// Throws Error(kBadInput) unless the file is there and has that fingerprint. `work` is what is
// being done with it, such as "analysed".
RecognisedFilm RequireSameFilm(const std::filesystem::path& film, const std::string& fingerprint,
                               std::string_view work);

// Empty if there is none that can be read.
FilmStamp ReadStamp(const std::filesystem::path& archive);

// For an archive that is known to be whole and to hold `memory`. A stamp that cannot be written
// costs the next job only time, so this does not throw.
void WriteStamp(const std::filesystem::path& archive, const Memory& memory,
                const RecognisedFilm& film);

// Whether the film is known, unread, to be the one that the archive was made from.
bool IsFilmAsStamped(const std::filesystem::path& film, const std::filesystem::path& archive);

// Has the next job read the film, whatever its state.
void DistrustFilm(const std::filesystem::path& archive);

// Whether the archive is as it was when it was stamped, and no reader has found damage since.
bool VouchesFor(const FilmStamp& stamp, const std::filesystem::path& archive);

// The archive's film. It is opened only if the stamp is of another archive; if it then cannot be
// read, the stamp will still do. Throws as ArchiveReader does if there is none.
Film FilmOfArchive(const std::filesystem::path& archive, const FilmStamp& stamp);

// Of the films that have had an archive in the folder.
std::set<std::string> StampedIds(const std::filesystem::path& archives);

}  // namespace cineloom
