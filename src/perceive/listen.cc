#include "perceive/listen.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>

#include "media/speech_reader.h"
#include "networks/spectrum.h"
#include "networks/transcriber.h"
#include "networks/voice_detector.h"
#include "networks/voice_embedder.h"
#include "perceive/ambience.h"
#include "perceive/speech_segmenter.h"
#include "perceive/speech_windows.h"
#include "perceive/spoken_lines.h"
#include "perceive/spoken_words.h"
#include "schema/film_time.h"
#include "schema/memory.pb.h"
#include "schema/observed.pb.h"
#include "schema/toolkit.pb.h"
#include "schema/unit.pb.h"
#include "text/language.h"
#include "text/simplify.h"

namespace cineloom {
namespace {

static_assert(kSoundRate == kSpeechRate);
constexpr int64_t kSamplesPerMs = kSpeechRate / 1000;
static_assert(SpeechSegmenter::kStepMs * kSamplesPerMs == VoiceDetector::kStepSamples);

// Exact, as a second is a multiple of 1000 ticks.
int64_t TicksOf(const Film& film, int64_t ms) { return Time{ms, kMilliseconds}.In(TickOf(film)); }

int64_t MsOf(const Film& film, int64_t ticks) {
  return Time{ticks, TickOf(film)}.In(kMilliseconds, Rounding::kDown);
}

template <typename Row>
void SetTimes(const Film& film, SoundSpan span, Row& row) {
  row.set_start_ticks(TicksOf(film, span.start_ms));
  row.set_end_ticks(TicksOf(film, span.end_ms));
}

int64_t DivideUp(int64_t whole, int64_t part) { return (whole + part - 1) / part; }

double ShareOf(int64_t part, int64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

int64_t TotalMs(std::span<const SoundSpan> spans) {
  int64_t total = 0;
  for (const SoundSpan& span : spans) total += span.length_ms();
  return total;
}

std::vector<float> Read(SpeechReader& reader, SoundSpan span) {
  std::vector<float> samples =
      reader.Read(span.start_ms * kSamplesPerMs, span.length_ms() * kSamplesPerMs);
  // A damaged track of floats can hold anything, and one NaN would deafen the detector for good.
  for (float& sample : samples) sample = std::isnan(sample) ? 0 : std::clamp(sample, -1.0F, 1.0F);
  return samples;
}

// The speech between two times, in spans of at most kLongestSpeechMs whoever found it.
std::vector<SoundSpan> SpeechWithin(const Film& film, const Observed& heard, int64_t start_ticks,
                                    int64_t end_ticks) {
  std::vector<SoundSpan> spans;
  for (const Speech& speech : heard.speech()) {
    const int64_t start = MsOf(film, std::max(speech.start_ticks(), start_ticks));
    const int64_t length = MsOf(film, std::min(speech.end_ticks(), end_ticks)) - start;
    const int64_t parts = DivideUp(length, kLongestSpeechMs);
    for (int64_t i = 0; i < parts; ++i)
      spans.push_back({start + length * i / parts, start + length * (i + 1) / parts});
  }
  return spans;
}

// Spread evenly, so that the first and the last touch the ends.
std::vector<SoundSpan> VoiceWindows(SoundSpan speech) {
  constexpr int64_t kWindowMs = 1500;
  constexpr int64_t kLongestHopMs = 750;
  // A second window would hear nearly the same.
  constexpr int64_t kShortestHopMs = 250;
  const int64_t slack = speech.length_ms() - kWindowMs;
  if (slack < kShortestHopMs) return {speech};
  const int64_t hops = DivideUp(slack, kLongestHopMs);
  std::vector<SoundSpan> windows;
  for (int64_t i = 0; i <= hops; ++i) {
    const int64_t start = speech.start_ms + slack * i / hops;
    windows.push_back({start, start + kWindowMs});
  }
  return windows;
}

// Margins come from the whole film's speech, so that no two ranges hear the same word.
std::vector<SpeechClip> ClipsWithin(const Film& film, const Observed& heard, const Range& range) {
  std::vector<SpeechClip> clips = ClipsOf(SpeechWithin(film, heard, 0, film.duration_ticks()),
                                          MsOf(film, film.duration_ticks()));
  std::erase_if(clips, [&](const SpeechClip& clip) {
    const int64_t start = TicksOf(film, clip.speech.start_ms);
    return start < range.start_ticks() || start >= range.end_ticks();
  });
  return clips;
}

std::vector<float> ReadWindow(SpeechReader& reader, std::span<const SpeechClip> window) {
  std::vector<float> samples;
  for (const SpeechClip& clip : window) {
    const std::vector<float> sound = Read(reader, clip.sound);
    samples.insert(samples.end(), sound.begin(), sound.end());
  }
  return samples;
}

// This threshold and the next are those that OpenAI publishes.
bool HoldsNoSpeech(const Hearing& hearing) { return hearing.no_speech > 0.6F; }

bool IsGuesswork(const Hearing& hearing) {
  float sum = 0;
  for (const HeardToken& token : hearing.tokens) sum += token.log_probability;
  return sum < -static_cast<float>(hearing.tokens.size());
}

// Whatever was said after a loop or the last token is lost.
bool BreaksOff(const Hearing& hearing) {
  std::vector<SpokenWord> words = WordsOf(hearing);
  return hearing.cut_short || RemoveLoops(words);
}

void AddUtterances(const Film& film, std::span<const SpokenLine> lines,
                   const std::string& whisper_language, Observed& out) {
  const std::string language = NormaliseLanguage(whisper_language);
  for (const SpokenLine& line : lines) {
    Utterance& utterance = *out.add_transcript();
    SetTimes(film, line.span, utterance);
    utterance.set_text(language == "zh" ? SimplifyChinese(line.text) : line.text);
    utterance.set_language(language.empty() ? whisper_language : language);
  }
}

// Reads the whole film's sound once. `hear` gets each block and its start, and the last block may
// reach past the end.
void Sweep(const Memory& probed, Observed* ambience, const Checkpoint& checkpoint,
           const std::function<void(std::span<const float>, int64_t)>& hear) {
  constexpr int64_t kBlockMs = 2 * kAmbienceMs;
  static_assert(kBlockMs % SpeechSegmenter::kStepMs == 0);
  const Film& film = probed.film();
  const int64_t length_ms = MsOf(film, film.duration_ticks());
  SpeechReader reader(film, probed.media());
  for (int64_t start = 0; start < length_ms; start += kBlockMs) {
    checkpoint(ShareOf(start, length_ms));
    const std::vector<float> block = Read(reader, {start, start + kBlockMs});
    hear(block, start);
    if (ambience == nullptr) continue;
    for (int64_t ms = 0; ms < std::min(kBlockMs, length_ms - start); ms += kAmbienceMs) {
      Ambience& row = *ambience->add_ambience();
      row.set_ticks(TicksOf(film, start + ms));
      MeasureAmbience(std::span(block).subspan(ms * kSamplesPerMs, kAmbienceMs * kSamplesPerMs),
                      row);
    }
  }
}

}  // namespace

void FindSpeech(const Memory& probed, const Model& voice_activity, Observed& out,
                const Checkpoint& checkpoint, Observed* ambience) {
  if (probed.media().audio_stream() < 0) return;
  const Film& film = probed.film();
  const int64_t length_ms = MsOf(film, film.duration_ticks());
  VoiceDetector detector(voice_activity);
  SpeechSegmenter segmenter(voice_activity.threshold() > 0 ? voice_activity.threshold() : 0.5F);
  Sweep(probed, ambience, checkpoint, [&](std::span<const float> rest, int64_t ms) {
    for (; !rest.empty() && ms < length_ms; ms += SpeechSegmenter::kStepMs) {
      segmenter.Add(detector.Hear(rest.first<VoiceDetector::kStepSamples>()));
      rest = rest.subspan(VoiceDetector::kStepSamples);
    }
  });
  for (const SoundSpan span : segmenter.Finish(length_ms)) SetTimes(film, span, *out.add_speech());
}

void FindAmbience(const Memory& probed, Observed& out, const Checkpoint& checkpoint) {
  if (probed.media().audio_stream() >= 0) Sweep(probed, &out, checkpoint, [](auto, auto) {});
}

std::vector<Range> SplitSpeech(const Film& film, const Observed& heard) {
  // Long enough that few of Whisper's windows are part empty, and short enough to spread a film.
  constexpr int64_t kWantedMs = 120'000;
  const std::vector<SoundSpan> spans = SpeechWithin(film, heard, 0, film.duration_ticks());
  const int64_t total = TotalMs(spans);
  const int64_t wanted_ranges = DivideUp(total, kWantedMs);

  std::vector<Range> ranges;
  int64_t done = 0;
  for (const SoundSpan& span : spans) {
    if (done * wanted_ranges >= total * std::ssize(ranges))
      ranges.emplace_back().set_start_ticks(TicksOf(film, span.start_ms));
    Range& range = ranges.back();
    range.set_end_ticks(TicksOf(film, span.end_ms));
    range.set_share(range.share() + ShareOf(span.length_ms(), total));
    done += span.length_ms();
  }
  return ranges;
}

void EmbedVoices(const Memory& probed, const Observed& heard, const Range& range,
                 const Model& voiceprint, Observed& out, const Checkpoint& checkpoint) {
  constexpr size_t kBatch = 4;
  const Film& film = probed.film();
  const auto spans = SpeechWithin(film, heard, range.start_ticks(), range.end_ticks());
  if (spans.empty()) return;
  SpeechReader reader(film, probed.media());
  const VoiceEmbedder embedder(voiceprint);
  const int64_t total = TotalMs(spans);

  int64_t done = 0;
  for (const SoundSpan& span : spans) {
    if (span.length_ms() < VoiceEmbedder::kLeastMilliseconds) continue;
    const std::vector<float> samples = Read(reader, span);
    const std::vector<SoundSpan> windows = VoiceWindows(span);
    for (size_t first = 0; first < windows.size(); first += kBatch) {
      checkpoint(ShareOf(done + windows[first].start_ms - span.start_ms, total));
      std::vector<std::span<const float>> sounds;
      for (size_t i = first; i < std::min(first + kBatch, windows.size()); ++i) {
        sounds.push_back(
            std::span(samples).subspan((windows[i].start_ms - span.start_ms) * kSamplesPerMs,
                                       windows[i].length_ms() * kSamplesPerMs));
      }
      const Tensor embeddings = embedder.Embed(sounds);
      for (int64_t i = 0; i < std::ssize(sounds); ++i) {
        VoiceSample& voice = *out.add_voices();
        SetTimes(film, windows[first + i], voice);
        voice.mutable_embedding()->Assign(embeddings.Item(i).begin(), embeddings.Item(i).end());
      }
    }
    done += span.length_ms();
  }
}

void Transcribe(const Memory& probed, const Observed& heard, const Range& range,
                const Model& speech_to_text, Observed& out, const Checkpoint& checkpoint) {
  const Film& film = probed.film();
  const std::vector<SpeechClip> clips = ClipsWithin(film, heard, range);
  if (clips.empty()) return;
  SpeechReader reader(film, probed.media());
  const Transcriber transcriber(speech_to_text);
  std::string language = probed.media().audio_language();

  int64_t longest_ms = kLongestWindowMs;
  for (std::span<const SpeechClip> rest = clips; !rest.empty();) {
    const auto poll = [&] { checkpoint(1 - ShareOf(std::ssize(rest), std::ssize(clips))); };
    poll();
    const auto window = rest.first(ClipsInWindow(rest, longest_ms));
    const std::vector<float> samples = ReadWindow(reader, window);
    Hearing hearing = transcriber.Hear(samples, language, Search::kGreedy, poll);
    const bool spoken = !HoldsNoSpeech(hearing);
    if (spoken && (BreaksOff(hearing) || IsGuesswork(hearing)))
      hearing = transcriber.Hear(samples, hearing.language, Search::kBeams, poll);
    if (spoken && BreaksOff(hearing) && window.size() > 1) {
      longest_ms = std::ssize(samples) / kSamplesPerMs / 2;
      continue;
    }
    if (spoken && !IsGuesswork(hearing)) {
      std::vector<SpokenWord> words = WordsOf(hearing);
      RemoveLoops(words);
      const std::vector<SpokenLine> lines = LinesOf(words, window);
      AddUtterances(film, lines, hearing.language, out);
      if (!lines.empty()) language = hearing.language;
    }
    rest = rest.subspan(window.size());
    longest_ms = std::min(2 * longest_ms, kLongestWindowMs);
  }
}

}  // namespace cineloom
