"""Choosing devices and cores. The GPUs are mocks, which have neither NVDEC nor networks."""

import json
import os
import shutil
import subprocess

import h5py
import pytest
from program import CINELOOM, ROOT, archive_data, cineloom, status

from bench.devices import differences


@pytest.fixture
def gpus(monkeypatch):
    monkeypatch.setenv("CINELOOM_CUDA_MODULE", str(CINELOOM.parents[1] / "tests/libmock_cuda.so"))
    return lambda count: monkeypatch.setenv("MOCK_GPUS", str(count))


def analyze(film, archives, *options, **more):
    return cineloom("analyze", film, "--out", archives, "--profile=fast", *options, **more)


def test_auto_tells_what_it_chose_and_why(plain, archives, gpus, monkeypatch):
    def chosen():
        said = analyze(plain, archives).stderr
        device = status(archives)["job"]["device"]
        assert f"device: {device}\n" in said
        return device

    gpus(0)
    assert chosen() == "CPU (no usable GPU: the mock has none)"
    gpus(4)
    assert chosen() == "Mock GPU 0 (a rank uses one GPU, so 4 ranks a node would use all)"
    monkeypatch.setenv("SLURM_JOB_ID", "7")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    assert chosen() == "CPU (Slurm gave the job no GPU)"
    monkeypatch.setenv("CINELOOM_CUDA_MODULE", "/nonexistent")
    assert chosen() == "CPU (this is a CPU build)"


def test_ranks_take_gpus_in_turn_and_the_cpu_decodes_what_nvdec_does_not(plain, tmp_path, gpus):
    gpus(2)
    done = analyze(plain, tmp_path / "gpu", "--device=cuda", "--ranks=3")
    assert "device: Mock GPU 0 for 2 ranks; Mock GPU 1 for 1 rank" in done.stderr
    assert f"NVDEC does not take the picture of {plain} (h264)" in done.stderr
    assert "device: CPU\n" in analyze(plain, tmp_path / "cpu", "--device=cpu").stderr
    assert archive_data(tmp_path / "gpu/plain.h5") == archive_data(tmp_path / "cpu/plain.h5")


def test_cuda_fails_before_any_work_if_one_rank_has_no_gpu(plain, archives, gpus):
    gpus(0)
    done = analyze(plain, archives, "--device=cuda", code=2)
    assert "cannot use --device cuda: no usable GPU: the mock has none" in done.stderr
    only_first = ["sh", "-c", 'MOCK_GPUS=$((1 - OMPI_COMM_WORLD_RANK)) exec "$@"', "sh"]
    mpirun = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "2", *only_first]
    done = analyze(plain, archives, "--device=cuda", launcher=mpirun, code=2)
    assert "rank 1 on " in done.stderr and "the mock has none" in done.stderr
    assert not list(archives.glob("*.h5"))


def test_networks_never_fall_back_to_the_cpu_unsaid(plain, archives, gpus, models):
    gpus(1)
    done = cineloom("analyze", plain, "--out", archives, "--device=cuda", models, code=(1, 2))
    assert "CUDA" in done.stderr
    assert not list(archives.glob("*.h5"))


def test_the_real_module_compiles_loads_and_says_why_there_is_no_gpu(plain, archives, monkeypatch):
    if not shutil.which("nvcc") and not os.environ.get("CI"):
        pytest.skip("needs nvcc")
    subprocess.run([ROOT / "tools/gpu-check", "--build-only"], check=True)
    module = ROOT / "build/gpu-check/libcineloom_cuda.so"
    if not module.exists() and not os.environ.get("CI"):
        pytest.skip("needs NCCL")
    monkeypatch.setenv("CINELOOM_CUDA_MODULE", str(module))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert "no usable GPU: " in analyze(plain, archives, "--device=cuda", code=2).stderr


def test_the_comparison_of_devices_finds_what_differs(plain, tmp_path, models):
    cineloom("analyze", plain, "--out", tmp_path, models, "--stages=probe,watch,link")
    one, other = tmp_path / "plain.h5", shutil.copy(tmp_path / "plain.h5", tmp_path / "other.h5")
    assert differences(one, other) == []
    with h5py.File(other, "r+") as file:
        file["observed/scenery/embedding"][0] += 0.1
        file["frame_ticks"][3] += 1
    assert differences(one, other) == ["frame_ticks", "observed/scenery/embedding"]


def test_threads_stay_within_the_cores_that_slurm_gives(plain, archives, monkeypatch):
    monkeypatch.setenv("SLURM_CPUS_ON_NODE", "1")
    assert "a rank has only 1 core here" in analyze(plain, archives, "--threads=8").stderr
    assert status(archives)["job"]["threads"] == 1
    assert "warning" not in analyze(plain, archives).stderr
    assert status(archives)["job"]["threads"] == 1


def test_threads_stay_within_a_binding(plain, archives):
    if os.cpu_count() == 1:
        pytest.skip("needs two cores")
    bound = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
    analyze(plain, archives, "--threads=2", launcher=bound)
    assert status(archives)["job"]["threads"] == 1


def test_the_trace_tells_where_the_time_went(plain, archives):
    analyze(plain, archives)
    events = json.loads((archives / "trace.json").read_text())
    watched = [event["args"] for event in events if event["name"] == "watch"]
    assert watched
    for unit in watched:
        assert 0 == unit["network_seconds"] < unit["decoding_seconds"] < unit["cpu_seconds"]
