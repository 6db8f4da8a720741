#include "inputs/reference_cut.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <iterator>
#include <span>

#include "inputs/edl_file.h"
#include "inputs/otio_file.h"
#include "inputs/paths.h"
#include "text/scan.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

bool IsEditorsFile(std::string_view text) {
  const std::string lower = AsciiLower(text);
  return lower.ends_with(".otio") || lower.ends_with(".edl");
}

double ReadRangeTime(const TextFile& file, int line, std::string_view name, std::string_view text) {
  const std::optional<double> seconds = ParseSeconds(text);
  if (text.empty()) file.Fail(line, fmt::format("a range has no {}", name));
  if (!seconds) {
    file.Fail(line, fmt::format("a range's {} must be a time such as 83.5 or 1:23.5, not {}", name,
                                QuoteValue(text)));
  }
  return *seconds;
}

CutRange MakeCutRange(const TextFile& file, int line, std::string_view film, std::string_view start,
                      std::string_view end) {
  if (film.empty()) file.Fail(line, "a range names no film");
  CutRange range;
  range.place = fmt::format("{}, line {}", file.name(), line);
  range.names.emplace_back(film);
  range.seconds = {ReadRangeTime(file, line, "start", start),
                   ReadRangeTime(file, line, "end", end)};
  return range;
}

// What a script has printed into a table's cell. YAML takes both JSON's quotes and Python's.
std::vector<InputNode> PrintedEntries(const TextFile& file, const InputNode& cell) {
  std::vector<InputNode> entries;
  const auto add = [&](const YAML::Node& node) {
    InputNode& entry = entries.emplace_back();
    entry.line = cell.line;
    entry.type = node.IsMap() ? InputNode::Type::kMap : InputNode::Type::kScalar;
    if (!node.IsMap()) {
      entry.text = CleanText(node.as<std::string>());
      return;
    }
    for (const auto& field : node) {
      entry.children.push_back({InputNode::Type::kScalar,
                                cell.line,
                                field.first.Scalar(),
                                CleanText(field.second.Scalar()),
                                {}});
    }
  };
  try {
    const YAML::Node value = YAML::Load(cell.text);
    if (!value.IsSequence()) add(value);
    for (size_t i = 0; value.IsSequence() && i < value.size(); ++i) add(value[i]);
  } catch (const YAML::Exception& error) {
    file.Fail(cell.line, "the reference is not a list of {film, start, end}: " + error.msg);
  }
  return entries;
}

std::vector<InputNode> EntriesOfCell(const TextFile& file, const InputNode& field) {
  if (field.text.find_first_of("[{") == 0) return PrintedEntries(file, field);
  std::string text = field.text;
  std::ranges::replace_if(text, [](char byte) { return byte == '|' || byte == '\n'; }, ';');
  std::vector<InputNode> entries;
  for (const std::string_view part : Split(text, ';'))
    entries.push_back({InputNode::Type::kScalar, field.line, {}, OneLine(part), {}});
  return entries;
}

// "FILM START-END"
CutRange ReadTypedRange(const TextFile& file, const InputNode& entry) {
  std::string text = entry.text;
  if (const size_t at = text.rfind("–"); at != std::string::npos) text.replace(at, 3, "-");
  const size_t dash = text.rfind('-');
  const std::string_view before = Trim(std::string_view(text).substr(0, dash));
  const size_t space = before.rfind(' ');
  if (dash == std::string::npos || space == std::string_view::npos) {
    file.Fail(entry.line, fmt::format("the reference {} is neither a range such as \"film "
                                      "23.0-31.5\" nor an .otio or .edl file",
                                      QuoteValue(entry.text)));
  }
  return MakeCutRange(file, entry.line, before.substr(0, space), before.substr(space + 1),
                      Trim(std::string_view(text).substr(dash + 1)));
}

// `entry` is the path, or a map of it and of what the file does not say.
std::vector<CutRange> ReadEditorsFile(const TextFile& file, const std::filesystem::path& path,
                                      const InputNode& entry) {
  const InputFields fields(file, entry);
  const std::string written = entry.text.empty() ? fields.Text({"file"}) : entry.text;
  if (!IsEditorsFile(written))
    file.Fail(entry.line, QuoteValue(written) + " must be an .otio or .edl file");
  const std::string film = fields.Text({"film"});
  const std::optional<double> rate = ParseSeconds(fields.Text({"rate"}));
  if (fields.Find({"rate"}) != nullptr && (!rate || *rate < 1 || *rate > 1000))
    file.Fail(entry.line, "\"rate\" must be frames a second, such as 25 or 29.97");
  const std::optional<Timecode> timecode = ParseTimecode(fields.Text({"timecode"}));
  if (fields.Find({"timecode"}) != nullptr && !timecode)
    file.Fail(entry.line, "\"timecode\" must be that of the film's first frame, as in 01:00:00:00");

  std::vector<CutRange> ranges;
  try {
    const std::filesystem::path cut = ResolveWrittenPath(path, written);
    ranges = AsciiLower(written).ends_with(".edl") ? ReadEdlFile(cut) : ReadOtioFile(cut);
  } catch (const Error& error) {
    file.Fail(entry.line, error.what());
  }
  if (ranges.empty()) file.Fail(entry.line, QuoteValue(written) + " shows no clip of any film");
  for (CutRange& range : ranges) {
    if (!film.empty()) range.names = {film};
    if (rate) range.rate = ExactRate(*rate);
    range.first_timecode = timecode;
  }
  return ranges;
}

}  // namespace

CutRange ReadCutRange(const TextFile& file, const InputNode& map) {
  const InputFields fields(file, map);
  return MakeCutRange(file, map.line, fields.Text({"film"}), fields.Text({"start"}),
                      fields.Text({"end"}));
}

std::vector<CutRange> ReadReferenceCut(const TextFile& file, const std::filesystem::path& path,
                                       const InputNode& field, Faults& faults) {
  std::span<const InputNode> entries(&field, 1);
  std::vector<InputNode> of_cell;
  if (field.type == InputNode::Type::kList) {
    entries = field.children;
  } else if (field.type == InputNode::Type::kScalar && !IsEditorsFile(field.text)) {
    faults.Try([&] { of_cell = EntriesOfCell(file, field); });
    entries = of_cell;
  }
  std::vector<CutRange> ranges;
  for (const InputNode& entry : entries) {
    if (entry.IsEmpty()) continue;
    faults.Try([&] {
      if (IsEditorsFile(entry.text) || InputFields(file, entry).Find({"file"}) != nullptr) {
        std::ranges::move(ReadEditorsFile(file, path, entry), std::back_inserter(ranges));
      } else {
        ranges.push_back(entry.text.empty() ? ReadCutRange(file, entry)
                                            : ReadTypedRange(file, entry));
      }
    });
  }
  return ranges;
}

}  // namespace cineloom
