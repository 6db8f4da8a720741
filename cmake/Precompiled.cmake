# Parsing Protobuf's and GoogleTest's headers is half the cost of most files, for the compiler and for
# clang-tidy alike, so it is done once. Only libraries' headers belong here: ours change too often.
set(CINELOOM_COMMON_HEADERS
  <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory> <numeric> <optional> <ranges>
  <set> <span> <string> <string_view> <utility> <vector> <fmt/format.h> <fmt/ranges.h>
  <google/protobuf/generated_enum_reflection.h> <google/protobuf/generated_message_tctable_decl.h>
  <google/protobuf/message.h>)

# cineloom_precompiled(NAME [HEADERS header...] [LINKS library...])
# Makes a target whose precompiled header others can take with cineloom_use_precompiled.
function(cineloom_precompiled name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LINKS")
  file(CONFIGURE OUTPUT ${name}.cc CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cc)
  cineloom_compile_options(${name})
  target_link_libraries(${name} PUBLIC fmt::fmt protobuf::libprotobuf Threads::Threads ${arg_LINKS})
  target_precompile_headers(${name} PRIVATE ${CINELOOM_COMMON_HEADERS} ${arg_HEADERS})
  # No two builds of it have the same bytes. ccache goes by this file instead, so clones still share.
  file(CONFIGURE OUTPUT CMakeFiles/${name}.dir/cmake_pch.hxx.gch.sum
    CONTENT "${CINELOOM_COMMON_HEADERS} ${arg_HEADERS} ${CMAKE_PREFIX_PATH}")
endfunction()

function(cineloom_use_precompiled target name)
  target_link_libraries(${target} PRIVATE $<TARGET_PROPERTY:${name},INTERFACE_LINK_LIBRARIES>)
  target_compile_options(${target} PRIVATE $<TARGET_PROPERTY:${name},INTERFACE_COMPILE_OPTIONS>)
  target_precompile_headers(${target} REUSE_FROM ${name})
endfunction()
