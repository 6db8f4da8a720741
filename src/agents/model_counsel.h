#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "base/error.h"
#include "narrative/reply_forms.h"

namespace cineloom {
class Reasoner;
}

// What the thinkers that consult a language model are made of.
namespace cineloom::consult {

// One question to the model.
struct Consultation {
  // Of the file in configs/prompts.
  std::string prompt;
  std::string material;
  Form form;
  // As Question::check. It may be empty.
  std::function<std::string(const ReplyJson&)> check;
};

// The model of one instruction. Use it from one thread.
class Counsel {
 public:
  // The first two must outlive it. `repeat` is as in Question.
  Counsel(LanguageModel& model, const Reasoner& reasoner, int repeat)
      : model_(model), reasoner_(reasoner), repeat_(repeat) {}

  // Covers the model, its settings and the prompts.
  std::string Version() const;

  // A reply that fits the form and passes the check. Throws Error if there is none.
  ReplyJson Ask(const Consultation& consultation);

  // Calls `work` with the tokens of material that its questions may hold: `wanted`, or as many as
  // the context takes. Whenever one of them proves too long, it starts again with fewer.
  template <typename Work>
  auto WithinContext(int wanted, const Work& work) {
    for (int room = FirstRoom(wanted);; room = room * 2 / 3) {
      try {
        return work(room);
      } catch (const TooLong& error) {
        if (room <= kLeastRoom) throw Error(ErrorKind::kSystem, error.what());
      }
    }
  }

  // Of the first attempts at all questions so far, by our guess.
  int64_t prompt_tokens() const { return prompt_tokens_; }

 private:
  static constexpr int kLeastRoom = 300;

  struct TooLong : Error {
    using Error::Error;
  };

  int FirstRoom(int wanted) const;

  LanguageModel& model_;
  const Reasoner& reasoner_;
  int repeat_;
  int64_t prompt_tokens_ = 0;
};

// AsData of the text on one line, cut to about so many bytes.
std::string Quoted(std::string_view text, size_t most_bytes);

// The same, but cut in the middle, so that a story keeps its ending.
std::string Abridged(std::string_view text, size_t most_bytes);

}  // namespace cineloom::consult
