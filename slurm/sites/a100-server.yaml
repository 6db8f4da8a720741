# Ranks on CPU nodes, and a GPU node only for the stages that ask the model server. A job with
# `llm: local` becomes a chain: analysis on `cpu`, narrating and planning on `gpu`, rendering on `cpu`.

# account: my-project
partition: cpu
nodes: 2
ranks_per_node: 1
cpus_per_rank: 16
memory_per_cpu: 2G
time: "12:00:00"
launcher: mpirun

server:
  partition: gpu
  nodes: 1
  gpus: 1
  # gpu_type: a100
  model: qwen3-vl-4b
  parallel: 16
  # In place of llama-server with that model, and with `gpus: 4`:
  # command: vllm serve Qwen/Qwen3-VL-32B-Instruct --tensor-parallel-size 4 --max-model-len 32768
