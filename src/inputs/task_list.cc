#include "inputs/task_list.h"

#include <fmt/format.h>

#include <algorithm>

#include "inputs/instruction_file.h"
#include "inputs/instruction_records.h"
#include "inputs/reference_cut.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

void ReadAnswer(const TextFile& file, const std::filesystem::path& path, const InputNode& record,
                AnsweredTask& task, Faults& faults) {
  const InputFields fields(file, record);
  for (const std::string& tag : fields.List({"tags", "tag"}, ",;|\n，、；")) {
    if (std::ranges::count(task.tags, tag) == 0) task.tags.push_back(tag);
  }
  task.feasible = fields.Flag({"feasible"}).value_or(true);
  if (!task.feasible) return;
  const InputNode* reference = fields.Find({"reference", "references"});
  if (reference == nullptr || reference->text == "[]") {
    file.Fail(record.line, fmt::format("{} has no \"reference\" to be scored against; give one, or "
                                       "set \"feasible\" to false",
                                       QuoteValue(task.instruction.id())));
  }
  const size_t before = faults.size();
  task.reference = ReadReferenceCut(file, path, *reference, faults);
  if (task.reference.empty() && faults.size() == before)
    file.Fail(reference->line, "the reference has no range");
}

}  // namespace

TaskList TasksFromRecords(const TextFile& file, const std::filesystem::path& path,
                          const std::vector<InputNode>& records) {
  TaskList list;
  const std::vector<Instruction> instructions = InstructionsFromRecords(file, records, list.faults);
  for (const InputNode& record : records) {
    if (record.IsEmpty()) continue;
    const Instruction& instruction = instructions[list.tasks.size()];
    AnsweredTask& task = list.tasks.emplace_back();
    task.instruction = instruction;
    list.faults.Try([&] { ReadAnswer(file, path, record, task, list.faults); });
  }
  return list;
}

TaskList ReadTaskFile(const std::filesystem::path& path) {
  const TextFile file(path, ErrorKind::kUsage);
  return TasksFromRecords(file, path, ReadInstructionRecords(file, path));
}

}  // namespace cineloom
