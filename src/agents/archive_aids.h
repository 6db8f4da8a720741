#pragma once

#include <memory>

#include "agents/catalogue.h"

namespace cineloom {

class ArchiveCorpus;
class Toolkit;

// Searches a folder of archives with the toolkit's models of text. Nothing is loaded until it is
// first needed.
Aids AidsFor(const std::shared_ptr<const ArchiveCorpus>& corpus, const Toolkit& toolkit);

}  // namespace cineloom
