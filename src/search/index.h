#pragma once

#include <filesystem>

#include "base/checkpoint.h"

// A film's index is derived from its archive, and lies beside it in .cineloom/index/ID/.

namespace cineloom {

class Toolkit;
struct Encoders;

// Whether UpdateIndex has nothing to do. It opens neither the archive nor a model.
bool IsIndexCurrent(const std::filesystem::path& archive, const Toolkit& toolkit);

// Embeds those of the archive's texts and key frames that are new to the toolkit's search models;
// without such models it does nothing. Runs on the calling thread, and keeps most of its work if it
// is stopped. Throws Error if the archive cannot be read or the index cannot be written.
void UpdateIndex(const std::filesystem::path& archive, const Toolkit& toolkit,
                 const Checkpoint& checkpoint);
void UpdateIndex(const std::filesystem::path& archive, const Encoders& encoders,
                 const Checkpoint& checkpoint);

}  // namespace cineloom
