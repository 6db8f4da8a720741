#include "inputs/cast_file.h"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "inputs/json_input.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

using Type = InputNode::Type;

CastMember ReadMember(const TextFile& file, const InputNode& entry) {
  CastMember member;
  member.name = OneLine(entry.text);
  if (entry.type == Type::kMap) {
    const InputFields fields(file, entry);
    // In a credits list, "name" is the actor's and "character" the part's.
    const std::string name = OneLine(fields.Text({"name"}));
    const std::string part = OneLine(fields.Text({"character"}));
    member.name = part.empty() ? name : part;
    member.actor = OneLine(fields.Text({"actor"}));
    if (!part.empty() && member.actor.empty()) member.actor = name;
    member.aliases = fields.List({"aliases", "alias"}, ",;|，；、\n");
    member.description = fields.Text({"description"});
    member.faces = fields.List({"faces", "face"});
  }
  if (member.name.empty()) file.Fail(entry.line, "this character has no \"name\"");
  return member;
}

std::vector<CastMember> ReadMembers(const TextFile& file, const InputNode& list) {
  if (list.type != Type::kList) file.Fail(list.line, "the characters must be a list, in [ ]");
  std::vector<CastMember> members;
  std::map<std::string, int> lines;
  for (const InputNode& entry : list.children) {
    if (entry.IsEmpty()) continue;
    const std::string& name = members.emplace_back(ReadMember(file, entry)).name;
    if (const auto [first, added] = lines.emplace(NameKey(name), entry.line); !added) {
      file.Fail(entry.line, fmt::format("the character {} is already given on line {}",
                                        QuoteValue(name), first->second));
    }
  }
  return members;
}

}  // namespace

CastFile ReadCastFile(const std::filesystem::path& path) {
  const TextFile file(path, ErrorKind::kBadInput);
  const std::vector<InputNode> values = ParseJsonInput(file);
  if (values.empty()) file.Fail(0, "it is empty");
  if (values.size() > 1) file.Fail(values[1].line, "more JSON follows the end of the cast");
  const InputNode& root = values.front();

  CastFile cast;
  if (std::string warning = file.EncodingWarning(); !warning.empty()) {
    cast.warnings.push_back(std::move(warning));
  }
  if (root.type != Type::kMap) {
    cast.characters = ReadMembers(file, root);
    return cast;
  }
  const InputFields fields(file, root);
  cast.title = OneLine(fields.Text({"title"}));
  cast.aliases = fields.List({"aliases", "alias"}, ";|；\n");
  cast.year = fields.Number({"year"});
  if (const InputNode* list = fields.Find({"characters", "cast"})) {
    cast.characters = ReadMembers(file, *list);
  } else {
    cast.warnings.push_back(fmt::format("{}: it lists no \"characters\"", file.name()));
  }
  return cast;
}

}  // namespace cineloom
