#include "base/version.h"

namespace cineloom {

std::string_view Version() { return CINELOOM_VERSION; }

}  // namespace cineloom
