#include "networks/text_recognizer.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "schema/toolkit.pb.h"

namespace cineloom {
namespace {

constexpr int kHeight = 48;
// The width that the model was trained on. Shorter rows are padded to it.
constexpr int kLeastWidth = 320;
// Bounds the output, which takes 9 KiB for each column.
constexpr int kColumnsPerBatch = 3200;
constexpr size_t kBlank = 0;

std::vector<std::string> ReadDictionary(const Model& model, const Session& session) {
  if (model.companion_path().empty()) {
    std::vector<std::string> characters;
    std::istringstream lines(session.Metadata("character"));
    for (std::string line; std::getline(lines, line);) characters.push_back(line);
    return characters;
  }
  try {
    return YAML::LoadFile(model.companion_path())["PostProcess"]["character_dict"]
        .as<std::vector<std::string>>();
  } catch (const YAML::Exception& error) {
    throw Error(ErrorKind::kUsage,
                fmt::format("cannot read PostProcess.character_dict from {}: {}; use the "
                            "inference.yml that was published with the model {}",
                            Printable(model.companion_path()), error.msg, model.name()));
  }
}

int WidthOf(const Box& row) {
  const float width = std::ceil(row.width / std::max(row.height, 1.0F) * kHeight);
  return std::clamp(static_cast<int>(width), 1, kColumnsPerBatch);
}

}  // namespace

TextRecognizer::TextRecognizer(const Model& model)
    : session_(model, {{"", {kAnyLength, 3, kHeight, kAnyLength}}},
               {{"", {kAnyLength, kAnyLength, kAnyLength}}}),
      layout_(LayoutOf(model, 0, kHeight)),
      classes_(ReadDictionary(model, session_)) {
  // A graph need not declare how many classes it has, so it is run on a scrap.
  const Tensor scrap({1, 3, kHeight, kHeight});
  const int64_t characters = session_.Run({&scrap})[0].shape.back() - 2;
  if (characters != std::ssize(classes_)) {
    throw Error(ErrorKind::kUsage,
                fmt::format("cannot use {} as the model {}: it reads {} characters, but its "
                            "dictionary has {}; use the inference.yml that was published with it",
                            Printable(model.path()), model.name(), characters, classes_.size()));
  }
  classes_.emplace(classes_.begin());
  classes_.emplace_back(" ");
}

std::vector<Reading> TextRecognizer::Read(const YuvPlanes& picture,
                                          std::span<const Box> rows) const {
  std::vector<size_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  const auto padded_width = [&](size_t row) { return std::max(WidthOf(rows[row]), kLeastWidth); };
  std::ranges::stable_sort(order, std::greater(), padded_width);

  std::vector<Reading> readings(rows.size());
  for (std::span rest(order); !rest.empty();) {
    // Padding costs as much as text, so a batch holds rows of nearly one width.
    const int width = padded_width(rest[0]);
    int count = 1;
    while (count < std::ssize(rest) && (count + 1) * width <= kColumnsPerBatch &&
           padded_width(rest[count]) * 5 >= width * 4) {
      ++count;
    }
    Tensor batch({count, 3, kHeight, width});
    for (int item = 0; item < count; ++item) {
      const Box& row = rows[rest[item]];
      TensorLayout layout = layout_;
      layout.width = WidthOf(row);
      Tensor crop({int64_t{3} * kHeight, layout.width});
      WarpToTensor(picture, Stretch(row, layout.width, kHeight), layout, crop.values);
      for (int64_t line = 0; line < crop.shape[0]; ++line)
        std::ranges::copy(crop.Item(line), batch.Item(item).begin() + line * width);
    }
    const Tensor output = std::move(session_.RunBatch(ViewOf(batch))[0]);
    for (int item = 0; item < count; ++item)
      readings[rest[item]] = Decode(output.Item(item), rows[rest[item]], width);
    rest = rest.subspan(count);
  }
  return readings;
}

// Greedy CTC: the best class of each step, without repeats and blanks.
Reading TextRecognizer::Decode(std::span<const float> steps, const Box& row,
                               int padded_width) const {
  const size_t step_count = steps.size() / classes_.size();
  const float step_pixels = static_cast<float>(padded_width) / static_cast<float>(step_count) *
                            row.width / static_cast<float>(WidthOf(row));
  Reading reading{.text = "", .box = row};
  float count = 0;
  size_t previous = kBlank;
  for (size_t index = 0; index < step_count; ++index) {
    const std::span step = steps.subspan(index * classes_.size(), classes_.size());
    const size_t best = std::ranges::max_element(step) - step.begin();
    if (best == std::exchange(previous, best) || best == kBlank) continue;
    // A character is given near its middle.
    const float middle = row.x + (static_cast<float>(index) + 0.5F) * step_pixels;
    if (reading.text.empty()) reading.box.x = middle - row.height / 2;
    reading.box.width = middle + row.height / 2 - reading.box.x;
    reading.text += classes_[best];
    reading.score += step[best];
    ++count;
  }
  reading.score /= std::max(count, 1.0F);
  return reading;
}

}  // namespace cineloom
