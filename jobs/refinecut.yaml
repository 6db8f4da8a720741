# RefineCut-Bench with the built-in solver. Point `tasks` at the benchmark's tasks, or make some:
#
#   python3 -m bench.refinecut_tasks > data/refinecut/tasks.jsonl
#   cineloom run jobs/refinecut.yaml
score:
  benchmark: refinecut
  tasks: ../data/refinecut/tasks.jsonl
  # To verify another system's patches instead:
  # patches: ../data/refinecut/patches.jsonl
out: ../out/refinecut
# To have a language model write them:
# llm: local
