# cineloom_embed(TARGET FILE)
# Lets the target's code write `#include "FILE.inc"` where it wants FILE's text as a string literal.
# FILE is relative to the project's root, and is read again whenever it changes.
function(cineloom_embed target file)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${file})
  file(READ ${PROJECT_SOURCE_DIR}/${file} text)
  file(CONFIGURE OUTPUT ${folder}/${file}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
