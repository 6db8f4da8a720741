#include "networks/whisper/module.h"

#include <whisper.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <fstream>
#include <memory>
#include <stdexcept>
#include <vector>

namespace cineloom {
namespace {

using ContextPtr = std::unique_ptr<whisper_context, decltype(&whisper_free)>;
using StatePtr = std::unique_ptr<whisper_state, decltype(&whisper_free_state)>;

// How a model's file begins.
struct Header {
  uint32_t magic;
  int32_t vocabulary;
  int32_t audio_context, audio_width, audio_heads, audio_layers;
  int32_t text_context, text_width, text_heads, text_layers;
  int32_t mels;
};

// The attention heads that follow the sound, which give tokens their times. They differ by model,
// and must be named before it is loaded.
whisper_alignment_heads_preset AlignmentHeads(const Header& header) {
  constexpr int kEnglishVocabulary = 51864;
  const bool english = header.vocabulary == kEnglishVocabulary;
  const bool version3 = header.mels == 128;
  if (version3 && header.text_layers == 4) return WHISPER_AHEADS_LARGE_V3_TURBO;
  switch (header.text_layers == header.audio_layers ? header.text_layers : 0) {
    case 4:
      return english ? WHISPER_AHEADS_TINY_EN : WHISPER_AHEADS_TINY;
    case 6:
      return english ? WHISPER_AHEADS_BASE_EN : WHISPER_AHEADS_BASE;
    case 12:
      return english ? WHISPER_AHEADS_SMALL_EN : WHISPER_AHEADS_SMALL;
    case 24:
      return english ? WHISPER_AHEADS_MEDIUM_EN : WHISPER_AHEADS_MEDIUM;
    case 32:
      return version3 ? WHISPER_AHEADS_LARGE_V3 : WHISPER_AHEADS_LARGE_V2;
    default:
      return WHISPER_AHEADS_N_TOP_MOST;
  }
}

// Left to itself, the library takes a file that ends early for a whole one, or aborts on it.
class ModelFile {
 public:
  explicit ModelFile(const char* path) : file_(path, std::ios::binary) {}

  Header PeekHeader() {
    if (!file_) throw std::runtime_error("it cannot be opened");
    Header header{};
    file_.read(reinterpret_cast<char*>(&header), sizeof header);
    if (!file_ || header.magic != GGML_FILE_MAGIC)
      throw std::runtime_error("it is no model for whisper.cpp");
    file_.seekg(0);
    return header;
  }

  whisper_model_loader Loader() {
    return {this,
            [](void* self, void* bytes, size_t count) {
              return static_cast<ModelFile*>(self)->Read(static_cast<char*>(bytes), count);
            },
            [](void* self) { return static_cast<ModelFile*>(self)->Ended(); }, [](void*) {}};
  }

 private:
  size_t Read(char* bytes, size_t count) {
    file_.read(bytes, static_cast<std::streamsize>(count));
    // It finds the end by trying to read the three numbers that would begin one more tensor.
    const bool looks_for_end = file_.gcount() == 0 && count == sizeof(int32_t) && ++misses_ <= 3;
    if (!file_ && !looks_for_end) throw std::runtime_error("it is cut short");
    return file_.gcount();
  }

  bool Ended() {
    if (file_.eof() && tensors_ == 0) throw std::runtime_error("it holds no weights");
    ++tensors_;
    return file_.eof();
  }

  std::ifstream file_;
  int misses_ = 0;
  int tensors_ = 0;
};

ContextPtr Load(const char* path) {
  whisper_log_set([](ggml_log_level, const char*, void*) {}, nullptr);
  ModelFile file(path);
  whisper_context_params settings = whisper_context_default_params();
  settings.use_gpu = false;
  settings.flash_attn = false;  // It keeps no attention weights to align by.
  settings.dtw_token_timestamps = true;
  settings.dtw_aheads_preset = AlignmentHeads(file.PeekHeader());
  settings.dtw_n_top = 1;
  whisper_model_loader loader = file.Loader();
  ContextPtr context(whisper_init_with_params_no_state(&loader, settings), whisper_free);
  if (!context) throw std::runtime_error("whisper.cpp cannot load it");
  return context;
}

// Carries an exception across the library.
struct Poller {
  static bool ShouldAbort(void* self) {
    Poller& poller = *static_cast<Poller*>(self);
    try {
      poller.poll();
    } catch (...) {
      poller.thrown = std::current_exception();
    }
    return poller.thrown != nullptr;
  }

  const std::function<void()>& poll;
  std::exception_ptr thrown;
};

class Whisper : public WhisperModel {
 public:
  explicit Whisper(const char* path) : context_(Load(path)) {}

