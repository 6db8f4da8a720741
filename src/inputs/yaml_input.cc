#include "inputs/yaml_input.h"

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <sstream>
#include <string>
#include <vector>

#include "text/utf8.h"

namespace cineloom {
namespace {

using Type = InputNode::Type;

// Aliases can make a small file stand for an endless tree.
constexpr size_t kMaxValues = 1000000;
// yaml-cpp takes hundreds of times as much memory.
constexpr size_t kMaxYamlBytes = size_t{2} << 20;
constexpr int kMaxDocuments = 100;

struct Pending {
  YAML::Node from;
  InputNode* to;
  size_t depth;
};

class Ignorer : public YAML::EventHandler {
 public:
  using Mark = YAML::Mark;
  using Style = YAML::EmitterStyle::value;
  void OnDocumentStart(const Mark& mark) override { line = mark.line + 1; }
  void OnDocumentEnd() override {}
  void OnNull(const Mark& /*mark*/, YAML::anchor_t /*anchor*/) override {}
  void OnAlias(const Mark& /*mark*/, YAML::anchor_t /*anchor*/) override {}
  void OnScalar(const Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                const std::string& /*value*/) override {}
  void OnSequenceStart(const Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                       Style /*style*/) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(const Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                  Style /*style*/) override {}
  void OnMapEnd() override {}

  int line = 0;
};

// Faults that yaml-cpp 0.8 misses. LoadAll never returns on a stray comma between documents, and a
// quote left open takes the rest of the file unless a document marker follows it.
void CheckSyntax(const TextFile& file) {
  std::istringstream stream(file.text() + "\n---\n");
  YAML::Parser parser(stream);
  Ignorer ignorer;
  for (int count = 0; parser.HandleNextDocument(ignorer); ++count) {
    if (count == kMaxDocuments) file.Fail(ignorer.line, "broken YAML: unexpected text");
  }
}

YAML::Node LoadDocument(const TextFile& file) {
  std::vector<YAML::Node> documents;
  try {
    CheckSyntax(file);
    for (const YAML::Node& document : YAML::LoadAll(file.text())) {
      if (!document.IsNull()) documents.push_back(document);
    }
  } catch (const YAML::DeepRecursion& error) {
    file.Fail(error.mark.line + 1, "the YAML is nested too deeply");
  } catch (const YAML::Exception& error) {
    if (error.msg == YAML::ErrorMsg::DOC_IN_SCALAR)
      file.Fail(0, "broken YAML: a quote is not closed");
    file.Fail(error.mark.line + 1, "broken YAML: " + OneLine(error.msg) +
                                       " (indent with spaces, and quote text that holds a colon)");
  }
  if (documents.size() > 1) {
    file.Fail(documents[1].Mark().line + 1, "a second YAML document starts here; keep only one");
  }
  return documents.empty() ? YAML::Node() : documents.front();
}

void Expand(const Pending& next, std::vector<Pending>& pending) {
  InputNode& node = *next.to;
  if (next.from.IsScalar()) {
    node.type = Type::kScalar;
    node.text = CleanText(next.from.Scalar());
  }
  if (!next.from.IsMap() && !next.from.IsSequence()) return;
  node.type = next.from.IsMap() ? Type::kMap : Type::kList;
  node.children.reserve(next.from.size());
  for (const auto& item : next.from) {
    InputNode& child = node.children.emplace_back();
    const bool keyed = node.type == Type::kMap;
    child.line = (keyed ? item.first.Mark() : item.Mark()).line + 1;
    if (keyed) child.key = item.first.Scalar();
    pending.push_back({keyed ? item.second : YAML::Node(item), &child, next.depth + 1});
  }
}

}  // namespace

InputNode ParseYamlInput(const TextFile& file) {
  if (file.text().size() > kMaxYamlBytes) {
    file.Fail(0, "it is over 2 MiB, the limit for YAML; put long lists in files of their own");
  }
  const YAML::Node document = LoadDocument(file);
  InputNode root;
  root.line = document.Mark().line + 1;
  std::vector<Pending> pending = {{document, &root, 0}};
  for (size_t count = 0; !pending.empty(); ++count) {
    const Pending next = pending.back();
    pending.pop_back();
    if (next.depth > kMaxInputDepth || count + pending.size() > kMaxValues) {
      file.Fail(next.to->line, "the YAML is nested too deeply or holds too many values");
    }
    Expand(next, pending);
  }
  return root;
}

}  // namespace cineloom
