#include "module.h"

#include <mpi.h>
#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <cstdio>
#include <list>
#include <string>
#include <vector>

namespace cineloom {
namespace {

constexpr int kTag = 0;
constexpr int kExitStopped = 75;

struct Outgoing {
  std::string bytes;
  MPI_Request request = MPI_REQUEST_NULL;
};

struct State {
  std::list<Outgoing> outgoing;
  std::string incoming;
  // In the order of their deaths, and how many of them `lost` has given.
  std::vector<int> dead;
  size_t told = 0;
  std::vector<int64_t> sum;
  MPI_Request summing = MPI_REQUEST_NULL;
};

State& TheState() {
  static State state;
  return state;
}

void Abort(int exit_code) { MPI_Abort(MPI_COMM_WORLD, exit_code); }

#ifdef OMPI_HAVE_MPI_EXT_FTMPI
bool NoteDeaths(int code) {
  int kind = 0;
  MPI_Error_class(code, &kind);
  if (kind != MPIX_ERR_PROC_FAILED && kind != MPIX_ERR_PROC_FAILED_PENDING) return false;
  MPI_Group failed = MPI_GROUP_NULL;
  MPI_Group all = MPI_GROUP_NULL;
  int count = 0;
  MPIX_Comm_get_failed(MPI_COMM_WORLD, &failed);
  MPI_Comm_group(MPI_COMM_WORLD, &all);
  MPI_Group_size(failed, &count);
  std::vector<int>& dead = TheState().dead;
  for (auto next = static_cast<int>(dead.size()); next < count; ++next)
    MPI_Group_translate_ranks(failed, 1, &next, all, &dead.emplace_back());
  MPI_Group_free(&all);
  if (count > 0) MPI_Group_free(&failed);
  // Until then, every probe for any source would fail.
  MPIX_Comm_ack_failed(MPI_COMM_WORLD, count, &count);
  return true;
}
#else
bool NoteDeaths(int /*code*/) { return false; }
#endif

// False if a rank's death spoilt the call. Any other fault ends the job.
bool Succeeded(int code) {
  if (code == MPI_SUCCESS) return true;
  if (NoteDeaths(code)) return false;
  std::string text(MPI_MAX_ERROR_STRING, '\0');
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  (void)std::fprintf(stderr, "cineloom: MPI failed: %s; run the same command to go on\n",
                     text.c_str());
  Abort(kExitStopped);
  return false;
}

bool Start(int* rank, int* size) {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_rank(MPI_COMM_WORLD, rank);
  MPI_Comm_size(MPI_COMM_WORLD, size);
  return provided >= MPI_THREAD_FUNNELED;
}

bool HasLeft(Outgoing& message) {
  int sent = 0;
  return !Succeeded(MPI_Test(&message.request, &sent, MPI_STATUS_IGNORE)) || sent != 0;
}

void Send(int to, const char* bytes, int count) {
  Outgoing& message = TheState().outgoing.emplace_back();
  message.bytes.assign(bytes, count);
  if (!Succeeded(MPI_Isend(message.bytes.data(), count, MPI_BYTE, to, kTag, MPI_COMM_WORLD,
                           &message.request))) {
    TheState().outgoing.pop_back();
  }
}

const char* Receive(int* from, int* count) {
  State& state = TheState();
  // Testing one that is still on its way drives the network, so a pass tests only one such.
  while (!state.outgoing.empty() && HasLeft(state.outgoing.front())) state.outgoing.pop_front();
  int found = 0;
  MPI_Status status;
  // The first probe may only take the message in from the network.
  for (int attempt = 0; attempt < 2 && found == 0; ++attempt) {
    if (!Succeeded(MPI_Iprobe(MPI_ANY_SOURCE, kTag, MPI_COMM_WORLD, &found, &status))) found = 0;
  }
  if (found == 0) return nullptr;
  MPI_Get_count(&status, MPI_BYTE, count);
  state.incoming.resize(*count);
  *from = status.MPI_SOURCE;
  const int code = MPI_Recv(state.incoming.data(), *count, MPI_BYTE, *from, kTag, MPI_COMM_WORLD,
                            MPI_STATUS_IGNORE);
  return Succeeded(code) ? state.incoming.data() : nullptr;
}

int Lost() {
  State& state = TheState();
  return state.told < state.dead.size() ? state.dead[state.told++] : -1;
}

void BeginSum(const int64_t* values, int count) {
  State& state = TheState();
  state.sum.reserve(count + 1);  // So that even an empty result is not null.
  state.sum.assign(values, values + count);
  Succeeded(MPI_Iallreduce(MPI_IN_PLACE, state.sum.data(), count, MPI_INT64_T, MPI_SUM,
                           MPI_COMM_WORLD, &state.summing));
}

const int64_t* FinishedSum() {
  State& state = TheState();
  int done = 0;
  if (!state.dead.empty() || !Succeeded(MPI_Test(&state.summing, &done, MPI_STATUS_IGNORE)))
    return nullptr;
  return done != 0 ? state.sum.data() : nullptr;
}

void Finish() {
  for (Outgoing& message : TheState().outgoing)
    Succeeded(MPI_Wait(&message.request, MPI_STATUS_IGNORE));
  MPI_Finalize();
}

}  // namespace

extern "C" const MpiModule* CineloomMpiModule2() {
  static constexpr MpiModule kModule{Start,    Send,        Receive, Lost,
                                     BeginSum, FinishedSum, Finish,  Abort};
  return &kModule;
}

}  // namespace cineloom
