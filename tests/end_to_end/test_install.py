"""tools/install and tools/package, run in a clone that is then deleted."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from footage import frames_of
from hosts import slurm_on, two_hosts
from program import ROOT, cineloom, corpus_data, read_json

from release.editable import copy_editable
from release.runtime import GLIBC

pytestmark = pytest.mark.xdist_group("install")


def run(*words, code=0, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == code, done.stdout + done.stderr
    return done


def with_mounts(*mounts):
    """A launcher that first mounts these, unseen by others; empty where that is forbidden."""
    unshare = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run([*unshare, "true"], capture_output=True).returncode != 0:
        return []
    script = "".join(shlex.join(["mount", *map(str, words)]) + "\n" for words in mounts)
    return [*unshare, "sh", "-ec", script + 'exec "$@"', "sh"]


def clone_of_the_working_tree(folder):
    """With what is not committed yet."""
    git = ["git", f"--git-dir={folder}/origin.git", f"--work-tree={ROOT}"]
    run("git", "init", "--bare", folder / "origin.git")
    run(*git, "add", "--all", cwd=ROOT)
    run(*git, "-c", "user.name=test", "-c", "user.email=", "commit", "--no-gpg-sign", "-m", "All")
    run("git", "clone", (folder / "origin.git").as_uri(), folder / "clone")
    return folder / "clone"


@pytest.fixture(scope="module")
def made():
    # Not among pytest's own folders, which it keeps.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        clone = clone_of_the_working_tree(folder)
        # In the checkout's place, ccache knows its files without preprocessing them.
        in_place = with_mounts(["--bind", clone, ROOT])
        tools = (ROOT if in_place else clone) / "tools"
        # It cannot tell GCC by this one's name, and would precompile the headers again.
        quick = os.environ | {"CCACHE_COMPILERTYPE": "gcc"}
        run(*in_place, tools / "install", "with space", cwd=folder, env=quick)
        run(*in_place, tools / "package", "cineloom.tar", cwd=folder)
        shutil.rmtree(clone)
        run("tar", "--extract", "--file", "cineloom.tar", cwd=folder)
        (folder / "cineloom.tar").unlink()
        unpacked = folder / cineloom("--version").stdout.strip().replace(" ", "-")
        environment = Path(run(ROOT / "tools/env", "printenv", "CINELOOM_ENV").stdout.strip())
        yield SimpleNamespace(
            installed=folder / "with space",
            package=unpacked.rename(folder / "moved"),
            clone=clone,
            cache=environment.parents[1],
        )


@pytest.mark.parametrize("which", ["installed", "package"])
def test_it_does_the_main_job_with_no_checkout_and_no_cache(made, which, plain, tmp_path):
    prefix = getattr(made, which)
    bare = {"PATH": f"{prefix}/bin:/usr/bin:/bin", "HOME": str(tmp_path)}
    launcher = with_mounts(*(["-t", "tmpfs", "none", gone] for gone in (made.cache, ROOT)))

    def installed(*words):
        return run(*launcher, "cineloom", *words, cwd=tmp_path, env=bare)

    fast = ["--profile", "fast"]
    assert "on 2 ranks" in installed("analyze", plain, "--out", "a", *fast, "--ranks", 2).stderr
    edit = ["--instruction", "Shot 2", "--id", "e", "--title", "Lantern 灯笼 ☂", *fast]
    installed("compile", "a", "--out", "installed", *edit)
    cineloom("compile", "a", "--out", "built", *edit, cwd=tmp_path)
    assert read_json(tmp_path / "installed/e/result.json")["warnings"] == []
    videos = [tmp_path / side / "e/video.mp4" for side in ("installed", "built")]
    assert len(frames_of(videos[0])) >= 50
    assert videos[0].read_bytes() == videos[1].read_bytes()

    (tmp_path / "job.yaml").write_text(f"films: {plain}\nprofile: fast\n")
    site = shutil.copy(prefix / "share/cineloom/slurm/sites/cpu.yaml", tmp_path)
    script = installed("submit", "job.yaml", "--site", site, "--dry-run").stdout
    assert "#SBATCH --nodes=2" in script and f"{prefix}/lib/cineloom/libexec/mpirun" in script
    assert "yunet" in installed("models", "list").stdout


def test_the_package_runs_on_two_nodes_under_slurm(made, corpus, tmp_path):
    site = {"nodes": 2, "partition": "cpu"}
    job = {"films": str(corpus / "inner"), "profile": "fast", "site": site}
    (tmp_path / "job.yaml").write_text(json.dumps(job))
    with (
        tempfile.TemporaryDirectory() as scratch,
        two_hosts(Path(scratch)) as hosts,
        slurm_on(hosts, Path(scratch)) as slurm,
    ):
        number = slurm.run(made.package / "bin/cineloom", "submit", tmp_path / "job.yaml").strip()
        state = slurm.wait(number)["JobState"]
    log = (tmp_path / f"archives/slurm-{number}.log").read_text()
    assert state == "COMPLETED" and "on 2 ranks" in log and "on north,south" in log, log
    assert list(corpus_data(tmp_path / "archives")) == ["talk.h5"]


def test_nothing_in_the_package_leads_out_of_it(made):
    places = [f"--regexp={place}" for place in (made.cache, made.clone, ROOT)]
    assert run("grep", "-rlF", *places, made.package, code=1, env={"LC_ALL": "C"}).stdout == ""
    for path in made.package.rglob("*"):
        assert path.resolve(strict=True).is_relative_to(made.package)
    # The modules too, though the main job loads only one of them.
    modules = list(made.package.glob("lib/cineloom/lib/libcineloom_*"))
    assert len(modules) == len(list(ROOT.glob("build/lib/libcineloom_*")))
    found = run("ldd", *modules, made.package / "lib/cineloom/bin/cineloom").stdout.splitlines()
    outside = {line.split()[0] for line in found if "=>" in line and str(made.package) not in line}
    assert outside and all(map(GLIBC.fullmatch, outside))


def test_the_package_has_its_licences_source_and_completions(made):
    share, licences = made.package / "share", made.package / "lib/cineloom/licences"
    assert "GNU GENERAL PUBLIC LICENSE" in (share / "cineloom/LICENSE").read_text()
    for name in ["ffmpeg", "x264", "x265", "fftw"]:
        assert list(licences.glob(f"{name}/COPY*")) and (licences / name / "recipe").is_dir()
    listed = {line.split()[0] for line in (licences / "README").read_text().split("\n") if line}
    assert {"font-ttf-noto-cjk", "highfive", "openmpi"} <= listed and "cmake" not in listed
    assert "src/cli/main.cc" in run("tar", "-tf", share / "cineloom/source.tar.gz").stdout.split()
    for path, shell in [("bash-completion/completions/", "bash"), ("zsh/site-functions/_", "zsh")]:
        assert (share / f"{path}cineloom").read_text() == cineloom("completion", shell).stdout
    serve = [share / "cineloom/tools/serve-llm", "--model=sface", "--build=cpu", "--port=1"]
    assert "not a chat model" in run(*serve, code=2, env={"PATH": os.defpath, "HOME": "/"}).stderr


def test_installing_again_keeps_what_the_user_changed(tmp_path):
    jobs, share, record = tmp_path / "root/jobs", tmp_path / "share", tmp_path / "record"
    jobs.mkdir(parents=True)
    record.write_text("{}")
    for name in ["ours", "theirs", "both", "dropped", "dropped-theirs"]:
        (jobs / name).write_text("old")
    copy_editable(jobs.parent, share, record)
    for name in ["theirs", "both", "dropped-theirs", "added"]:
        (share / "jobs" / name).write_text("mine")
    for name in ["ours", "both"]:
        (jobs / name).write_text("new")
    for path in jobs.glob("dropped*"):
        path.unlink()

    assert copy_editable(jobs.parent, share, record) == [share / "jobs/both.new"]
    assert {path.name: path.read_text() for path in share.glob("jobs/*")} == {
        "ours": "new",
        "both.new": "new",
    } | dict.fromkeys(["theirs", "both", "dropped-theirs", "added"], "mine")


def test_a_bad_place_is_refused_and_left_alone(tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/cineloom").write_text("another program")
    install = ROOT / "tools/install"
    assert "usage" in run(install, code=2).stderr
    assert "usage" in run(ROOT / "tools/package", tmp_path / "cineloom.zip", code=2).stderr
    assert "cannot write" in run(install, tmp_path / "bin/cineloom/in", code=2).stderr
    assert "is not from tools/install" in run(install, tmp_path, code=2).stderr
    assert [path.read_text() for path in tmp_path.glob("*/*")] == ["another program"]
