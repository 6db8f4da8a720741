#include "pipeline/node_check.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <set>

#include "base/error.h"
#include "base/files.h"
#include "cluster/work_queue.h"
#include "llm/endpoint.h"
#include "net/http.h"
#include "pipeline/job_spec.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

constexpr double kNodeCheckSeconds = 120;

[[noreturn]] void FailNode(const std::string& cause) { throw Error(ErrorKind::kSystem, cause); }

// A folder of the same name on a node's own disk lacks the file. Listing it first drops what NFS
// has cached of it.
void CheckBeacon(const fs::path& beacon) {
  const fs::path folder = beacon.parent_path().parent_path();
  if (IsFolder(beacon.parent_path())) ListFolder(beacon.parent_path());
  if (!FileExists(beacon)) {
    FailNode(
        fmt::format("{} is not the folder that rank 0 writes to; choose one that all nodes share",
                    Printable(folder)));
  }
  if (access(folder.c_str(), W_OK) != 0)
    FailNode(fmt::format("cannot write to {}: {}", Printable(folder), SystemErrorText(errno)));
}

// Any answer shows that it can be reached. Rank 0 has tried the key and the model.
void CheckReach(const Server& server) {
  Patience patience;
  patience.attempts = 2;
  try {
    HttpClient().Send(ApiRequest(server, "/models"), patience);
  } catch (const HttpError& error) {
    FailNode(fmt::format(
        "{}{}", SafeMessage(server, error.what()),
        IsLoopback(server.url()) ? "; give the server's address as other nodes know it" : ""));
  }
}

// One film of each folder, since thousands asked for by every node would swamp a file server.
void AddFilms(const std::vector<FoundFilm>& films, NodeCheck& check) {
  constexpr size_t kMostFolders = 64;
  std::map<dev_t, std::set<fs::path>> folders;
  for (const FoundFilm& film : films) {
    const fs::path path = film.entry.path();
    struct stat facts{};
    if (film.archive_only || stat(path.c_str(), &facts) != 0) continue;
    std::set<fs::path>& known = folders[facts.st_dev];
    if (known.size() < kMostFolders && access(path.c_str(), R_OK) == 0 &&
        known.insert(path.parent_path()).second) {
      check.add_readable(path.native());
    }
  }
}

void AddWeights(const Toolkit& toolkit, NodeCheck& check) {
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  Toolkit::GetReflection()->ListFields(toolkit, &fields);
  for (const auto* field : fields) {
    if (field->message_type() != Model::descriptor()) continue;
    const auto& model = google::protobuf::DownCastMessage<Model>(
        Toolkit::GetReflection()->GetMessage(toolkit, field));
    for (const std::string& path : {model.path(), model.companion_path()}) {
      if (!path.empty()) check.add_readable(path);
    }
  }
}

Unit CheckFor(const JobSpec& spec, const std::vector<FoundFilm>& films,
              const std::list<OutputFolder>& outputs) {
  Unit unit;
  NodeCheck& check = *unit.mutable_check();
  AddFilms(films, check);
  AddWeights(spec.toolkit, check);
  for (const fs::path& folder : spec.subtitles) check.add_readable(folder.native());
  if (IsFolder(spec.archives)) check.add_readable(fs::absolute(spec.archives).native());
  for (const OutputFolder& output : outputs) {
    const fs::path lease = fs::absolute(LeaseOf(output.path()));
    if (FileExists(lease)) check.add_beacons(lease.native());
  }
  std::set<std::string> urls;
  for (const auto& [agent, server] : spec.reasoner.servers()) {
    const bool unused = std::ranges::count(kStages, agent) > 0 && !spec.stages.contains(agent);
    if (!unused && !server.replay() && !spec.estimate && urls.insert(server.url()).second)
      *check.add_servers() = server;
  }
  return unit;
}

}  // namespace

Outcome RunNodeCheck(const NodeCheck& check) {
  for (const std::string& beacon : check.beacons()) CheckBeacon(beacon);
  for (const std::string& path : check.readable()) {
    if (access(path.c_str(), R_OK) != 0)
      FailNode(fmt::format("cannot read {}: {}", Printable(path), SystemErrorText(errno)));
  }
  for (const Server& server : check.servers()) CheckReach(server);
  return {};
}

void CheckNodes(Coordinator& coordinator, const JobSpec& spec, const std::vector<FoundFilm>& films,
                const std::list<OutputFolder>& outputs) {
  constexpr size_t kMostNamed = 8;
  std::map<std::string, std::vector<std::string>> hosts_by_cause;
  for (const auto& [host, outcome] : coordinator.RunOnOtherNodes(
           [&] { return CheckFor(spec, films, outputs); }, kNodeCheckSeconds)) {
    if (outcome.has_failure()) hosts_by_cause[outcome.failure()].push_back(host);
    if (outcome.has_hung()) hosts_by_cause["a file system does not answer"].push_back(host);
  }
  if (hosts_by_cause.empty()) return;
  std::string text = "the job would fail on some nodes, so nothing was started";
  for (auto& [cause, hosts] : hosts_by_cause) {
    if (const size_t count = hosts.size(); count > kMostNamed) {
      hosts.resize(kMostNamed);
      hosts.push_back(fmt::format("and {} more", count - kMostNamed));
    }
    text += fmt::format("\n  on {}: {}", fmt::join(hosts, ", "), cause);
  }
  throw Error(ErrorKind::kUsage, text);
}

}  // namespace cineloom
