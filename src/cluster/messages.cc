#include "cluster/messages.h"

#include "base/error.h"
#include "base/version.h"
#include "cluster/placement.h"
#include "cluster/unit_threads.h"

namespace cineloom {

Envelope OpenEnvelope(const std::string& bytes) {
  Envelope envelope;
  if (!envelope.ParseFromString(bytes)) {
    throw Error(ErrorKind::kSystem,
                "a rank sent an unreadable message; do all run the same build?");
  }
  return envelope;
}

Envelope StopEnvelope() {
  Envelope envelope;
  envelope.set_stop(true);
  return envelope;
}

Envelope HelloEnvelope(const RankSetup& setup) {
  Envelope envelope;
  Hello& hello = *envelope.mutable_hello();
  hello.set_threads(setup.threads);
  hello.set_device(setup.device);
  hello.set_device_fault(setup.device_fault);
  hello.set_host(HostName());
  hello.set_node(NodeIdentity());
  hello.set_version(Version());
  return envelope;
}

}  // namespace cineloom
