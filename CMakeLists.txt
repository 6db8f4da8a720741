cmake_minimum_required(VERSION 3.28)
project(cineloom VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Layout.cmake)
include(cmake/Precompiled.cmake)
include(cmake/Sanitizers.cmake)
include(cmake/Targets.cmake)
include(cmake/Cuda.cmake)

add_subdirectory(src)

enable_testing()
add_subdirectory(tests)
