# OpenCine, whole and in place, with the built-in reasoner: the full method and the paper's three
# ablations. It expects the folder `shared` beside the checkout. docs/cinebench.md explains it.
#
#   cineloom run jobs/opencine.yaml --plan-only    # scores need no video
films:
  - ../../shared/footage/tears-of-steel
  - ../../shared/footage/big-buck-bunny
  - ../../shared/opencine/plays
# The two films' description tracks. Say with any score that they were used, or remove this line.
subtitles: ../../shared/opencine/descriptions
instructions: ../../shared/opencine/instructions.jsonl
archives: ../out/opencine/archives
out: ../out/opencine/edits
variants: [full, no-dialogue-matching, shots-only, retrieve-and-rank]
score: cinebench
