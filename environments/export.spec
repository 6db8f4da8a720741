# Makes the weights that the tests use; see tools/export-models. After a change, run tools/lock.
python=3.12
pip
pytorch-cpu
onnx
onnxruntime=*=*cpu
numpy
safetensors
transformers
gguf
