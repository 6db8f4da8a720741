file(GLOB protos CONFIGURE_DEPENDS schema/*.proto)
add_library(cineloom_schema STATIC ${protos})
protobuf_generate(TARGET cineloom_schema IMPORT_DIRS ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(cineloom_schema SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cineloom_schema PUBLIC protobuf::libprotobuf)

cineloom_precompiled(source_headers)
cineloom_layer(base LINKS PkgConfig::xxhash Threads::Threads)
cineloom_layer(text USES base LINKS ICU::uc ICU::i18n PkgConfig::uchardet)
cineloom_layer(archive USES base schema text LINKS HighFive::HighFive)
cineloom_layer(net USES base text LINKS CURL::libcurl OpenSSL::Crypto)
cineloom_layer(weights USES base schema text net LINKS yaml-cpp::yaml-cpp)
cineloom_layer(compute USES base LINKS hwy::hwy ${CMAKE_DL_LIBS})
# Highway has each file include itself, once for every instruction set.
set_target_properties(cineloom_compute PROPERTIES UNITY_BUILD OFF)
# One build for each width of vector. The others have nothing that these kernels use.
target_compile_definitions(cineloom_compute PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)")
cineloom_layer(networks USES base schema compute LINKS onnxruntime::onnxruntime PkgConfig::fftw
  PkgConfig::sentencepiece ICU::uc ICU::i18n nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp)
cineloom_layer(subtitles USES base schema text)
cineloom_layer(wikidata USES base text net subtitles LINKS nlohmann_json::nlohmann_json)
cineloom_layer(inputs USES base schema text subtitles
  LINKS nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp)
cineloom_layer(llm USES base schema text net inputs
  LINKS nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp)
cineloom_layer(media USES base schema text compute subtitles
  LINKS PkgConfig::libav PkgConfig::freetype ${HARFBUZZ_LIBRARY} ICU::uc)
cineloom_layer(cluster USES base schema text llm LINKS ${CMAKE_DL_LIBS} nlohmann_json::nlohmann_json)
cineloom_layer(perceive USES base schema text compute networks media)
cineloom_layer(memory USES base schema text archive compute subtitles inputs media perceive
  LINKS nlohmann_json::nlohmann_json)
cineloom_layer(search USES base schema text archive compute networks media memory
  LINKS PkgConfig::xxhash)
cineloom_layer(narrative USES base schema text llm memory LINKS nlohmann_json::nlohmann_json)
cineloom_layer(timeline USES base schema text inputs LINKS nlohmann_json::nlohmann_json ICU::uc)
cineloom_layer(refinecut USES base text timeline LINKS nlohmann_json::nlohmann_json)
cineloom_layer(render USES base schema text subtitles media timeline LINKS ICU::uc)
cineloom_layer(agents USES base schema text archive compute networks inputs llm media memory search
  narrative timeline
  LINKS nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp)
cineloom_layer(bench USES base schema text archive net compute networks subtitles inputs llm media
  memory refinecut
  LINKS nlohmann_json::nlohmann_json)
cineloom_layer(report USES base schema text archive net media memory
  LINKS nlohmann_json::nlohmann_json)
cineloom_layer(pipeline USES base schema text archive weights networks inputs llm media cluster perceive
  memory search narrative timeline render agents bench report LINKS nlohmann_json::nlohmann_json)
cineloom_layer(slurm USES base schema text net weights inputs llm bench pipeline
  LINKS nlohmann_json::nlohmann_json)
cineloom_layer(cli USES base schema text archive weights wikidata inputs llm memory search cluster bench pipeline
  slurm LINKS Boost::program_options nlohmann_json::nlohmann_json)

cineloom_embed(cineloom_weights models/manifest.yaml)
cineloom_embed(cineloom_weights configs/profiles.yaml)
cineloom_embed(cineloom_llm configs/llms.yaml)
cineloom_embed_texts(cineloom_llm configs/prompts)
cineloom_embed(cineloom_agents configs/editor.yaml)
cineloom_embed(cineloom_agents configs/reasoner.yaml)
cineloom_embed(cineloom_agents configs/revising.yaml)
cineloom_embed(cineloom_agents configs/vocabulary.yaml)
cineloom_embed_texts(cineloom_bench configs/judges)
cineloom_embed(cineloom_report src/report/page.css)
cineloom_embed(cineloom_report src/report/page.js)
file(GLOB slurm_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/slurm/*.sbatch ${PROJECT_SOURCE_DIR}/slurm/*.sh
  ${PROJECT_SOURCE_DIR}/slurm/sites/*.yaml)
cineloom_embed_files(cineloom_slurm slurm ${slurm_files}
  src/cluster/mpi/module.cc src/cluster/mpi/module.h
  tools/lib/environment.sh environments/llama.lock environments/llama-cuda.lock)
# The networks and the agents both have a Search, so this file cannot share a batch with the planning.
set_source_files_properties(pipeline/toolkit_check.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(base/version.cc PROPERTIES
  COMPILE_DEFINITIONS CINELOOM_VERSION="${PROJECT_VERSION}")

# The program finds this at ../lib, and loads it only under a launcher.
add_library(cineloom_mpi MODULE cluster/mpi/module.cc)
cineloom_compile_options(cineloom_mpi)
target_compile_definitions(cineloom_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(cineloom_mpi PRIVATE MPI::MPI_C)
set_target_properties(cineloom_mpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# These lie there too, and the program loads one of them to transcribe.
function(cineloom_whisper_module name library)
  add_library(${name} MODULE networks/whisper/module.cc)
  cineloom_compile_options(${name})
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE ${library})
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  add_dependencies(cineloom_networks ${name})
endfunction()
cineloom_whisper_module(cineloom_whisper whisper)
if(TARGET whisper_avx2)
  cineloom_whisper_module(cineloom_whisper_avx2 whisper_avx2)
endif()
target_link_libraries(cineloom_networks PRIVATE ${CMAKE_DL_LIBS})

add_executable(cineloom cli/main.cc)
cineloom_compile_options(cineloom)
target_link_libraries(cineloom PRIVATE cineloom_cli fmt::fmt)
set_target_properties(cineloom PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(cineloom cineloom_mpi)
if(TARGET cineloom_cuda)
  add_dependencies(cineloom cineloom_cuda)
endif()
