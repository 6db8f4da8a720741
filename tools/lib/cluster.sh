# shellcheck shell=bash
# Sourced by tools/test: Debian's Slurm and MPICH, which the tests start in namespaces of their own.

# Debian starts a daemon as it installs one, unless this program says no.
SERVICE_POLICY=/usr/sbin/policy-rc.d

install_without_daemons() {
  local kept=$SERVICE_POLICY.kept-by-cineloom status=0
  [[ ! -e $SERVICE_POLICY || -e $kept ]] || mv "$SERVICE_POLICY" "$kept"
  printf '#!/bin/sh\nexit 101\n' >"$SERVICE_POLICY"
  chmod +x "$SERVICE_POLICY"
  apt-get update -qq &&
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null ||
    status=$?
  rm "$SERVICE_POLICY"
  [[ ! -e $kept ]] || mv "$kept" "$SERVICE_POLICY"
  return "$status"
}

# Only in CI are they installed.
ensure_slurm() {
  local PATH=$PATH:/usr/sbin:/sbin
  if ((EUID != 0)); then
    say "only root can make network namespaces, so the tests on two hosts and Slurm will skip"
  elif type -P munged slurmctld slurmd sbatch mpicxx.mpich ip >/dev/null; then
    return 0
  elif [[ -z ${CI:-} ]]; then
    say "Slurm, MUNGE, MPICH or iproute2 is not installed, so the tests that need it will skip"
  else
    say "installing Slurm and MPICH with apt-get"
    install_without_daemons slurmctld slurmd slurm-client munge mpich libmpich-dev g++ iproute2
  fi
}
