# shellcheck shell=bash disable=SC2154
# What `cineloom prepare` does in the site's shell. It follows a job's variables and job.sh, and $1
# is a folder that holds the program's embedded files.

embedded=$1
load_site

if [[ ${launcher##*/} == srun ]] && plugins=$("$launcher" --mpi=list 2>&1) && [[ $plugins ]]; then
  plugin=pmix
  for option in "${launcher_options[@]}"; do
    [[ $option != --mpi=* ]] || plugin=${option#*=}
  done
  grep -qwF -- "$plugin" <<<"$plugins" ||
    give_up "this Slurm has no MPI plugin $plugin; use mpirun, or one of \`srun --mpi=list\`"
fi

if [[ $mpi_module && ! -e $mpi_module ]]; then
  say "building the MPI module with $mpi_compiler"
  command -v "$mpi_compiler" >/dev/null || give_up "cannot find $mpi_compiler; check the modules"
  bash "$embedded/slurm/build-mpi-module.sh" "$mpi_compiler" "$mpi_module" ||
    give_up "cannot build the MPI module with $mpi_compiler"
fi

eval "set -- $server_command"
while [[ ${1:-} == [A-Za-z_]*=* ]]; do shift; done
if (($# > 0)) && ! PATH=$PATH:$server_folder type -P "$1" >/dev/null; then
  [[ $1 == llama-server ]] || give_up "cannot find the server's program $1; check the modules"
  # shellcheck source=tools/lib/environment.sh
  source "$embedded/tools/lib/environment.sh"
  # A login node has no GPU to tell the package manager of.
  prefix=$(CONDA_OVERRIDE_CUDA=12.9 environment "${server_folder##*/}") || exit
  mkdir -p -- "$server_folder" && ln -sf -- "$prefix/bin/llama-server" "$server_folder/"
fi
