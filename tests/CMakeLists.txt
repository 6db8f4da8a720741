include(GoogleTest)

file(GLOB support CONFIGURE_DEPENDS support/*.cc)
add_library(test_support STATIC ${support})
cineloom_compile_options(test_support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC cineloom_text fmt::fmt GTest::gmock_main)

cineloom_precompiled(test_headers HEADERS <gmock/gmock.h> LINKS GTest::gmock)
# Optimising GoogleTest's macros would take longer than all the tests run.
target_compile_options(test_headers PUBLIC -O0)

# One program for each folder of src/ that has tests here.
file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cc)
list(TRANSFORM tests REPLACE "/.*" "" OUTPUT_VARIABLE layers)
list(REMOVE_DUPLICATES layers)
list(REMOVE_ITEM layers fuzz)
foreach(layer IN LISTS layers)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cc)
  add_executable(${layer}_test ${sources})
  cineloom_compile_options(${layer}_test)
  cineloom_compile_together(${layer}_test)
  target_link_libraries(${layer}_test PRIVATE cineloom_${layer} test_support)
  cineloom_use_precompiled(${layer}_test test_headers)
  gtest_discover_tests(${layer}_test DISCOVERY_MODE PRE_TEST WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
target_link_libraries(subtitles_test PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(timeline_test PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(agents_test PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(perceive_test PRIVATE PkgConfig::libav)
target_link_libraries(render_test PRIVATE PkgConfig::libav)
target_link_libraries(llm_test PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(networks_test PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(bench_test PRIVATE cineloom_weights nlohmann_json::nlohmann_json)
target_sources(bench_test PRIVATE llm/mock_server.cc)
target_sources(search_test PRIVATE agents/test_corpus.cc)

# The parsers' fuzz targets. CI replays inputs through them, and tools/fuzz builds the fuzzer.
file(GLOB sources CONFIGURE_DEPENDS fuzz/target.cc fuzz/*_targets.cc)
add_library(fuzz_targets STATIC ${sources} fuzz/fuzzer.cc)
cineloom_compile_options(fuzz_targets)
cineloom_compile_together(fuzz_targets)
target_include_directories(fuzz_targets PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fuzz_targets PUBLIC cineloom_llm cineloom_timeline
  PRIVATE nlohmann_json::nlohmann_json)
cineloom_use_precompiled(fuzz_targets source_headers)
add_executable(fuzz_test fuzz/replay_test.cc)
cineloom_compile_options(fuzz_test)
target_link_libraries(fuzz_test PRIVATE fuzz_targets test_support)
cineloom_use_precompiled(fuzz_test test_headers)
gtest_discover_tests(fuzz_test DISCOVERY_MODE PRE_TEST WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
if(CINELOOM_SANITIZERS MATCHES fuzzer)
  add_executable(fuzzer $<TARGET_OBJECTS:fuzz_targets>)
  target_link_libraries(fuzzer PRIVATE cineloom_llm cineloom_timeline)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()

# Built and run by bench/search.py.
add_executable(search_bench EXCLUDE_FROM_ALL search_bench/main.cc search_bench/made_up_corpus.cc)
cineloom_compile_options(search_bench)
target_link_libraries(search_bench PRIVATE cineloom_search cineloom_weights fmt::fmt)

# Built and run by bench/fit_reasoner.py.
add_executable(reasoner_probe EXCLUDE_FROM_ALL reasoner_probe/main.cc)
cineloom_compile_options(reasoner_probe)
target_link_libraries(reasoner_probe PRIVATE cineloom_agents cineloom_inputs cineloom_weights fmt::fmt
  nlohmann_json::nlohmann_json)

# Built and run by bench/cluster.py. It lies where it finds the MPI module.
add_executable(cluster_bench EXCLUDE_FROM_ALL cluster_bench/main.cc cluster_bench/simulation.cc)
cineloom_compile_options(cluster_bench)
target_include_directories(cluster_bench PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cluster_bench PRIVATE cineloom_pipeline fmt::fmt)

add_library(saboteur MODULE saboteur/saboteur.cc)
cineloom_compile_options(saboteur)

add_library(mock_cuda MODULE mock_cuda/module.cc ../src/compute/kmeans.cc ../src/compute/nearest.cc)
cineloom_compile_options(mock_cuda)
target_include_directories(mock_cuda PRIVATE ${PROJECT_SOURCE_DIR}/src)

# Built and run by bench/corpus_index.py.
add_executable(corpus_bench EXCLUDE_FROM_ALL corpus_bench/main.cc)
cineloom_compile_options(corpus_bench)
target_link_libraries(corpus_bench PRIVATE cineloom_search cineloom_weights fmt::fmt)
