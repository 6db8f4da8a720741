#include "inputs/otio_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <span>

#include "inputs/json_input.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

// Shorter stretches come from rounding.
constexpr double kOtioSliverSeconds = 1e-4;
// Far beyond any film, and small enough that sums and products stay finite.
constexpr double kOtioLatestSeconds = 1e9;
constexpr double kOtioHighestSpeed = 1e6;

// A stretch of a clip, and when it shows on its parent's clock.
struct OtioPiece {
  SecondsRange shown;
  CutRange source;

  OtioPiece Within(SecondsRange window) const {
    OtioPiece part = *this;
    part.shown = {std::max(shown.start, window.start), std::min(shown.end, window.end)};
    const double speed = (source.seconds.end - source.seconds.start) / (shown.end - shown.start);
    part.source.seconds.start += (part.shown.start - shown.start) * speed;
    part.source.seconds.end -= (shown.end - part.shown.end) * speed;
    return part;
  }
};

struct OtioItem {
  double seconds = 0;
  // In order, without overlaps.
  std::vector<OtioPiece> pieces;

  // Adds what `item` shows in `window`, `shift` seconds later.
  void Add(const OtioItem& item, SecondsRange window, double shift) {
    for (const OtioPiece& piece : item.pieces) {
      OtioPiece part = piece.Within(window);
      if (part.shown.end - part.shown.start < kOtioSliverSeconds) continue;
      part.shown = {part.shown.start + shift, part.shown.end + shift};
      pieces.push_back(std::move(part));
    }
  }
};

OtioItem Overlaid(const OtioItem& below, const OtioItem& above) {
  OtioItem both{std::max(below.seconds, above.seconds), {}};
  double from = 0;
  for (const OtioPiece& piece : above.pieces) {
    both.Add(below, {from, piece.shown.start}, 0);
    both.pieces.push_back(piece);
    from = piece.shown.end;
  }
  both.Add(below, {from, both.seconds}, 0);
  return both;
}

bool IsStillName(const std::string& name) {
  constexpr auto kStills =
      std::to_array<std::string_view>({".png", ".jpg", ".jpeg", ".psd", ".tif", ".tiff", ".svg"});
  return std::ranges::count(kStills, AsciiLower(std::filesystem::path(name).extension().native())) >
         0;
}

class OtioReader {
 public:
  explicit OtioReader(const TextFile& file) : file_(file) {}

  // NOLINTNEXTLINE(misc-no-recursion): the JSON's depth is bounded.
  OtioItem Read(const InputNode& node) const {
    const InputFields fields(file_, node);
    const std::string schema = SchemaOf(node);
    if (schema == "Transition") return {};
    if (schema == "Timeline") return Read(Needed(node, "tracks"));
    OtioItem item;
    if (schema == "Clip") {
      item = ReadClip(node);
    } else if (schema == "Gap" || schema == "Filler") {
      item.seconds = LengthOf(ReadRange(Needed(node, "sourcerange")));
    } else if (schema == "Track" || schema == "Sequence" || schema == "Stack") {
      if (AsciiLower(fields.Text({"kind"})) == "audio") return {};
      for (const InputNode& child : ChildrenOf(node, "children"))
        Join(Read(child), schema == "Stack", item);
      if (const InputNode* range = fields.Find({"sourcerange"})) item = Trimmed(item, *range);
    } else {
      file_.Fail(node.line, schema.empty() ? "this is not an OpenTimelineIO object"
                                           : "a reference is one timeline, and cannot hold " +
                                                 QuoteValue(schema));
    }
    if (fields.Text({"enabled"}) == "false") item.pieces.clear();
    return item;
  }

 private:
  static double LengthOf(SecondsRange range) { return range.end - range.start; }

  static void Join(const OtioItem& child, bool on_top, OtioItem& parent) {
    if (on_top) {
      parent = Overlaid(parent, child);
    } else {
      parent.Add(child, {0, child.seconds}, parent.seconds);
      parent.seconds += child.seconds;
    }
  }

  OtioItem Trimmed(const OtioItem& item, const InputNode& range) const {
    const SecondsRange window = ReadRange(range);
    OtioItem trimmed{LengthOf(window), {}};
    trimmed.Add(item, window, -window.start);
    return trimmed;
  }

  std::string SchemaOf(const InputNode& node) const {
    const std::string schema = InputFields(file_, node).Text({"otioschema"});
    return schema.substr(0, schema.find('.'));
  }

