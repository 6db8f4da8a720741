# Runs the end-to-end tests and tools/bench. After a change, run tools/lock.
python=3.12
pip
pytest
pytest-xdist
h5py
numpy
font-ttf-noto-cjk
