"""The Tab key, pressed in real shells."""

import os
import pty
import re
import select
import subprocess

import pytest
from hosts import need_programs
from program import CINELOOM, ROOT, TIMEOUT_SECONDS, cineloom

SHELLS = {
    "bash": (["bash", "--norc", "-i"], "source <(cineloom completion bash)"),
    "zsh": (
        ["zsh", "-f", "-i"],
        "autoload compinit; compinit -uD; source <(cineloom completion zsh)",
    ),
    "zsh-fpath": (["zsh", "-f", "-i"], "fpath+=($PWD); autoload compinit; compinit -uD"),
}
TYPED = {
    "anal\t": "analyze",
    "submit --dry\t": "submit --dry-run",
    "models fe\t": "models fetch",
    "score ref\t": "score refinecut",
    "analyze my\t": "analyze my film.mp4",
    "compile --music my\t": "compile --music my film.mp4",
    "compile --title my\t": "compile --title my",
    "inspect --ran\t": "inspect --ran",
    "analyze --profile st\t": "analyze --profile standard",
    "analyze --profile=st\t": "analyze --profile=standard",
    "analyze --stages probe,wa\t": "analyze --stages probe,watch",
    "submit --sett\t": "submit --sett",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_options_values_and_files(shell, tmp_path):
    command, setup = SHELLS[shell]
    need_programs(command[0])
    (tmp_path / "my film.mp4").touch()
    (tmp_path / "_cineloom").write_text(cineloom("completion", "zsh").stdout)
    lines = [setup, 'cineloom() { echo "$*" >>said; }']
    lines += [f"cineloom {keys}" for keys in TYPED]
    ours, theirs = pty.openpty()
    variables = {"PATH": f"{CINELOOM.parent}:{os.defpath}", "TERM": "xterm", "PS1": "ready>"}
    with subprocess.Popen(
        command,
        **dict.fromkeys(["stdin", "stdout", "stderr"], theirs),
        cwd=tmp_path,
        env=variables | {"HOME": str(tmp_path)},
        start_new_session=True,
    ) as process:
        try:
            # A shell does not complete while more keys wait, so each line waits for its prompt.
            for line in [*lines, ""]:
                shown = b""
                while b"ready>" not in shown:
                    assert select.select([ours], [], [], TIMEOUT_SECONDS)[0], shown
                    shown += os.read(ours, 4096)
                os.write(ours, line.encode() + b"\n")
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    assert (tmp_path / "said").read_text().splitlines() == list(TYPED.values())


def test_every_command_is_completed_and_in_the_manual():
    commands = re.findall(r"^  (\S+)", cineloom("--help").stdout, re.MULTILINE)
    script = cineloom("completion", "bash").stdout
    manual = (ROOT / "docs/commands.md").read_text()
    assert len(commands) >= 18
    for name in commands:
        options = re.findall(r"^  (?:-h \[ )?(--\S+)", cineloom(name, "-h").stdout, re.MULTILINE)
        offered = re.search(rf"^    {name}\)\n.*?options='(.*?)'", script, re.MULTILINE | re.DOTALL)
        assert offered[1].split() == options
        assert f"\ncineloom {name} " in manual


def test_the_version_is_the_projects():
    version = re.search(r"cineloom VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    assert cineloom("--version").stdout == f"cineloom {version}\n"
