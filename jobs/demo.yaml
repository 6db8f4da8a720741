# The job that `tools/demo` runs, on the film that it makes. Copy it to start a job of your own.
# Paths are relative to this file.
films: ../out/demo/film
archives: ../out/demo/archives
out: ../out/demo/edits
profile: fast
instructions:
  - id: reordered
    instruction: The green cells, then the fractal, then the line about the clock
  - id: short
    instruction: Everything Ada says, at most 8 seconds
  # The film has no such thing, so this one is refused.
  - id: impossible
    instruction: The car chase through the harbour
