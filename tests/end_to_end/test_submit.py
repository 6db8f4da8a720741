"""`cineloom submit` and its scripts, with small programs in the place of Slurm's and MPI's."""

import json
import os
import re
import signal
import subprocess

import pytest
from program import ROOT, TIMEOUT_SECONDS, cineloom, wait_until

RUNNING = {"SLURM_JOB_ID": "7", "SLURM_JOB_NODELIST": "n1", "SLURM_JOB_NUM_NODES": "1"}
SOME_FAILED = {"state": "done", "films": {"failures": [{"id": "a", "cause": "it is empty"}]}}
ALL_DONE = {"state": "done", "films": {"failures": []}}


@pytest.fixture
def job(plain, tmp_path):
    path = tmp_path / "job.yaml"
    path.write_text(f"films: {plain}\nprofile: fast\ninstructions: list.txt\n")
    (tmp_path / "list.txt").write_text("shot 1\n")
    return path


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Puts a program on PATH, and returns a function that gives the arguments of its calls."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder), prepend=":")

    def add(name, body=""):
        calls = folder / f"{name}.calls"
        calls.write_text("")
        (folder / name).write_text(f'#!/bin/bash\necho "$*" >>"$0.calls"\n{body}\n')
        (folder / name).chmod(0o755)
        return lambda: calls.read_text().splitlines()

    return add


def with_site(job, text, *options, code=0):
    site = job.with_name("site.yaml")
    site.write_text(text)
    return cineloom("submit", job, "--site", site, *options, code=code)


def steps_of(done):
    """The directives and variables of each script of a dry run."""
    return [
        dict(re.findall(r"^(?:#SBATCH --)?([a-z_-]+)=(.*)$", script, re.MULTILINE))
        for script in done.stdout.split("#!/bin/bash\n")[1:]
    ]


MISTAKES = {
    "nodes: 2\npartiton: gpu": 'yaml, line 2: unknown key "partiton"; did you mean "partition"',
    "cpus: 8": 'did you mean "cpus_per_rank"',
    "server:\n  comand: x": 'line 2: unknown key "comand"; did you mean "command"',
    "nodes: 2\nNodes: 3": "already given on line 1",
    "nodes: two": 'line 1: "nodes" must be a whole number',
    "time: 12h": '"time" must be minutes',
    "time: '5:00'\nsignal_seconds: 300": "line 2: .* is 300 seconds",
    "memory: plenty": "a size such as 4G",
    "sbatch: [-p gpu]": "--name=value",
    "launcher: srun\nulfm: true": "line 2: only Open MPI's mpirun",
    "server: {model: sface}": "no chat model",
    "chain:\n- stages: probe, lissen": 'line 2: there is no stage "lissen"; did you mean "listen"',
    "chain:\n- stages: probe\n- stages: link": 'line 3: "link" is out of place',
    "chain:\n- stages: probe": 'no step of the chain has the stage "listen"',
    "gpus_per_node: 4": "this is a CPU build",
    "sbatch: [--gres=gpu:4]": "this is a CPU build",
    "- cpu": "expected keys and values",
}


@pytest.mark.parametrize("text", MISTAKES)
def test_a_mistake_in_a_site_is_named(text, job, stand_in):
    calls = stand_in("sbatch")
    assert re.search(MISTAKES[text], with_site(job, text, code=2).stderr)
    assert calls() == []
    assert not job.with_name("edits").exists()


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("editor:\n  transtion: dissolve", "transition"),
        ("score:\n  jugde: none", "judge"),
        ("instructions:\n- {instruction: rain, sorces: a}", "sources"),
        ("site:\n  acount: lab", "account"),
    ],
)
def test_a_mistyped_inner_key_of_a_job_is_named(text, meant, job):
    job.write_text(text + "\nfilms: .")
    said = cineloom("submit", job, code=2).stderr
    assert re.search(f'job.yaml, line 2: unknown key .*; did you mean "{meant}"', said)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("profile: fsat", "profile must be"),
        ("llm: locl", "no language model"),
        ("nodes: 2", "site"),
    ],
)
def test_a_mistyped_name_in_a_job_has_its_line(text, said, job):
    job.write_text(f"films: .\n{text}")
    assert re.search(f"job.yaml, line 2: .*{said}", cineloom("submit", job, code=2).stderr)


