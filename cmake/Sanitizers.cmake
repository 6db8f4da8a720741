set(CINELOOM_SANITIZERS "" CACHE STRING "What to pass to -fsanitize=, as the presets do")
if(NOT CINELOOM_SANITIZERS)
  return()
endif()

add_compile_options(-fsanitize=${CINELOOM_SANITIZERS} -fno-sanitize-recover=all)
add_link_options(-fsanitize=${CINELOOM_SANITIZERS})
# Without the second, Abseil's hash tables would differ in layout from those of the packaged Protobuf.
add_compile_definitions(_GLIBCXX_ASSERTIONS NDEBUG_SANITIZER)

function(cineloom_tune_sanitized_layers)
  # Protobuf wrote this code, and checking its arithmetic would be much of the build.
  target_compile_options(cineloom_schema PRIVATE -O0 -fno-sanitize=undefined)
  # Vector kernels are unusably slow unless they are inlined.
  target_compile_options(cineloom_compute PRIVATE -Og)
endfunction()
cmake_language(DEFER CALL cineloom_tune_sanitized_layers)
