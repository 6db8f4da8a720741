# CoinVE-Bench with its official judge, whose key goes in GEMINI_API_KEY. Point the paths at the
# benchmark's checklist and at your system's videos.
#
#   cineloom run jobs/coinve.yaml --estimate    # what it would cost
#   cineloom run jobs/coinve.yaml
score:
  benchmark: coinve
  input: ../data/coinve/checklist.jsonl
  gen_video_dir: ../data/coinve/edited
  # Scores compare with the leaderboard's only with the official prompts.
  # prompt_dir: ../data/CoinVE-200K/CoinVE-Bench/system_prompts
out: ../out/coinve
llm: judge-coinve
# The job stops here, and goes on when this is raised.
budget: 60
