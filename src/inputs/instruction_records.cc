#include "inputs/instruction_records.h"

#include <fmt/format.h>

#include <map>
#include <string>

#include "inputs/ids.h"
#include "inputs/instruction_file.h"
#include "schema/job.pb.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

Instruction ReadRecord(const TextFile& file, const InputNode& record) {
  Instruction instruction;
  instruction.set_text(record.text);
  if (record.type == InputNode::Type::kMap) {
    const InputFields fields(file, record);
    instruction.set_id(fields.Text({"id", "编号"}));
    instruction.set_text(fields.Text({"instruction", "instructions", "指令"}));
    // Titles hold commas, so these separate only where nothing else does.
    const InputNode* sources = fields.Find({"sources", "source"});
    const bool has_others =
        sources != nullptr && sources->text.find_first_of(";|\n") != std::string::npos;
    for (const std::string& source :
         fields.List({"sources", "source"}, has_others ? ";|\n；" : ",，、；")) {
      instruction.add_sources(source);
    }
  }
  if (instruction.text().empty()) {
    file.Fail(record.line, "this entry has no text under \"instruction\"");
  }
  if (instruction.text().size() > kMaxInstructionBytes) {
    file.Fail(record.line, fmt::format("the instruction is over {} bytes", kMaxInstructionBytes));
  }
  return instruction;
}

void ClaimId(const TextFile& file, int line, const std::string& id,
             std::map<std::string, int>& id_lines) {
  if (const std::string problem = IdProblem(id); !problem.empty()) file.Fail(line, problem);
  if (const auto [first, added] = id_lines.emplace(id, line); !added)
    file.Fail(line,
              fmt::format("the id {} is already used on line {}", QuoteValue(id), first->second));
}

}  // namespace

std::vector<Instruction> InstructionsFromRecords(const TextFile& file,
                                                 const std::vector<InputNode>& records) {
  Faults faults;
  std::vector<Instruction> instructions = InstructionsFromRecords(file, records, faults);
  faults.RequireNone();
  return instructions;
}

std::vector<Instruction> InstructionsFromRecords(const TextFile& file,
                                                 const std::vector<InputNode>& records,
                                                 Faults& faults) {
  std::vector<Instruction> instructions;
  std::map<std::string, int> id_lines;
  for (const InputNode& record : records) {
    if (record.IsEmpty()) continue;
    Instruction& instruction = instructions.emplace_back();
    faults.Try([&] {
      instruction = ReadRecord(file, record);
      if (!instruction.id().empty()) ClaimId(file, record.line, instruction.id(), id_lines);
    });
  }
  std::map<std::string, int> repeats;
  for (Instruction& instruction : instructions) {
    if (!instruction.id().empty()) continue;
    const std::string base = IdFromText(instruction.text());
    std::string id = base;
    while (!id_lines.emplace(id, 0).second) id = fmt::format("{}-{}", base, ++repeats[base] + 1);
    instruction.set_id(id);
  }
  return instructions;
}

}  // namespace cineloom
