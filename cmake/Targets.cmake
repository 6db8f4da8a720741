# Warnings are errors in our own code. Fused multiply-adds stay off so that results do not depend
# on the processor that a rank lands on.
function(cineloom_compile_options target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Werror -ffp-contract=off)
  # libstdc++'s <chrono> otherwise brings in std::format, which nothing here uses, and whose templates
  # cost every file a second even when precompiled.
  target_compile_definitions(${target} PRIVATE _GLIBCXX_CHRONO_IO_H)
endfunction()

# Headers are most of a file's cost, for the compiler and for clang-tidy alike, so a target's files
# are compiled a dozen at a time. Names in their unnamed namespaces must therefore differ.
function(cineloom_compile_together target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
  # GCC takes a source that a batch includes for a header, which others might include too.
  target_compile_options(${target} PRIVATE -Wno-subobject-linkage)
endfunction()

# cineloom_layer(NAME [USES layer...] [LINKS library...])
# Makes the library cineloom_NAME from src/NAME/*.cc. A layer may use only layers declared before it.
function(cineloom_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LINKS")
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(cineloom_${name} STATIC ${sources})
  cineloom_compile_options(cineloom_${name})
  cineloom_compile_together(cineloom_${name})
  target_include_directories(cineloom_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  foreach(layer IN LISTS arg_USES)
    if(NOT TARGET cineloom_${layer})
      message(FATAL_ERROR "${name} may not use ${layer}, which is not declared before it")
    endif()
    target_link_libraries(cineloom_${name} PUBLIC cineloom_${layer})
  endforeach()
  target_link_libraries(cineloom_${name} PRIVATE fmt::fmt ${arg_LINKS})
  # HDF5 defines macros that change the system's headers.
  if(schema IN_LIST arg_USES AND NOT HighFive::HighFive IN_LIST arg_LINKS)
    cineloom_use_precompiled(cineloom_${name} source_headers)
  endif()
endfunction()
