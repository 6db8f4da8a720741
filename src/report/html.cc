#include "report/html.h"

#include "base/time.h"
#include "net/http.h"

namespace cineloom {

Html JpegSource(std::string_view jpeg) { return Html("data:image/jpeg;base64," + Base64(jpeg)); }

std::string ShortClock(double seconds) {
  const std::string clock = FormatClock(seconds);
  return clock.substr(0, clock.rfind('.'));
}

Html FigureRow(const std::vector<std::pair<std::string, std::string>>& figures) {
  Html row;
  for (const auto& [value, label] : figures)
    row += Markup("<div><dt>{}</dt><dd>{}</dd></div>", label, value);
  return Markup("<dl class=\"figures\">{}</dl>\n", row);
}

Html Section(std::string_view heading, const Html& content) {
  if (content.empty()) return {};
  return Markup("<section><h2>{}</h2>\n{}</section>\n", heading, content);
}

Html Callouts(std::string_view tone, const std::vector<std::string>& texts) {
  Html callouts;
  for (const std::string& text : texts)
    callouts += Markup("<p class=\"callout {}\">{}</p>\n", tone, text);
  return callouts;
}

Html FilterBox(std::string_view hint) {
  return Markup(R"(<input class="filter" type="search" placeholder="{0}" aria-label="{0}" hidden>)",
                hint);
}

}  // namespace cineloom
