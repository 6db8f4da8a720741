"""Makes weights for the tests from public checkpoints. Run it through tools/export-models.

To add a model, add a module to `recipes` that defines:

- `FILES`, the names of the files that it makes;
- `export(scratch: Path) -> None`, which writes them into `scratch`, an empty folder that also
  takes its downloads;
- `ON_REQUEST = True`, if no test needs it: it then runs only when it is named.

Every recipe is imported on every run, so import PyTorch and the like inside `export`.
"""
