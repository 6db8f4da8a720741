#include "inputs/json_input.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <utility>

#include "text/scan.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

using Json = nlohmann::json;
using Type = InputNode::Type;

// The place of the quote that closes the string at `open`, or of the end of its line.
size_t StringEnd(std::string_view text, size_t open) {
  size_t i = open + 1;
  while (i < text.size() && text[i] != '"' && text[i] != '\n') i += text[i] == '\\' ? 2 : 1;
  return i;
}

// The length of the comment that starts `text`, or 0.
size_t CommentLength(std::string_view text) {
  if (text.starts_with('#') || text.starts_with("//"))
    return std::min(text.find('\n'), text.size());
  if (!text.starts_with("/*")) return 0;
  const size_t end = text.find("*/", 2);
  return end == std::string_view::npos ? text.size() : end + 2;
}

// Turns comments and commas before a closing bracket into spaces, so that lines keep their numbers.
std::string BlankExtras(std::string text) {
  size_t last = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const size_t comment = CommentLength(std::string_view(text).substr(i));
    std::replace_if(&text[i], &text[i + comment], [](char byte) { return byte != '\n'; }, ' ');
    if ((text[i] == ']' || text[i] == '}') && text[last] == ',') text[last] = ' ';
    if (text[i] != ' ' && text[i] != '\t' && text[i] != '\n') last = i;
    if (text[i] == '"') i = StringEnd(text, i);
  }
  return text;
}

// Gives the text without its extras. This is checked before anything is built, which would take
// fifty times the file's size.
std::string WithinLimits(const TextFile& file) {
  std::string text = BlankExtras(file.text());
  int line = 1;
  size_t depth = 0;
  size_t values = 0;
  bool in_word = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char byte = text[i];
    const bool opens = byte == '[' || byte == '{';
    const bool was_in_word =
        std::exchange(in_word, IsAsciiLetter(byte) || IsAsciiDigit(byte) || byte == '.');
    if (opens || byte == '"' || (in_word && !was_in_word)) ++values;
    if (opens) ++depth;
    if ((byte == ']' || byte == '}') && depth > 0) --depth;
    if (byte == ':' && values > 0) --values;  // That was a key.
    if (byte == '"') i = StringEnd(text, i);
    if (i < text.size() && text[i] == '\n') ++line;
    if (depth > kMaxInputDepth)
      file.Fail(line, fmt::format("the JSON is nested too deeply; the limit is {} levels",
                                  kMaxInputDepth));
    if (values > kMaxInputValues)
      file.Fail(line, fmt::format("the JSON has over {} values, the limit", kMaxInputValues));
  }
  return text;
}

// The library's own tree keeps neither line numbers nor repeated keys.
class TreeReader : public Json::json_sax_t {
 public:
  explicit TreeReader(const TextFile& file) : file_(file), stream_(WithinLimits(file)) {}

  std::vector<InputNode> Read() {
    while ((stream_ >> std::ws).peek() != std::istringstream::traits_type::eof()) {
      if (stream_.peek() == ',' && !values_.empty()) {
        stream_.get();
      } else {
        Json::sax_parse(stream_, this, Json::input_format_t::json, /*strict=*/false);
      }
    }
    return std::move(values_);
  }

  bool null() override { return Add(Type::kNull, ""); }
  bool boolean(bool value) override { return Add(Type::kScalar, value ? "true" : "false"); }
  bool number_integer(int64_t value) override { return Add(Type::kScalar, std::to_string(value)); }
  bool number_unsigned(uint64_t value) override {
    return Add(Type::kScalar, std::to_string(value));
  }
  bool number_float(double /*value*/, const std::string& text) override {
    return Add(Type::kScalar, text);
  }
  bool string(std::string& text) override { return Add(Type::kScalar, text); }
  bool binary(Json::binary_t& /*bytes*/) override { return false; }
  bool start_object(size_t /*size*/) override { return Add(Type::kMap, ""); }
  bool start_array(size_t /*size*/) override { return Add(Type::kList, ""); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }
  bool key(std::string& text) override {
    key_ = text;
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    // The library's own line number counts from the start of this value.
    std::string_view cause = error.what();
    if (const size_t dash = cause.find(" - "); dash != std::string_view::npos) {
      cause.remove_prefix(dash + 3);
    }
    // In JSON Lines, a missing brace is noticed only on the next line.
    const bool one_a_line = !open_.empty() && open_.front()->type == Type::kMap &&
                            !open_.front()->children.empty() &&
                            open_.front()->children.back().line == open_.front()->line;
    file_.Fail(one_a_line ? open_.front()->line : Line(),
               fmt::format("broken JSON: {}", Utf8Prefix(OneLine(cause), 200)));
  }

 private:
  // The line of the last byte that was read.
  int Line() {
    const auto position =
        static_cast<size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    for (; counted_ + 1 < position; ++counted_) line_ += file_.text()[counted_] == '\n' ? 1 : 0;
    return line_;
  }

  bool Add(Type type, std::string_view text) {
    std::vector<InputNode>& siblings = open_.empty() ? values_ : open_.back()->children;
    siblings.push_back({type, Line(), std::exchange(key_, {}), CleanText(text), {}});
    if (type == Type::kList || type == Type::kMap) open_.push_back(&siblings.back());
    return true;
  }

  bool Close() {
    open_.pop_back();
    return true;
  }

  const TextFile& file_;
  std::istringstream stream_;
  std::vector<InputNode> values_;
  // Only the innermost gains children, so the pointers stay valid.
  std::vector<InputNode*> open_;
  std::string key_;
  size_t counted_ = 0;
  int line_ = 1;
};

}  // namespace

std::vector<InputNode> ParseJsonInput(const TextFile& file) { return TreeReader(file).Read(); }

std::string PlainJsonOf(const TextFile& file) { return WithinLimits(file); }

void VisitJsonRecords(const TextFile& file, std::string_view wrapper,
                      const std::function<void(const nlohmann::ordered_json&, int line)>& visit) {
  // The first reading finds the faults and the lines.
  const std::vector<InputNode> nodes = ParseJsonInput(file);
  std::istringstream stream(BlankExtras(file.text()));
  for (const InputNode& node : nodes) {
    while ((stream >> std::ws).peek() == ',') stream.get();
    nlohmann::ordered_json value;
    stream >> value;
    const InputNode* list = &node;
    if (const auto inner = std::ranges::find(node.children, wrapper, &InputNode::key);
        nodes.size() == 1 && inner != node.children.end() && inner->type == Type::kList) {
      list = &*inner;
      value = nlohmann::ordered_json(std::move(value.at(inner->key)));
    }
    if (!value.is_array()) visit(value, node.line);
    for (size_t i = 0; value.is_array() && i < value.size(); ++i)
      visit(value[i], i < list->children.size() ? list->children[i].line : node.line);
  }
}

}  // namespace cineloom
