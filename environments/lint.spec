# The linters, apart so that only developers download them. After a change, run tools/lock.
clang-tools=22
clang-22
shellcheck
ruff
mypy
python=3.12
numpy
