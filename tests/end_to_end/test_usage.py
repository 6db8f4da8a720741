import shlex

import pytest
from program import cineloom

MISTAKES = {
    "frobnicate": "no command",
    "analyze FILM": "--out is missing",
    "analyze --out out": "at least one film",
    "analyze absent.mp4 --out out": "cannot find",
    "analyze . --out out": "no films",
    "analyze FILM --out FILM/out": "cannot write",
    "analyze FILM --out out --profile quick": "fast, standard or full",
    "analyze FILM --out out --profile full": "models fetch",
    "analyze FILM --out out --profile standard": "models fetch",
    "analyze FILM --out out --ocr": "models fetch",
    "analyze FILM --out out --model sface": "sface",
    "name . film Old": "ARCHIVES FILM OLD NEW",
    "name . film Old New": "no film",
    "analyze FILM --out out --device cuda": "this is a CPU build",
    "analyze FILM --out out --threads 0": "--threads",
    "analyze FILM --out out --ranks two": "--ranks",
    "analyze FILM --out out --stages dance": "no stage",
    "analyze FILM --out out --llm oracle": "built-in",
    "analyze FILM --out out --colour": "--colour",
    "compile . --out out": "--instruction",
    "compile . --instruction rain --out out": "no archives",
    "compile . --instruction ' ' --out out": "empty",
    "compile . --instruction rain --id ../up --out out": "../up",
    "compile . --instructions absent.txt --out out": "absent.txt",
    "run absent.yaml": "absent.yaml",
    "inspect": "FILM.h5 is missing",
    "completion fish": "bash or zsh",
}


@pytest.mark.parametrize("line", MISTAKES)
def test_a_mistake_is_named_and_nothing_starts(line, plain, tmp_path):
    words = [word.replace("FILM", str(plain)) for word in shlex.split(line)]
    done = cineloom(*words, code=2, cwd=tmp_path)
    assert MISTAKES[line] in done.stderr
    assert (done.stdout, list(tmp_path.iterdir())) == ("", [])


@pytest.mark.parametrize("command", ["analyze", "compile", "run", "inspect", "name"])
def test_every_command_has_help(command):
    assert command in cineloom("--help").stdout
    assert f"usage: cineloom {command}" in cineloom(command, "--help").stdout


def test_the_program_needs_no_environment(plain, archives):
    done = cineloom("analyze", plain, "--out", archives, "--ranks", 2, "--profile=fast", env={})
    assert "1 made" in done.stdout
