#include "module.h"

#include <mpi.h>

#include <list>
#include <string>

namespace cineloom {
namespace {

constexpr int kTag = 0;

struct Outgoing {
  std::string bytes;
  MPI_Request request = MPI_REQUEST_NULL;
};

struct Buffers {
  std::list<Outgoing> outgoing;
  std::string incoming;
};

Buffers& TheBuffers() {
  static Buffers buffers;
  return buffers;
}

bool Start(int* rank, int* size) {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, rank);
  MPI_Comm_size(MPI_COMM_WORLD, size);
  return provided >= MPI_THREAD_FUNNELED;
}

void Send(int to, const char* bytes, int count) {
  Outgoing& message = TheBuffers().outgoing.emplace_back();
  message.bytes.assign(bytes, count);
  MPI_Isend(message.bytes.data(), count, MPI_BYTE, to, kTag, MPI_COMM_WORLD, &message.request);
}

const char* Receive(int* from, int* count) {
  Buffers& buffers = TheBuffers();
  buffers.outgoing.remove_if([](Outgoing& message) {
    int sent = 0;
    MPI_Test(&message.request, &sent, MPI_STATUS_IGNORE);
    return sent != 0;
  });
  int found = 0;
  MPI_Status status;
  // The first probe may only take the message in from the network.
  for (int attempt = 0; attempt < 2 && found == 0; ++attempt) {
    MPI_Iprobe(MPI_ANY_SOURCE, kTag, MPI_COMM_WORLD, &found, &status);
  }
  if (found == 0) return nullptr;
  MPI_Get_count(&status, MPI_BYTE, count);
  buffers.incoming.resize(*count);
  *from = status.MPI_SOURCE;
  MPI_Recv(buffers.incoming.data(), *count, MPI_BYTE, *from, kTag, MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);
  return buffers.incoming.data();
}

void Finish() {
  for (Outgoing& message : TheBuffers().outgoing) MPI_Wait(&message.request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}

}  // namespace

extern "C" const MpiModule* CineloomMpiModule1() {
  static constexpr MpiModule kModule{Start, Send, Receive, Finish};
  return &kModule;
}

}  // namespace cineloom
