#include "media/resampler.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "media/audio_reader.h"

namespace cineloom {
namespace {

// Mixing several channels into two can pass full scale; bend such peaks rather than clip them.
float Limit(float sample) {
  constexpr float kKnee = 0.9F;
  const float over = std::abs(sample) - kKnee;
  if (over <= 0) return sample;
  return std::copysign(kKnee + (1 - kKnee) * over / (over + 1 - kKnee), sample);
}

}  // namespace

Resampler::Resampler(const AVFrame& like)
    : format_(like.format), rate_(like.sample_rate), channels_(like.ch_layout.nb_channels) {
  AVChannelLayout stereo{};
  av_channel_layout_default(&stereo, kChannels);
  AVChannelLayout layout = like.ch_layout;
  if (layout.order != AV_CHANNEL_ORDER_NATIVE) av_channel_layout_default(&layout, channels_);
  SwrContext* raw = nullptr;
  CheckAv(swr_alloc_set_opts2(&raw, &stereo, AV_SAMPLE_FMT_FLT, kSampleRate, &layout,
                              static_cast<AVSampleFormat>(format_), rate_, 0, nullptr),
          "cannot convert the sound");
  context_.reset(raw);
  // Mono keeps its level in both ears. Where the channels have no known places, as in masters
  // with many tracks, the first two are the mix.
  if (channels_ == 1 || layout.order != AV_CHANNEL_ORDER_NATIVE) {
    std::vector<double> matrix(static_cast<size_t>(kChannels * channels_));
    matrix[0] = matrix[channels_ + std::min(1, channels_ - 1)] = 1;
    CheckAv(swr_set_matrix(raw, matrix.data(), channels_), "cannot convert the sound");
  }
  CheckAv(swr_init(raw), "cannot convert the sound");
}

void Resampler::Convert(const AVFrame* frame, std::vector<float>& samples) {
  const int count = frame == nullptr ? 0 : frame->nb_samples;
  const int room = std::max(swr_get_out_samples(context_.get(), count), 0);
  const size_t before = samples.size();
  samples.resize(before + static_cast<size_t>(room * kChannels));
  auto* out = reinterpret_cast<uint8_t*>(samples.data() + before);
  const int made = swr_convert(context_.get(), &out, room,
                               frame == nullptr ? nullptr : frame->extended_data, count);
  CheckAv(made, "cannot convert the sound");
  samples.resize(before + static_cast<size_t>(made * kChannels));
  for (float& sample : std::span(samples).subspan(before)) {
    if (!std::isfinite(sample)) sample = 0;
    if (channels_ > kChannels) sample = Limit(sample);
  }
  taken_ += count;
}

}  // namespace cineloom
