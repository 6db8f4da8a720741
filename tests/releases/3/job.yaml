films: lantern.mp4
archives: archives
out: edits
profile: fast
instructions:
  - id: harbour
    instruction: The line about the harbour
  - id: both
    instruction: Shots 1 and 2
