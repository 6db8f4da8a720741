"""Hosts made of namespaces, and a Slurm on two of them. Nothing listens outside the namespaces."""

import contextlib
import os
import shutil
import subprocess
import time

import pytest
from program import TIMEOUT_SECONDS

ADDRESSES = {"north": "10.77.0.1", "south": "10.77.0.2"}
PATH = os.environ["PATH"] + ":/usr/sbin:/sbin"
# The first process of a host. It ends with its input, and the kernel then ends all the others.
BOOT = """
hostname "$1"
mount --bind "$2" /etc/hosts
mount -t tmpfs tmpfs /dev/shm
ip link set lo up
echo up
read -r || true
"""


def need_programs(*names):
    for name in names:
        if not shutil.which(name, path=PATH):
            assert not os.environ.get("CI"), f"{name} is missing; use tools/test"
            pytest.skip(f"needs {name}, which tools/test installs where CI is set")


def need_namespaces():
    if os.geteuid() != 0:
        pytest.skip("needs root, to make namespaces")
    need_programs("unshare", "nsenter", "ip")
    trial = ["unshare", "--net", "--mount", "--uts", "--pid", "--fork", "--mount-proc", "true"]
    if subprocess.run(trial, capture_output=True).returncode != 0:
        pytest.skip("needs the right to make namespaces")


class Host:
    def __init__(self, name, hosts_file):
        spaces = ["--net", "--mount", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"]
        self.name = name
        self.holder = subprocess.Popen(
            ["unshare", *spaces, "bash", "-ec", BOOT, "boot", name, hosts_file],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"PATH": PATH},
        )
        assert self.holder.stdout.readline() == b"up\n"
        target = f"--target={self.holder.pid}"
        self.network = ["nsenter", target, "--net"]
        # What to put before a command that is to run there.
        self.enter = [*self.network, "--mount", "--uts"]
        self.enter += [f"--pid=/proc/{self.holder.pid}/ns/pid_for_children"]

    def ip(self, words):
        subprocess.run([*self.network, "ip", *words.split()], check=True, env={"PATH": PATH})

    def run(self, *words, check=True):
        done = subprocess.run(
            [*self.enter, *map(str, words)],
            capture_output=True,
            text=True,
            errors="surrogateescape",
            timeout=TIMEOUT_SECONDS,
            env=os.environ | {"PATH": PATH},
        )
        assert done.returncode == 0 or not check, done.stdout + done.stderr
        return done.stdout

    def close(self):
        self.holder.communicate(timeout=TIMEOUT_SECONDS)


@contextlib.contextmanager
def two_hosts(folder):
    """They share the files, and are joined by one cable that leads nowhere else."""
    need_namespaces()
    names = folder / "hosts"
    names.write_text("127.0.0.1 localhost\n" + "".join(f"{a} {n}\n" for n, a in ADDRESSES.items()))
    with contextlib.ExitStack() as stack:
        hosts = [stack.enter_context(contextlib.closing(Host(n, names))) for n in ADDRESSES]
        hosts[0].ip(f"link add eth0 type veth peer name eth0 netns {hosts[1].holder.pid}")
        for host in hosts:
            host.ip(f"address add {ADDRESSES[host.name]}/24 dev eth0")
            host.ip("link set eth0 up")
        yield hosts


# The nodes claim cores and GPUs that are not there. A job of `urgent` pre-empts the others.
# A requeued job is held for as long as credentials last.
SLURM_CONF = """
ClusterName=test
SlurmctldHost=north
SlurmUser=root
AuthInfo=socket={0}/munge.socket,cred_expire=5
StateSaveLocation={0}/state
SlurmdSpoolDir={0}/spool-%n
SlurmctldPidFile={0}/controller.pid
SlurmdPidFile={0}/%n.pid
SlurmctldLogFile={0}/controller.log
SlurmdLogFile={0}/%n.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0,sched_min_interval=0
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=10
GresTypes=gpu
NodeName=north,south CPUs=32 RealMemory=128000 Gres=gpu:a100:4
PartitionName=cpu Nodes=ALL Default=YES
PartitionName=gpu Nodes=ALL
PartitionName=urgent Nodes=ALL PriorityTier=2
"""
ENDED = {"COMPLETED", "FAILED", "CANCELLED", "TIMEOUT"}


class Slurm:
    def __init__(self, login, conf):
        self.login = login
        self.launcher = [*login.enter, "env", f"SLURM_CONF={conf}"]
        self.conf = conf

    def run(self, *words, check=True):
        return self.login.run("env", f"SLURM_CONF={self.conf}", *words, check=check)

    def job(self, number):
        words = self.run("scontrol", "--oneliner", "show", "job", number).split()
        return dict(word.split("=", 1) for word in reversed(words) if "=" in word)

    def wait(self, number, condition=lambda job: job["JobState"] in ENDED):
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not condition(job := self.job(number)):
            assert job["JobState"] not in ENDED and time.monotonic() < deadline, job
            time.sleep(0.3)
        return job


@contextlib.contextmanager
def slurm_on(hosts, folder):
    """Its daemons end with the hosts."""
    need_programs("munged", "slurmctld", "slurmd", "sbatch")
    conf = folder / "slurm.conf"
    conf.write_text(SLURM_CONF.format(folder))
    # The other version would want systemd. No plug-in uses either.
    (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
    (folder / "gres.conf").write_text(f"Name=gpu Type=a100 File={folder}/gpu[0-3]\n")
    for number in range(4):
        (folder / f"gpu{number}").symlink_to("/dev/null")
    (folder / "state").mkdir()
    (folder / "munge.key").write_bytes(os.urandom(64))
    files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "log", "pid", "seed")]
    hosts[0].run("munged", "--force", f"--socket={folder}/munge.socket", *files)
    hosts[0].run("slurmctld", "-f", conf)
    for host in hosts:
        host.run("env", f"SLURM_CONF={conf}", "slurmd", "-N", host.name)
    slurm = Slurm(hosts[0], conf)
    deadline = time.monotonic() + 60
    while slurm.run("sinfo", "-hN", "-p", "cpu", "-o", "%t", check=False).split() != ["idle"] * 2:
        assert time.monotonic() < deadline, [log.read_text() for log in folder.glob("*.log")]
        time.sleep(0.2)
    yield slurm
