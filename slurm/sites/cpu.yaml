# CPU nodes. `cineloom submit` uses this where no site is named. For your cluster, copy it and give
# the copy to --site. docs/clusters.md lists the keys.

# account: my-project
# partition: cpu
nodes: 2
ranks_per_node: 1
cpus_per_rank: 16
memory_per_cpu: 2G
time: "12:00:00"
launcher: mpirun

# For the site's own MPI, which `cineloom prepare` builds the module against:
# modules: [gcc, openmpi]
# mpi_compiler: mpicxx
# launcher: srun
