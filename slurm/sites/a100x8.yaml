# Nodes of 8 A100s, with a rank for each. This needs a CUDA build; a100-server.yaml does not.

# account: my-project
# modules: [cuda]
launcher: mpirun
time: "12:00:00"
partition: cpu
nodes: 1
ranks_per_node: 1
cpus_per_rank: 32
memory_per_cpu: 2G

# Only the networks gain from GPUs, and an A100 cannot encode video.
chain:
  - stages: probe, listen, watch, link
    partition: gpu
    nodes: 1
    ranks_per_node: 8
    cpus_per_rank: 8
    memory_per_cpu: 4G
    gpus_per_node: 8
    # gpu_type: a100
  - stages: describe, narrate, index, plan
  - stages: render
  - stages: score

# For a job with `llm: local` or `llm: vllm`.
server:
  partition: gpu
  gpus: 8
  memory_per_cpu: 4G
  command: vllm serve Qwen/Qwen3-VL-32B-Instruct --tensor-parallel-size 8 --max-model-len 32768
