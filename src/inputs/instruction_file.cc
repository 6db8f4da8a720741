#include "inputs/instruction_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "base/error.h"
#include "inputs/ids.h"
#include "inputs/instruction_records.h"
#include "inputs/json_input.h"
#include "inputs/table_input.h"
#include "text/scan.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

using Type = InputNode::Type;

bool IsComment(std::string_view line) { return line == "#" || line.starts_with("# "); }

// Plain text may start with a bracket too: "[draft] Rain".
bool StartsLikeJson(std::string_view text) {
  text = Trim(text);
  while (text.starts_with('#') || text.starts_with("//")) {
    TakeField(text, '\n');
    text = Trim(text);
  }
  if (TakePrefix(text, "{")) return true;
  return TakePrefix(text, "[") && Trim(text).find_first_of("{\"]/") == 0;
}

// The list in {"instructions": [...]}, or null.
InputNode* WrappedList(InputNode& value) {
  for (InputNode& field : value.children) {
    if (field.type == Type::kList && FieldKey(field.key) == "instructions") return &field;
  }
  return nullptr;
}

std::vector<InputNode> JsonRecords(const TextFile& file) {
  std::vector<InputNode> records;
  for (InputNode& value : ParseJsonInput(file)) {
    InputNode* list = value.type == Type::kList ? &value : WrappedList(value);
    if (list == nullptr) {
      records.push_back(std::move(value));
    } else {
      for (InputNode& item : list->children) records.push_back(std::move(item));
    }
  }
  return records;
}

std::vector<InputNode> TextRecords(const TextFile& file) {
  std::vector<InputNode> records;
  std::string_view rest = file.text();
  for (int number = 1; !rest.empty(); ++number) {
    std::string line = CleanText(TakeField(rest, '\n'));
    if (line.empty() || IsComment(line)) continue;
    if (line.starts_with("{\"")) file.Fail(number, "JSON follows plain text; use one or the other");
    records.push_back({Type::kScalar, number, {}, std::move(line), {}});
  }
  return records;
}

// Whether the first line is a header such as "id,prompt", which must not pass for an instruction.
bool StartsWithIdColumn(std::string_view text) {
  const size_t end = text.find_first_of(",;\t|\n");
  return end != std::string_view::npos && text[end] != '\n' &&
         FieldKey(text.substr(0, end)) == "id";
}

// In a text file the word may be part of a sentence or a heading, and the lines above it count.
bool IsSurelyHeader(const TableHeader& header) {
  if (header.columns.size() == 1) return header.line == 1;
  return header.separator == '\t' ||
         std::ranges::any_of(header.columns, [](const std::string& column) {
           const std::string key = FieldKey(column);
           return key == "id" || key == "sources" || key == "编号";
         });
}

std::vector<InputNode> ReadRecords(const TextFile& file, std::string_view extension) {
  if (StartsLikeJson(file.text())) return JsonRecords(file);
  if (Trim(file.text()).empty()) return {};
  const bool named_table = extension == ".csv" || extension == ".tsv";
  const std::optional<TableHeader> header =
      FindTableHeader(file, {"instruction", "instructions", "指令"});
  if (header && (named_table || IsSurelyHeader(*header))) {
    return ParseTableInput(file, *header);
  }
  if (named_table || StartsWithIdColumn(Trim(file.text()))) {
    file.Fail(0,
              "no header row has a column named \"instruction\"; add one, or list bare "
              "instructions in a .txt file");
  }
  if (extension == ".json" || extension == ".jsonl" || extension == ".ndjson") {
    return JsonRecords(file);
  }
  if (extension == ".yaml" || extension == ".yml") {
    file.Fail(0,
              "instruction files are JSON, CSV or plain text; a YAML list belongs in a job file");
  }
  return TextRecords(file);
}

}  // namespace

std::vector<InputNode> ReadInstructionRecords(const TextFile& file,
                                              const std::filesystem::path& path) {
  file.RequireKnownEncoding();
  std::vector<InputNode> records = ReadRecords(file, AsciiLower(path.extension().native()));
  if (std::ranges::all_of(records, &InputNode::IsEmpty)) file.Fail(0, "it holds no instructions");
  return records;
}

std::vector<Instruction> ReadInstructionFile(const std::filesystem::path& path) {
  const TextFile file(path, ErrorKind::kUsage);
  return InstructionsFromRecords(file, ReadInstructionRecords(file, path));
}

Instruction MakeInstruction(std::string_view text, std::string_view id) {
  if (!IsValidUtf8(text)) {
    throw Error(ErrorKind::kUsage, "the instruction is not valid UTF-8; set the terminal to UTF-8");
  }
  if (text.size() > kMaxInstructionBytes) {
    throw Error(ErrorKind::kUsage,
                fmt::format("the instruction is over {} bytes", kMaxInstructionBytes));
  }
  Instruction instruction;
  instruction.set_text(CleanText(text));
  if (instruction.text().empty()) throw Error(ErrorKind::kUsage, "the instruction is empty");
  if (!id.empty()) CheckId(id);
  instruction.set_id(id.empty() ? IdFromText(text) : std::string(id));
  return instruction;
}

}  // namespace cineloom
