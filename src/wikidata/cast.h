#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "wikidata/find_work.h"

namespace cineloom {

struct CastRequest {
  WorkQuery work;
  std::filesystem::path out;
  bool portraits = true;
  // Each is a site's api.php.
  std::string wikidata_url;
  std::string commons_url;
  // How Wikimedia can reach the user; may be empty.
  std::string contact;
};

struct CastReport {
  std::string work;
  int characters = 0;
  int portraits = 0;
  std::vector<std::string> failures;
};

// Writes a cast file, replacing any that is there, with portraits in a folder beside it. A portrait
// that cannot be had is only reported. Any other failure throws, and leaves the file as it was.
CastReport WriteCast(const CastRequest& request);

}  // namespace cineloom
