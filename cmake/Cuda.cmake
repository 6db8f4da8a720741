# Only the CUDA variant of the environment has an nvcc. tools/gpu-check builds the same files without
# CMake, so keep its flags like these.
if(NOT EXISTS ${CMAKE_PREFIX_PATH}/bin/nvcc OR CINELOOM_SANITIZERS)
  return()
endif()

set(CMAKE_CUDA_COMPILER ${CMAKE_PREFIX_PATH}/bin/nvcc)
set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
set(CMAKE_CUDA_ARCHITECTURES 80-real 90)
set(CMAKE_CUDA_STANDARD 20)
enable_language(CUDA)
find_path(NCCL_HEADERS nccl.h REQUIRED)
find_library(NCCL_LIBRARY nccl REQUIRED)

# The program finds this at ../lib, and loads it only to look for a GPU.
file(GLOB cuda_sources CONFIGURE_DEPENDS src/compute/cuda/*.cu)
add_library(cineloom_cuda MODULE ${cuda_sources})
target_include_directories(cineloom_cuda PRIVATE src)
target_include_directories(cineloom_cuda SYSTEM PRIVATE ${NCCL_HEADERS})
target_compile_options(cineloom_cuda PRIVATE
  --expt-relaxed-constexpr --fmad=false -Xcompiler=-ffp-contract=off)
target_link_libraries(cineloom_cuda PRIVATE ${NCCL_LIBRARY})
target_link_options(cineloom_cuda PRIVATE LINKER:--no-undefined)
set_target_properties(cineloom_cuda PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
