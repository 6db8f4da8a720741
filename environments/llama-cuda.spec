# llama-server for tools/serve-llm on NVIDIA GPUs. After a change, run
# CONDA_OVERRIDE_CUDA=12.9 tools/lock llama-cuda
llama.cpp=7880=cuda129*
