# build.spec for NVIDIA GPUs; keep the two alike. After a change, run
# CONDA_OVERRIDE_CUDA=12.9 tools/lock build-cuda
cxx-compiler=1.11
gxx=14.4
sysroot_linux-64=2.28
cmake=4.4
ninja=1.13
ccache=4.14
pkg-config
zlib
openmpi=5.0.11
ffmpeg=8.1.2=gpl*
hdf5=2.2.0=nompi*
highfive=3.3.0
libprotobuf=7.35.1
libcurl=8.23
libboost-devel=1.91
gtest=1.17
nlohmann_json=3.12
fmt=12.1
yaml-cpp=0.8
uchardet=0.0.8
icu=78
libhwy=1.4
xxhash=0.8
# The build for CPUs, as in build.lock.
whisper.cpp=1.8.3=h3a36dbb_1
fftw=3.3.11=nompi*
openssl
libsentencepiece=0.2.1

cuda-version=12.9
cuda-nvcc
cuda-cudart-dev
nccl
onnxruntime-cpp=1.26.0=*cuda*
# ONNX Runtime's CUDA provider loads these, but its package does not ask for them.
cudnn=9
libcublas
libcufft
libcurand