def test_a_dry_run_fills_in_the_site_and_writes_nothing(job):
    text = "account: lab\nnodes: 3\nmemory: 64 GB\ntime: 0:08:00\nmodules: gcc openmpi/5\n"
    [step] = steps_of(with_site(job, text, "--dry-run", "--budget=3"))
    expected = {"account": "lab", "nodes": "3", "mem": "64G", "signal": "B:USR1@120"}
    assert (expected | {"modules": "(gcc openmpi/5)", "ulfm": "true"}).items() <= step.items()
    assert "--budget=3" in step["arguments"]
    assert sorted(path.name for path in job.parent.iterdir()) == [job.name, "list.txt", "site.yaml"]


def test_gpus_are_asked_for_only_where_a_server_is(job):
    def steps(site, *options):
        done = cineloom("submit", job, "--dry-run", "--site", site, *options)
        return [
            (step["partition"], step.get("gres"), re.search(r"stages=([a-z,]+)", str(step))[1])
            for step in steps_of(done)
        ]

    assert steps("a100-server", "--llm=local") == [
        ("cpu", None, "probe,listen,watch,link"),
        ("gpu", "gpu:1", "describe,narrate,index,plan"),
        ("cpu", None, "render,score"),
    ]
    for llm in ("built-in", "gemini"):
        assert [step[:2] for step in steps("a100-server", f"--llm={llm}")] == [("cpu", None)]
    for name in ("a100x4", "a100x8"):
        done = cineloom("submit", job, "--site", ROOT / f"slurm/sites/{name}.yaml", code=2)
        assert "CPU build" in done.stderr


def test_a_submitted_job_is_frozen_with_its_instructions(job, stand_in):
    calls = stand_in("sbatch", "echo 'Welcome!'; echo '41;cluster'")
    assert cineloom("submit", job).stdout == "41\n"
    assert "--nodes=2" in calls()[0]
    job.unlink()
    job.with_name("list.txt").write_text("shot 2\nshot 3\n")
    [frozen] = job.parent.glob("edits/.cineloom/slurm/*/job.yaml")
    assert "1 edit in" in cineloom("run", frozen, "--plan-only").stdout
    assert job.with_name("archives").joinpath("plain.h5").exists()


def test_status_tells_what_slurm_has_made_of_a_chain(job, stand_in, edits):
    calls = stand_in("sbatch", 'echo $((40 + $(wc -l <"$0.calls")))')
    chain = "chain:\n- stages: probe, listen, watch, link, describe, narrate, index\n"
    chain += "- {stages: 'plan, render, score', nodes: 3}"
    assert with_site(job, chain).stdout == "41\n42\n"

    def state(queue):
        stand_in("squeue", f"printf '{queue}'")
        return json.loads(cineloom("status", job, "--json").stdout)["state"]

    assert state("41|PENDING|Resources\\n42|PENDING|Dependency\\n") == "queued"
    assert re.search(r"job 41 \(probe, .*: pending \(Resources", cineloom("status", job).stdout)
    cineloom("run", job, "--stages=probe,watch,link", env=os.environ | {"SLURM_JOB_ID": "41"})
    assert state("42|PENDING|Priority\\n") == "queued"
    (edits / "slurm-42.log").write_text("[10:00:00] slurm: cannot load the modules gcc\n")
    assert state("42|FAILED|NonZeroExitCode\\n") == state("") == "abandoned"
    assert "slurm-42.log: cannot load the modules gcc" in cineloom("status", job).stdout

    state("42|RUNNING|None\\n")
    assert "`scancel 42`" in with_site(job, "nodes: 1").stderr
    assert "--dependency=afterany:42" in calls()[-1]
    cineloom("run", job, "--plan-only")
    assert state("") == "done"


@pytest.mark.parametrize("command", ["prepare", "submit"])
def test_a_benchmarks_job_file_is_submitted(command, tmp_path, stand_in):
    calls = stand_in("sbatch", "echo 41")
    task = {"task_id": "t", "target_duration": 4, "constraint_ledger": []}
    task["clip_pool"] = [{"clip_id": "C1", "duration": 6}]
    (tmp_path / "tasks.jsonl").write_text(json.dumps(task))
    job = tmp_path / "job.yaml"
    job.write_text("score: {benchmark: refinecut, tasks: tasks.jsonl}\nout: scores\n")
    cineloom(command, job)
    assert len(calls()) == 1
    if command == "submit":
        [frozen] = tmp_path.glob("scores/.cineloom/slurm/*/job.yaml")
        assert "VES" in cineloom("run", frozen).stdout
        assert (tmp_path / "scores/scores.json").exists()


def test_prepare_misses_a_plugin_that_srun_lacks(job, stand_in):
    stand_in("srun", "echo 'MPI plugin types are... none pmi2'")
    stand_in("sbatch")
    site = job.with_name("site.yaml")
    site.write_text("launcher: srun")
    assert "no MPI plugin pmix" in cineloom("prepare", job, "--site", site, code=2).stderr
    site.write_text("launcher: srun\nlauncher_options: [--mpi=pmi2]")
    cineloom("prepare", job, "--site", site)


