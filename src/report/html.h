#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "text/escape.h"

namespace cineloom {

// A piece of a page. Text gets into one only through Markup, which escapes it, so nothing that a
// film or a user says can become markup.
class Html {
 public:
  Html() = default;

  const std::string& source() const { return source_; }
  bool empty() const { return source_.empty(); }

  Html& operator+=(const Html& more) {
    source_ += more.source_;
    return *this;
  }
  friend Html operator+(Html html, const Html& more) { return std::move(html += more); }

 private:
  template <size_t kSize, typename... Values>
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): it takes a literal, and no text from elsewhere.
  friend Html Markup(const char (&pattern)[kSize], const Values&... values);
  friend Html JpegSource(std::string_view jpeg);

  explicit Html(std::string source) : source_(std::move(source)) {}

  static const std::string& Safe(const Html& html) { return html.source_; }
  static std::string Safe(std::string_view text) { return EscapeMarkup(text); }
  template <typename Number>
    requires std::is_arithmetic_v<Number>
  static Number Safe(Number number) {
    return number;
  }

  std::string source_;
};

// Fills a literal pattern as fmt::format does.
template <size_t kSize, typename... Values>
// NOLINTNEXTLINE(modernize-avoid-c-arrays): it takes a literal, and no text from elsewhere.
Html Markup(const char (&pattern)[kSize], const Values&... values) {
  return Html(fmt::format(fmt::runtime(pattern), Html::Safe(values)...));
}

// A data URL, for the src of an image.
Html JpegSource(std::string_view jpeg);

// "2:03", or "1:02:03".
std::string ShortClock(double seconds);

// A row of headline figures, each a value and what it is.
Html FigureRow(const std::vector<std::pair<std::string, std::string>>& figures);

// Nothing if `content` is empty.
Html Section(std::string_view heading, const Html& content);

// `tone` is "good", "warn" or "bad".
Html Callouts(std::string_view tone, const std::vector<std::string>& texts);

// A box that hides each element of the class "item" whose text lacks what is typed.
Html FilterBox(std::string_view hint);

}  // namespace cineloom
