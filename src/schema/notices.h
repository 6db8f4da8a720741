#pragma once

#include <string_view>

#include "schema/memory.pb.h"

namespace cineloom {

inline void AddNotice(Memory& memory, Notice::Severity severity, std::string_view stage,
                      std::string_view text) {
  Notice& notice = *memory.add_notices();
  notice.set_severity(severity);
  notice.set_stage(stage);
  notice.set_text(text);
}

inline void AddWarning(Memory& memory, std::string_view stage, std::string_view text) {
  AddNotice(memory, Notice::WARNING, stage, text);
}

}  // namespace cineloom
