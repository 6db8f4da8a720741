# Fetches the source of whisper.cpp for tools/setup. After a change, run tools/lock.
python=3.12
pip
setuptools
setuptools-scm
wheel
