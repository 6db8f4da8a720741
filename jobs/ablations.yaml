# The paper's ablations and its model-alone baseline, with a language model that writes the
# memories, plans the edits and judges the videos. For your own data, change the first three keys.
#
#   cineloom run jobs/ablations.yaml --estimate    # what it would cost
#   cineloom run jobs/ablations.yaml --ranks 8     # or name another model with --llm
films:
  - ../../shared/footage/tears-of-steel
  - ../../shared/footage/big-buck-bunny
  - ../../shared/opencine/plays
subtitles: ../../shared/opencine/descriptions
instructions: ../../shared/opencine/instructions.jsonl
archives: ../out/ablations/archives
out: ../out/ablations/edits
# What tools/serve-llm starts. With a paid model the job stops at the budget, and goes on from there
# when that is raised.
llm: local
budget: 50
variants: all
repeats: 3
score:
  benchmark: cinebench
  # judge: gemini    # another entry than `llm`, so that no model marks its own work
