# shellcheck shell=bash disable=SC2154
# The functions that the templates call. The program embeds this file, and prints it after the
# variables that it reads: see `cineloom submit --dry-run`.

stopping=false
ranks_pid=''
server_pid=''

say() { printf '[%(%H:%M:%S)T] slurm: %s\n' -1 "$*" >&2; }

# For what a requeue would not mend.
give_up() {
  say "$@"
  exit 2
}

is_alive() { kill -0 "$1" 2>/dev/null; }

load_site() {
  if ((${#modules[@]} > 0)); then
    # shellcheck source=/dev/null
    command -v module >/dev/null || source /etc/profile
    module load "${modules[@]}" || give_up "cannot load the modules ${modules[*]}"
  fi
  eval "$setup" || give_up "the site's setup failed"
  command -v "$launcher" >/dev/null || give_up "cannot find the launcher $launcher"
  [[ -z $mpi_module ]] || export CINELOOM_MPI_MODULE=$mpi_module
}

begin_job() {
  [[ ${SLURM_JOB_ID:-} ]] || give_up "this is a batch script; give it to sbatch"
  trap 'stopping=true' USR1 TERM INT
  trap stop_server EXIT
  say "job $SLURM_JOB_ID, start $((${SLURM_RESTART_COUNT:-0} + 1)), on $SLURM_JOB_NODELIST"
  load_site
  "$program" --version >&2 || give_up "cannot run $program on $HOSTNAME"
  mkdir -p -- "$logs" || give_up "cannot write to $logs on $HOSTNAME"
}

# Has Slurm start this script again, and does not return.
requeue() {
  local state attempt
  stop_server
  if ((${SLURM_RESTART_COUNT:-0} >= requeues)); then
    say "$1, and the $requeues requeues are used up; submit it again to go on"
    exit 75
  fi
  for attempt in 1 2 3; do
    if state=$(squeue --noheader --jobs="$SLURM_JOB_ID" --format=%T); then
      # A requeue would undo an scancel, and Slurm itself requeues what it pre-empts.
      [[ $state == RUNNING ]] || { say "$1, and Slurm has ended this run" && exit 75; }
      say "$1; requeueing"
      scontrol requeue "$SLURM_JOB_ID" && exit 75
    fi
    sleep "$attempt"
  done
  say "Slurm does not requeue this job; submit it again to go on"
  exit 75
}

# Asks the kernel, as a trial connection would disturb whatever is listening.
is_listening() {
  grep -Eqs "^ *[0-9]+: [0-9A-F]+:$(printf %04X "$1") [0-9A-F:]+ 0A " /proc/net/tcp{,6}
}

# Nodes need not have curl.
is_healthy() {
  # shellcheck disable=SC2016
  timeout 5 bash -c 'exec 3<>"/dev/tcp/$1/$2" &&
    printf "GET /health HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n" "$1" >&3 &&
    read -r _ code _ <&3 && [[ $code == 200* ]]' probe "$1" "$2" 2>/dev/null
}

# Starts the model server on this node, and tells the ranks of it through their environment.
start_server() {
  local host=127.0.0.1 listen=127.0.0.1 port=$server_port key gpus deadline
  local log=$logs/slurm-$SLURM_JOB_ID-server.log
  if ((SLURM_JOB_NUM_NODES > 1)); then
    host=$(scontrol show node "$SLURMD_NODENAME" | sed -n 's/.*NodeAddr=\([^ ]*\).*/\1/p')
    host=${host:-$HOSTNAME} listen=0.0.0.0
  fi
  if ((port == 0)); then # Other jobs may share the node.
    port=$((20000 + SLURM_JOB_ID % 10000))
    while is_listening "$port"; do port=$((port + 1)); done
  fi
  ! is_listening "$port" || give_up "port $port is in use on $HOSTNAME; remove the server's port"
  key=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')
  IFS=, read -ra gpus <<<"${CUDA_VISIBLE_DEVICES:-}"
  gpus=("${gpus[@]:rank_gpus}")
  say "starting the model server at $host:$port with ${#gpus[@]} GPUs; its log is $log"
  (
    # Every user of a node can read a command line, and none another's environment.
    export LLAMA_API_KEY=$key VLLM_API_KEY=$key PATH=$PATH:$server_folder
    CUDA_VISIBLE_DEVICES=$(IFS=, && echo "${gpus[*]}")
    export CUDA_VISIBLE_DEVICES
    eval "exec env $server_command --host $listen --port $port"
  ) </dev/null >>"$log" 2>&1 &
  server_pid=$!

  deadline=$((SECONDS + server_wait_seconds))
  until is_healthy "$host" "$port"; do
    ! $stopping || requeue "stopped while the model server was starting"
    if ! is_alive "$server_pid" || ((SECONDS >= deadline)); then
      tail -n 20 -- "$log" >&2
      is_alive "$server_pid" || give_up "the model server ended before it was healthy; see $log"
      give_up "the model server is not healthy after $server_wait_seconds s; see $log"
    fi
    sleep 0.5
  done
  say "the model server is healthy"
  export CINELOOM_LOCAL_LLM_URL=http://$host:$port/v1 CINELOOM_LLM_API_KEY=$key
  no_proxy=${no_proxy:-${NO_PROXY:-}}
  export no_proxy=$host${no_proxy:+,$no_proxy}
}

stop_server() {
  local deadline=$((SECONDS + 15))
  [[ $server_pid ]] && kill -TERM "$server_pid" 2>/dev/null || return 0
  while is_alive "$server_pid" && ((SECONDS < deadline)); do sleep 0.1; done
  kill -KILL "$server_pid" 2>/dev/null
  server_pid=''
}

# Sets `launch` to the words that start a rank for each of the job's tasks.
choose_launch() {
  local tasks=${SLURM_NTASKS:-$SLURM_JOB_NUM_NODES}
  if [[ ${launcher##*/} == srun ]]; then
    launch=("$launcher" --mpi=pmix --kill-on-bad-exit=1 --export=ALL --ntasks="$tasks"
      --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}")
  else
    # mpirun starts one helper a node with srun, which these would confine to one rank's cores.
    launch=(env -u SLURM_CPUS_PER_TASK -u SLURM_TRES_PER_TASK "$launcher" -n "$tasks")
    if [[ $("$launcher" --version 2>&1) == *Open*@(MPI|RTE)* ]]; then
      launch+=(--bind-to none)
      ! $ulfm || launch+=(--with-ft ulfm)
      ((EUID != 0)) || launch+=(--allow-run-as-root)
    fi
  fi
  launch+=("${launcher_options[@]}")
  [[ $server_pid ]] || return 0
  # Slurm sets this anew on each node. The ranks keep the first GPUs, and the server has the rest.
  # shellcheck disable=SC2016
  launch+=(bash -c 'IFS=,; gpus=($CUDA_VISIBLE_DEVICES); kept=("${gpus[@]:0:$0}")
    CUDA_VISIBLE_DEVICES="${kept[*]}" exec "$@"' "$rank_gpus")
}

status_stamp() { stat --format='%i %y' -- "$output/status.json" 2>/dev/null; }

# Sets `code` to the launcher's exit code, and `state` to what this run left in status.json.
run_ranks() {
  local before deadline='' told=-1
  ! $stopping || requeue "stopped before the ranks had started"
  choose_launch
  before=$(status_stamp)
  "${launch[@]}" "$program" "${arguments[@]}" --threads="${threads:-${SLURM_CPUS_PER_TASK:-1}}" \
    </dev/null &
  ranks_pid=$!
  while is_alive "$ranks_pid"; do
    if ! $stopping && [[ $server_pid ]] && ! is_alive "$server_pid"; then
      say "the model server has ended"
      stopping=true
    fi
    if $stopping && ((told != SECONDS)); then
      [[ $deadline ]] || say "stopping the ranks"
      deadline=${deadline:-$((SECONDS + stop_seconds))} told=$SECONDS
      # The one signal that launchers hand on. It is repeated, as ranks may not have started yet.
      # Ranks that do not stop must not cost the job its requeue.
      kill "-$( ((SECONDS < deadline)) && echo USR1 || echo KILL)" "$ranks_pid" 2>/dev/null
    fi
    sleep 0.2
  done
  wait "$ranks_pid"
  code=$?
  state=''
  if [[ $(status_stamp) != "$before" ]]; then
    state=$(sed -n 's/^  "state": "\([a-z_]*\)".*/\1/p' -- "$output/status.json")
  fi
}

end_job() {
  # A launcher's code says little of how the ranks ended, but with these they never started.
  case $code in
    2) give_up "the job cannot start; mend what is said above, and submit it again" ;;
    126 | 127) [[ $state ]] || give_up "$launcher cannot start $program" ;;
    75) [[ $state != 'done' ]] || state='' ;; # That of another job, which this one waited for.
  esac
  if [[ -z $state ]] && ((code != 0 && code != 75)) && ! $stopping; then
    # A launcher that can start nothing would use up every requeue.
    timeout 120 "${launch[@]}" true </dev/null >/dev/null 2>&1
    case $? in
      0 | 124) ;;
      *) give_up "$launcher can start no program; check the site's launcher and its options" ;;
    esac
  fi
  case $state in
    done) ;;
    signal) requeue "the ranks stopped on a signal" ;;
    lost_rank) requeue "a rank was lost" ;;
    running | '') requeue "the ranks ended with code $code and no final state" ;;
    *) say "stopped by the $state; submit it again to go on" && exit 75 ;;
  esac
  if grep -Eq '^ *"failures": \[$|^  "fault": ' -- "$output/status.json"; then
    say "done, but some items failed"
    # Slurm starts the next step only after 0, so the last one tells of it.
    $last_step && exit 1
    [[ -z $failure_mark ]] || touch -- "$failure_mark"
  elif $last_step && [[ -e $failure_mark ]]; then
    say "done, but some items failed in an earlier step"
    exit 1
  else
    say 'done'
  fi
  exit 0
}
