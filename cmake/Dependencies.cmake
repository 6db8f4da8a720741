# Some packages ask for this later. The flags would then change, and all be built again, the second
# time that CMake runs.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

find_package(Boost CONFIG REQUIRED COMPONENTS program_options)
find_package(CURL REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(GTest CONFIG REQUIRED)
find_package(HighFive CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(MPI REQUIRED COMPONENTS C)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(onnxruntime CONFIG REQUIRED)
# Its target does not name its headers.
find_path(ONNXRUNTIME_HEADERS onnxruntime_cxx_api.h REQUIRED
  PATH_SUFFIXES onnxruntime onnxruntime/core/session)
target_include_directories(onnxruntime::onnxruntime INTERFACE ${ONNXRUNTIME_HEADERS})
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(Protobuf CONFIG REQUIRED)
find_package(yaml-cpp CONFIG REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(fftw REQUIRED IMPORTED_TARGET fftw3f)
pkg_check_modules(freetype REQUIRED IMPORTED_TARGET freetype2)
pkg_check_modules(libav REQUIRED IMPORTED_TARGET
  libavformat libavcodec libavfilter libavutil libswscale libswresample)
pkg_check_modules(sentencepiece REQUIRED IMPORTED_TARGET sentencepiece)
pkg_check_modules(uchardet REQUIRED IMPORTED_TARGET uchardet)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

find_file(CINELOOM_MAIN_FONT NotoSansCJKsc-VF.ttf PATHS $ENV{CINELOOM_FONTS}/fonts REQUIRED)
find_file(CINELOOM_SPARE_FONT DejaVuSans.ttf PATH_SUFFIXES fonts REQUIRED)

# Its pkg-config file names folders of GLib that the environment lacks.
find_library(HARFBUZZ_LIBRARY harfbuzz REQUIRED)

find_package(whisper CONFIG REQUIRED)
# The build of tools/lib/whisper.sh. The glob has CMake run again when that appears.
if(DEFINED ENV{CINELOOM_WHISPER})
  set(CINELOOM_WHISPER $ENV{CINELOOM_WHISPER} CACHE PATH "whisper.cpp, built for AVX2" FORCE)
endif()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS tools/lib/whisper.sh)
file(GLOB whisper_built CONFIGURE_DEPENDS ${CINELOOM_WHISPER}/.complete)
if(whisper_built)
  add_library(whisper_avx2 INTERFACE IMPORTED)
  target_include_directories(whisper_avx2 INTERFACE ${CINELOOM_WHISPER}/include)
  foreach(part whisper ggml ggml-cpu ggml-base)
    target_link_libraries(whisper_avx2 INTERFACE ${CINELOOM_WHISPER}/lib/lib${part}.a)
  endforeach()
  target_link_libraries(whisper_avx2 INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
endif()
