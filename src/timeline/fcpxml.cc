#include "timeline/fcpxml.h"

#include <fmt/format.h>

#include <numeric>

#include "base/files.h"
#include "text/escape.h"

namespace cineloom {
namespace {

// Resources: the sequence's format is r1, then come the effects, then each film's format and asset.
constexpr std::string_view kFcpEffects =
    R"(    <effect id="r2" name="Cross Dissolve" uid="FxPlug:4731E73A-8DAC-4113-9A30-AE85B1761265"/>
    <effect id="r3" name="Fade To Color" uid="FxPlug:F779C565-486D-4633-8035-0374B4DB8F5C"/>
    <effect id="r4" name="Audio Crossfade" uid="FFAudioTransition"/>
)";

size_t FcpFormatId(size_t source) { return 5 + 2 * source; }
size_t FcpAssetId(size_t source) { return FcpFormatId(source) + 1; }

std::string FcpTime(int64_t frames, Rational rate) {
  if (frames == 0) return "0s";
  const int64_t common = std::gcd(rate.num, rate.den);
  return fmt::format("{}/{}s", frames * (rate.den / common), rate.num / common);
}

const char* FcpTimecodeFormat(bool drop_frame) { return drop_frame ? "DF" : "NDF"; }

std::string FcpFormat(size_t id, Rational rate, int width, int height) {
  return fmt::format(R"(    <format id="r{}" frameDuration="{}" width="{}" height="{}"/>)"
                     "\n",
                     id, FcpTime(1, rate), width, height);
}

std::string FcpAsset(size_t index, const ConformSource& source) {
  std::string sound;
  if (source.channels > 0) {
    sound = fmt::format(R"( hasAudio="1" audioSources="1" audioChannels="{}" audioRate="{}")",
                        source.channels, source.sample_rate);
  }
  return FcpFormat(FcpFormatId(index), source.rate, source.width, source.height) +
         fmt::format(R"(    <asset id="r{}" name="{}" src="{}" start="{}" duration="{}" )"
                     R"(hasVideo="1" format="r{}"{}/>)"
                     "\n",
                     FcpAssetId(index), EscapeMarkup(Printable(source.file.filename())),
                     FileUri(source.file), FcpTime(source.first_frame, source.rate),
                     FcpTime(source.frames, source.rate), FcpFormatId(index), sound);
}

// A wipe becomes a dissolve of that name, for want of an effect that all programs know.
std::string FcpTransition(Transition::Style style, int64_t start, int64_t frames, Rational rate) {
  if (frames == 0) return "";
  const bool fade = style == Transition::Style::kFade;
  const char* effect = fade ? "Fade To Color" : "Cross Dissolve";
  return fmt::format(R"(            <transition name="{}" offset="{}" duration="{}">
              <filter-video ref="r{}" name="{}"/>
              <filter-audio ref="r4" name="Audio Crossfade"/>
            </transition>
)",
                     style == Transition::Style::kWipe ? "Wipe" : effect, FcpTime(start, rate),
                     FcpTime(frames, rate), fade ? 3 : 2, effect);
}

std::string FcpClip(const Conform& conform, const ConformClip& clip) {
  const ConformSource& source = conform.SourceOf(clip);
  const std::string start = FcpTime(source.first_frame + clip.source_in, source.rate);
  std::string inner;
  if (!clip.evidence.empty())
    inner += fmt::format("              <note>{}</note>\n", EscapeMarkup(clip.evidence));
  // Or Final Cut would change the speed of a film whose rate is near the edit's.
  if (source.rate != conform.rate) inner += "              <conform-rate scaleEnabled=\"0\"/>\n";
  if (!clip.marker.empty()) {
    inner += fmt::format("              <marker start=\"{}\" duration=\"{}\" value=\"{}\"/>\n",
                         start, FcpTime(1, source.rate), EscapeMarkup(clip.marker));
  }
  return fmt::format(R"(            <asset-clip ref="r{}" name="{}" offset="{}" start="{}" )"
                     R"(duration="{}" format="r{}" tcFormat="{}">)"
                     "\n{}            </asset-clip>\n",
                     FcpAssetId(clip.source), EscapeMarkup(Printable(source.file.filename())),
                     FcpTime(clip.record_in, conform.rate), start,
                     FcpTime(clip.frames, conform.rate), FcpFormatId(clip.source),
                     FcpTimecodeFormat(source.drop_frame), inner);
}

std::string FcpSpine(const Conform& conform) {
  const Rational rate = conform.rate;
  std::string spine = FcpTransition(Transition::Style::kDissolve, 0, conform.fade_in, rate);
  if (const int64_t lead = conform.clips.front().record_in; lead > 0) {
    spine += fmt::format("            <gap name=\"cover\" offset=\"0s\" duration=\"{}\"/>\n",
                         FcpTime(lead, rate));
  }
  for (const ConformClip& clip : conform.clips) {
    spine += FcpTransition(clip.style, clip.record_in - clip.reach, 2 * clip.reach, rate);
    spine += FcpClip(conform, clip);
  }
  return spine + FcpTransition(Transition::Style::kDissolve,
                               conform.clips.back().RecordOut() - conform.fade_out,
                               conform.fade_out, rate);
}

}  // namespace

std::string FormatFcpxml(const Conform& conform) {
  const std::string spine = FcpSpine(conform);
  std::string resources = FcpFormat(1, conform.rate, conform.width, conform.height);
  if (spine.find("<transition") != std::string::npos) resources += kFcpEffects;
  for (size_t i = 0; i < conform.sources.size(); ++i) resources += FcpAsset(i, conform.sources[i]);
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE fcpxml>
<fcpxml version="1.8">
  <resources>
{0}  </resources>
  <library>
    <event name="{1}">
      <project name="{1}">
        <sequence format="r1" duration="{2}" tcStart="0s" tcFormat="{3}" audioLayout="stereo" audioRate="48k">
          <spine>
{4}          </spine>
        </sequence>
      </project>
    </event>
  </library>
</fcpxml>
)",
                     resources, EscapeMarkup(conform.name),
                     FcpTime(conform.clips.back().RecordOut(), conform.rate),
                     FcpTimecodeFormat(conform.drop_frame), spine);
}

}  // namespace cineloom
