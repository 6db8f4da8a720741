#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "base/environment.h"
#include "base/exit_code.h"
#include "base/files.h"
#include "base/signals.h"
#include "cli/command.h"
#include "text/scan.h"
#include "text/strings.h"
#include "text/utf8.h"
#include "wikidata/cast.h"

namespace cineloom {
namespace {

std::string ReadApiUrl(const CommandLine& line, const std::string& option, const char* variable,
                       const std::string& usual) {
  const std::string url = line.Text(option).value_or(EnvironmentVariable(variable));
  if (!url.empty() && HostOf(url).empty()) {
    FailUsage(fmt::format("{} must be an http or https URL",
                          line.Has(option) ? "--" + option : variable));
  }
  return url.empty() ? usual : url;
}

WorkQuery ReadWorkQuery(const CommandLine& line) {
  WorkQuery query{OneLine(line.Operand("TITLE")), line.Count("year", 9999), {}};
  if (query.title.empty()) FailUsage("TITLE is blank");
  query.language = AsciiLower(line.Text("language").value_or(LanguageOfTitle(query.title)));
  if (!std::ranges::all_of(query.language, [](char c) { return IsAsciiLetter(c) || c == '-'; })) {
    FailUsage("--language must be a code such as fr or zh-hant, not " + QuoteValue(query.language));
  }
  return query;
}

int RunCast(const CommandLine& line, const std::vector<std::string>& /*arguments*/) {
  const CastRequest request{
      ReadWorkQuery(line),
      line.Text("out").value_or("cast.json"),
      !line.Has("no-portraits"),
      ReadApiUrl(line, "wikidata", "CINELOOM_WIKIDATA", "https://www.wikidata.org/w/api.php"),
      ReadApiUrl(line, "commons", "CINELOOM_COMMONS", "https://commons.wikimedia.org/w/api.php"),
      OneLine(EnvironmentVariable("CINELOOM_CONTACT"))};
  const std::string out = Printable(request.out);
  if (IsFolder(request.out) || !request.out.has_filename()) {
    FailUsage(fmt::format("{} is a folder; give --out a file, such as {}", out,
                          Printable(request.out / "cast.json")));
  }
  if (FileExists(request.out) && !line.Has("force")) {
    FailUsage(out + " already exists; give --force to replace it");
  }
  CatchStopSignals();
  const CastReport report = WriteCast(request);
  std::cout << fmt::format("{}\nwrote {}: {}, {}\n", report.work, out,
                           Counted(report.characters, "character"),
                           Counted(report.portraits, "portrait"))
            << std::flush;
  for (const std::string& failure : report.failures) std::cerr << "cineloom: " << failure << "\n";
  return report.failures.empty() ? kExitDone : kExitSomeFailed;
}

}  // namespace

Command CastCommand() {
  return {"cast",
          "\"TITLE\" [--year Y] [--out cast.json]",
          "write a film's cast from Wikidata, with portraits",
          {{"year", "Y", "of its release; or give a Wikidata id, such as Q42, as TITLE"},
           {"out", "FILE", "the cast file (default: cast.json)"},
           {"force", "", "replace that file if it exists"},
           {"language", "CODE", "of the title and the names (default: by the title's script)"},
           {"no-portraits", "", "write names only"},
           {"wikidata", "URL", "the api.php of a mirror of Wikidata"},
           {"commons", "URL", "the api.php of a mirror of Wikimedia Commons"}},
          RunCast};
}

}  // namespace cineloom
