format_version: 1
films: lantern.mp4
archives: archives
out: edits
profile: fast
score: cinebench
instructions:
  - id: harbour
    instruction: The line about the harbour
    reference: [{film: lantern, start: 2, end: 4}]
  - id: both
    instruction: Shots 1 and 2
    reference: [{film: lantern, start: 0, end: 4}]
