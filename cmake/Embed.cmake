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

# cineloom_embed_texts(TARGET FOLDER)
# Likewise for every FOLDER/NAME.txt: `#include "FOLDER.inc"` gives a list of {"NAME", "text"} pairs.
function(cineloom_embed_texts target folder)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/${folder}/*.txt)
  set(pairs "")
  foreach(file IN LISTS files)
    cineloom_embed(${target} ${file})
    cmake_path(GET file STEM name)
    string(APPEND pairs "{\"${name}\",\n#include \"${file}.inc\"\n},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/embedded/${folder}.inc CONTENT "@pairs@" @ONLY)
endfunction()

# cineloom_embed_files(TARGET NAME FILE...)
# Likewise for these files: `#include "NAME.inc"` gives a list of {"FILE", "text"} pairs.
function(cineloom_embed_files target name)
  set(pairs "")
  foreach(file IN LISTS ARGN)
    cineloom_embed(${target} ${file})
    string(APPEND pairs "{\"${file}\",\n#include \"${file}.inc\"\n},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.inc CONTENT "@pairs@" @ONLY)
endfunction()
