# AVE-Compass with its official judge, whose key goes in GEMINI_API_KEY. `input` is the folder that
# holds edit_instructions, videos, checklists, and your system's edited_videos.
#
#   cineloom run jobs/ave-compass.yaml --estimate    # what it would cost
#   cineloom run jobs/ave-compass.yaml --ranks 4
score:
  benchmark: ave-compass
  input: ../data/ave-compass
  model_name: my-system
  # Scores compare with the leaderboard's only with the official prompts.
  # prompt_dir: ../data/AVE-Compass/modules/llm/prompts
  # objective: ../data/ave-compass/objective.csv    # metrics that were computed elsewhere
out: ../out/ave-compass
llm: judge-ave-compass
# The job stops here, and goes on when this is raised.
budget: 40