def test_a_refused_step_leaves_no_part_of_the_chain(job, stand_in):
    stand_in("sbatch", "[[ $* != *=gpu* ]] && echo 41")
    cancelled = stand_in("scancel")
    done = with_site(job, "server: {partition: gpu, command: serve}", "--llm=local", code=2)
    assert (done.stdout, cancelled()) == ("", ["41"])
    assert not list(job.parent.rglob("*.sbatch"))


def test_missing_weights_are_told_before_the_queue(job, stand_in):
    calls = stand_in("sbatch", "echo 41")
    assert "cineloom prepare" in cineloom("submit", job, "--profile=standard", code=2).stderr
    assert calls() == []


@pytest.fixture
def script(job, stand_in, edits, monkeypatch):
    """Makes the job's script, in which the launcher is the shell code given."""

    def make(launcher, site="", *options):
        stand_in("squeue", 'echo "${JOB_STATE:-RUNNING}"')
        make.requeues = stand_in("scontrol")
        make.launches = stand_in("srun", f"cd {edits}\n{launcher}")
        text = with_site(job, f"launcher: srun\nrequeues: 3\n{site}", "--dry-run", *options).stdout
        job.with_name("job.sbatch").write_text(text)
        return ["bash", job.with_name("job.sbatch")]

    for name, value in RUNNING.items():
        monkeypatch.setenv(name, value)
    return make


def run(words, **variables):
    return subprocess.run(
        words, env=os.environ | variables, capture_output=True, text=True, timeout=TIMEOUT_SECONDS
    )


def leaving(status, code):
    write = f"echo '{json.dumps(status, indent=2)}' >new; mv new status.json" if status else ""
    return f"{write}\nexit {code}"


@pytest.mark.parametrize(
    ("status", "launcher_code", "code", "requeued"),
    [
        (ALL_DONE, 137, 0, False),
        (SOME_FAILED, 0, 1, False),
        ({"state": "signal"}, 1, 75, True),
        ({"state": "lost_rank"}, 0, 75, True),
        ({"state": "running"}, 0, 75, True),
        ({"state": "budget"}, 75, 75, False),
        ({"state": "quota"}, 75, 75, False),
        (None, 0, 75, True),
        (None, 2, 2, False),
        (None, 1, 2, False),
    ],
)
def test_the_status_of_this_run_decides(status, launcher_code, code, requeued, script, edits):
    edits.mkdir()
    (edits / "status.json").write_text(json.dumps(ALL_DONE, indent=2))
    assert run(script(leaving(status, launcher_code))).returncode == code
    assert script.requeues() == ["requeue 7"] * requeued


@pytest.mark.parametrize("why", [{"SLURM_RESTART_COUNT": "3"}, {"JOB_STATE": "COMPLETING"}])
def test_a_spent_or_cancelled_job_is_not_requeued(why, script):
    assert run(script(leaving({"state": "signal"}, 75)), **why).returncode == 75
    assert script.requeues() == []


def test_ranks_that_do_not_stop_are_killed_in_time(script, edits):
    words = script("trap '' USR1; touch started; exec sleep 100", "signal_seconds: 10")
    words[1].write_text(words[1].read_text().replace("stop_seconds=7", "stop_seconds=1"))
    with subprocess.Popen(words) as batch:
        wait_until((edits / "started").exists)
        batch.send_signal(signal.SIGUSR1)
        assert batch.wait(30) == 75
    assert script.requeues() == ["requeue 7"]


def test_a_failing_module_or_server_ends_the_job(script, stand_in):
    stand_in("module", "exit 1")
    done = run(script("", "modules: [absent]"))
    assert (done.returncode, "cannot load the modules absent" in done.stderr) == (2, True)
    stand_in("vllm", "echo out of memory; exit 1")
    done = run(script("", "server: {command: vllm serve m}", "--llm=vllm"))
    assert (done.returncode, "out of memory" in done.stderr) == (2, True)
    assert script.launches() == script.requeues() == []


def test_a_world_smaller_than_the_launchers_is_an_error(plain, archives):
    lone = os.environ | {"SLURM_STEP_NUM_TASKS": "4", "SLURM_STEP_NUM_NODES": "1"}
    done = cineloom("analyze", plain, "--out", archives, env=lone, code=2)
    assert "started 4 tasks, but MPI joined 1" in done.stderr
    assert not archives.exists()