  const InputNode& Needed(const InputNode& node, std::string_view name) const {
    const InputNode* field = InputFields(file_, node).Find({name});
    if (field == nullptr) file_.Fail(node.line, fmt::format("this object lacks its {}", name));
    return *field;
  }

  std::span<const InputNode> ChildrenOf(const InputNode& node, std::string_view name) const {
    const InputNode* field = InputFields(file_, node).Find({name});
    return field == nullptr ? std::span<const InputNode>() : field->children;
  }

  double ReadNumber(const InputNode& node, std::string_view name) const {
    const InputNode& field = Needed(node, name);
    const std::optional<double> number = ParseSeconds(field.text);
    if (!number) file_.Fail(field.line, QuoteValue(field.key) + " must be a number");
    return *number;
  }

  double ReadTime(const InputNode& time) const {
    const double rate = ReadNumber(time, "rate");
    if (rate <= 0) file_.Fail(time.line, "a time's rate must be above 0");
    const double seconds = ReadNumber(time, "value") / ExactRate(rate);
    if (std::abs(seconds) > kOtioLatestSeconds) file_.Fail(time.line, "this time is out of range");
    return seconds;
  }

  SecondsRange ReadRange(const InputNode& range) const {
    const double start = ReadTime(Needed(range, "starttime"));
    const double length = ReadTime(Needed(range, "duration"));
    if (length < 0) file_.Fail(range.line, "this range has a negative duration");
    return {start, start + length};
  }

  const InputNode& MediaOf(const InputNode& clip) const {
    static const InputNode no_media;
    const InputFields fields(file_, clip);
    const std::string active = fields.Text({"activemediareferencekey"});
    for (const InputNode& media : ChildrenOf(clip, "mediareferences")) {
      if (media.key == (active.empty() ? "DEFAULT_MEDIA" : active)) return media;
    }
    const InputNode* media = fields.Find({"mediareference"});
    return media == nullptr ? no_media : *media;
  }

  // How many seconds of the source play in one.
  double SpeedOf(const InputNode& clip) const {
    double speed = 1;
    for (const InputNode& effect : ChildrenOf(clip, "effects")) {
      if (InputFields(file_, effect).Find({"timescalar"}) != nullptr)
        speed *= std::abs(ReadNumber(effect, "timescalar"));
      if (speed > kOtioHighestSpeed) file_.Fail(effect.line, "this speed is out of range");
    }
    return speed;
  }

  OtioItem ReadClip(const InputNode& clip) const {
    constexpr double kFrozenSeconds = 0.01;
    const InputNode& media = MediaOf(clip);
    const InputFields of_clip(file_, clip);
    const InputFields of_media(file_, media);
    const InputNode* available = of_media.Find({"availablerange"});
    const InputNode* used = of_clip.Find({"sourcerange"});
    if (used == nullptr) used = available;
    if (used == nullptr) file_.Fail(clip.line, "this clip has no source_range");
    const SecondsRange range = ReadRange(*used);
    OtioItem item{LengthOf(range), {}};
    const std::string media_name = MediaFileName(of_media.Text({"targeturl"}));
    if (SchemaOf(media) == "GeneratorReference" || IsStillName(media_name) || item.seconds == 0)
      return item;

    CutRange source;
    source.place = fmt::format("{}, line {}", file_.name(), clip.line);
    source.names = {media_name, of_media.Text({"name"}), of_clip.Text({"name"})};
    std::erase(source.names, "");
    source.on_timecode = available == nullptr;
    const double start = range.start - (available == nullptr ? 0 : ReadRange(*available).start);
    source.seconds = {start, start + std::max(item.seconds * SpeedOf(clip), kFrozenSeconds)};
    item.pieces.push_back({{0, item.seconds}, std::move(source)});
    return item;
  }

  const TextFile& file_;
};

}  // namespace

std::vector<CutRange> ReadOtioFile(const std::filesystem::path& path) {
  const TextFile file(path, ErrorKind::kBadInput);
  const std::vector<InputNode> values = ParseJsonInput(file);
  if (values.size() != 1) file.Fail(0, "it must hold one OpenTimelineIO timeline");
  std::vector<CutRange> ranges;
  std::ranges::transform(OtioReader(file).Read(values.front()).pieces, std::back_inserter(ranges),
                         &OtioPiece::source);
  return ranges;
}

}  // namespace cineloom