  Hearing Hear(std::span<const float> samples, const std::string& likely_language, Search search,
               const std::function<void()>& poll) const override {
    const StatePtr state(whisper_init_state(context_.get()), whisper_free_state);
    if (!state) throw std::runtime_error("there is not enough memory");
    // The library aborts the process on aligning a very short sound.
    std::vector<float> padded(samples.begin(), samples.end());
    padded.resize(std::max<size_t>(padded.size(), WHISPER_SAMPLE_RATE));

    // Its own detection of the language would run the encoder, most of the cost, a second time for
    // every window. So guess, check afterwards, and pay twice only for a wrong guess.
    const bool multilingual = whisper_is_multilingual(context_.get()) != 0;
    const int likely = multilingual ? whisper_lang_id(likely_language.c_str()) : kEnglish;
    const int guess = likely >= 0 && likely < LanguageCount() ? likely : kEnglish;
    Hearing hearing = Decode(state.get(), padded, guess, search, poll);
    const std::vector<float> opening = OpeningProbabilities(state.get());

    const auto languages = std::span(opening).subspan(whisper_token_lang(context_.get(), 0),
                                                      multilingual ? LanguageCount() : 1);
    const auto best = static_cast<int>(std::ranges::max_element(languages) - languages.begin());
    if (best != guess && (guess != likely || languages[best] > 0.5F))
      hearing = Decode(state.get(), padded, best, search, poll);
    hearing.no_speech = opening[whisper_token_nosp(context_.get())];
    return hearing;
  }

 private:
  static constexpr int kEnglish = 0;

  // Their tokens lie between that of English and that of the first task.
  int LanguageCount() const {
    return whisper_token_translate(context_.get()) - whisper_token_lang(context_.get(), kEnglish);
  }

  Hearing Decode(whisper_state* state, std::span<const float> samples, int language, Search search,
                 const std::function<void()>& poll) const {
    Poller poller{poll, nullptr};
    // The beams draw from generators with fixed seeds.
    whisper_full_params settings = whisper_full_default_params(
        search == Search::kBeams ? WHISPER_SAMPLING_BEAM_SEARCH : WHISPER_SAMPLING_GREEDY);
    settings.n_threads = 1;
    settings.language = whisper_lang_str(language);
    settings.print_progress = false;
    settings.no_timestamps = true;
    // No retries at random: callers know the pauses, and can try less sound instead.
    settings.temperature_inc = 0;
    settings.greedy.best_of = 1;
    settings.no_speech_thold = 1;
    // 1500 positions are no multiple of 8, which would keep attention from the fast matrix kernel.
    settings.audio_ctx = whisper_n_audio_ctx(context_.get()) / 8 * 8;
    settings.abort_callback = Poller::ShouldAbort;
    settings.abort_callback_user_data = &poller;
    const int status = whisper_full_with_state(context_.get(), state, settings, samples.data(),
                                               static_cast<int>(samples.size()));
    if (poller.thrown) std::rethrow_exception(poller.thrown);
    if (status != 0) throw std::runtime_error("whisper.cpp gave error " + std::to_string(status));

    constexpr int kMsPerTick = 10;
    Hearing hearing;
    hearing.language = settings.language;
    for (int segment = 0; segment < whisper_full_n_segments_from_state(state); ++segment) {
      for (int i = 0; i < whisper_full_n_tokens_from_state(state, segment); ++i) {
        const whisper_token_data token = whisper_full_get_token_data_from_state(state, segment, i);
        hearing.cut_short = token.id != whisper_token_eot(context_.get());
        if (token.id >= whisper_token_eot(context_.get())) continue;
        hearing.tokens.push_back(
            {whisper_token_to_str(context_.get(), token.id), token.t_dtw * kMsPerTick, token.plog});
      }
    }
    return hearing;
  }

  // For the sound last encoded: what follows the opening token, a language or "no speech".
  std::vector<float> OpeningProbabilities(whisper_state* state) const {
    const whisper_token opening = whisper_token_sot(context_.get());
    if (whisper_decode_with_state(context_.get(), state, &opening, 1, 0, 1) != 0)
      throw std::runtime_error("whisper.cpp cannot decode");
    const float* logits = whisper_get_logits_from_state(state);
    std::vector<float> values(logits, logits + whisper_n_vocab(context_.get()));
    const float largest = *std::ranges::max_element(values);
    float sum = 0;
    for (float& value : values) sum += value = std::exp(value - largest);
    for (float& value : values) value /= sum;
    return values;
  }

  ContextPtr context_;
};

}  // namespace
}  // namespace cineloom

extern "C" cineloom::WhisperModel* CineloomLoadWhisper1(const char* path) {
  return new cineloom::Whisper(path);
}
