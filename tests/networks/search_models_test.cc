#include <gmock/gmock.h>

#include <algorithm>
#include <future>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "compute/vectors.h"
#include "networks/entailer.h"
#include "networks/picture_embedder.h"
#include "networks/text_embedder.h"
#include "networks/tokenizer.h"
#include "schema/toolkit.pb.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

using testing::HasSubstr;

class SearchModelsTest : public ExportedModelsTest {
 protected:
  static Model ModelAt(const std::string& stem, int dimensions, int tokens) {
    Model model;
    model.set_name("tested");
    model.set_path(Exported(stem + ".onnx").native());
    model.set_companion_path(Exported(stem + ".spm").native());
    model.set_dimensions(dimensions);
    model.set_tokens(tokens);
    return model;
  }

  static Model Published(const std::string& stem, int tokens) {
    Model model = ModelAt("multilingual-minilm", 384, tokens);
    model.set_path(Exported(stem + ".safetensors").native());
    return model;
  }

  static Model MiniLm() { return Published("multilingual-minilm-l12", 128); }
  static Model Nli() {
    Model model = Published("nli-minilm-l6", 192);
    model.set_companion_path(Exported("nli-minilm-tokenizer.json").native());
    model.set_dimensions(768);
    return model;
  }
  static Model ColourWords() { return ModelAt("colours/siglip2-base-text-export", 768, 64); }

  // What transformers made of some texts when the model was exported.
  static nlohmann::json Cases(const char* name) {
    const nlohmann::json cases = nlohmann::json::parse(ReadFile(Exported(name)));
    EXPECT_FALSE(cases.empty());
    return cases;
  }
};

TEST_F(SearchModelsTest, TokensAndVectorsAreThoseOfTransformers) {
  const Tokenizer tokenizer(MiniLm());
  const TextEmbedder embedder(MiniLm());
  const TextEmbedder graph(ModelAt("multilingual-minilm-export", 384, 128));
  for (const auto& known : Cases("multilingual-minilm-cases.json")) {
    const auto text = known["text"].get<std::string>();
    SCOPED_TRACE(text);
    EXPECT_EQ(tokenizer.Ids(text), known["ids"].get<std::vector<int>>());
    const std::vector<float> ours = embedder.Embed(text);
    ASSERT_EQ(ours.size(), 384);
    EXPECT_NEAR(Dot(ours, ours), 1, 1e-5);
    // Ours has 8 bits, and theirs 32.
    const auto theirs = known["embedding"].get<std::vector<float>>();
    EXPECT_GT(Dot(ours, theirs), 0.999);
    EXPECT_GT(Dot(graph.Embed(text), theirs), 0.98);
  }
}

TEST_F(SearchModelsTest, PairsAndTheirScoresAreThoseOfTransformers) {
  const BytePairTokenizer tokenizer(Nli());
  const Entailer entailer(Nli());
  for (const auto& known : Cases("nli-minilm-cases.json")) {
    const auto text = [&](const char* name) {
      const auto bytes = known[name].get<std::vector<uint8_t>>();
      return std::string(bytes.begin(), bytes.end());
    };
    const std::string premise = text("premise");
    const std::string hypothesis = text("hypothesis");
    SCOPED_TRACE(premise.substr(0, 60));
    EXPECT_EQ(tokenizer.PairIds(premise, hypothesis), known["ids"].get<std::vector<int>>());
    const Entailment ours = entailer.Judge(premise, hypothesis);
    EXPECT_NEAR(ours.contradiction, known["contradiction"].get<float>(), 0.2);
    EXPECT_NEAR(ours.entailment, known["entailment"].get<float>(), 0.2);
    EXPECT_NEAR(ours.neutral, known["neutral"].get<float>(), 0.2);
  }
}

TEST_F(SearchModelsTest, ThreadsJudgeAlike) {
  const Entailer entailer(Nli());
  const auto judge = [&] { return entailer.Judge("A heron eats a fish.", "A bird is eating."); };
  auto other = std::async(std::launch::async, judge);
  const Entailment ours = judge();
  EXPECT_GT(ours.entailment, -0.5);
  EXPECT_THAT(other.get(), testing::FieldsAre(ours.contradiction, ours.entailment, ours.neutral));
}

TEST_F(SearchModelsTest, NeighboursDoNotChangeAVector) {
  const TextEmbedder embedder(MiniLm());
  std::vector<std::string> texts{"", std::string(300, '7'), "雨"};
  for (int i = 0; i < 20; ++i) texts.push_back(std::to_string(i) + " herons");
  const std::vector<std::vector<float>> together = embedder.EmbedAll(texts);
  ASSERT_EQ(together.size(), texts.size());
  for (size_t i = 0; i < texts.size(); ++i) EXPECT_EQ(together[i], embedder.Embed(texts[i])) << i;
  EXPECT_THAT(embedder.EmbedAll({}), testing::IsEmpty());
}

TEST_F(SearchModelsTest, ANetworkOfAnotherKindIsRefused) {
  EXPECT_THAT(ErrorFrom([] { const Entailer entailer(MiniLm()); }),
              HasSubstr("as the model tested: it is another network, with no classifier"));
  Model mixed = Nli();
  mixed.set_companion_path(MiniLm().companion_path());
  EXPECT_THAT(ErrorFrom([&] { const Entailer entailer(mixed); }), HasSubstr("not RoBERTa's"));
  Model wider = MiniLm();
  wider.set_dimensions(768);
  EXPECT_THAT(ErrorFrom([&] { const TextEmbedder embedder(wider); }),
              HasSubstr("should be [768], but is [384]"));
  Model longer = MiniLm();
  longer.set_tokens(600);
  EXPECT_THAT(ErrorFrom([&] { const TextEmbedder embedder(longer); }), HasSubstr("no row 512"));
}

TEST_F(SearchModelsTest, SiglipsTokensAreThoseOfTransformers) {
  const Tokenizer tokenizer(ColourWords());
  for (const auto& known : Cases("colours/cases.json")) {
    const auto text = known["text"].get<std::string>();
    EXPECT_EQ(tokenizer.Ids(text), known["ids"].get<std::vector<int>>()) << text;
  }
}

TEST_F(SearchModelsTest, ChineseAndEnglishFindEachOther) {
  const TextEmbedder embedder(MiniLm());
  std::vector<std::vector<float>> english;
  std::vector<std::vector<float>> chinese;
  for (const auto& [first, second] : {std::pair{"Two men fight on the roof.", "屋顶上的打斗"},
                                      {"She cries at her father's grave.", "葬礼上流泪"},
                                      {"The family sits down to dinner.", "一家人吃饭"},
                                      {"A police car chases a lorry.", "警察追车"}}) {
    english.push_back(embedder.Embed(first));
    chinese.push_back(embedder.Embed(second));
  }
  const auto nearest = [](const auto& query, const auto& among) {
    return std::ranges::max_element(among, {}, [&](const auto& one) { return Dot(query, one); }) -
           among.begin();
  };
  for (int i = 0; i < std::ssize(english); ++i) {
    EXPECT_EQ(nearest(chinese[i], english), i);
    EXPECT_EQ(nearest(english[i], chinese), i);
  }
}

TEST_F(SearchModelsTest, ThreadsAndBrokenTextDoNoHarm) {
  const TextEmbedder embedder(MiniLm());
  const std::string text("caf\xE9 \0 cut \xE4\xB8", 13);
  auto other = std::async(std::launch::async, [&] { return embedder.Embed(text); });
  const std::vector<float> ours = embedder.Embed(text);
  EXPECT_EQ(ours, other.get());
  EXPECT_NEAR(Dot(ours, ours), 1, 1e-5);
  EXPECT_EQ(Tokenizer(ColourWords()).Ids(text).size(), 64);
}

TEST_F(SearchModelsTest, OtherFilesAreRefused) {
  const auto refusal = [](const Model& model) {
    return ErrorFrom([&] { const TextEmbedder embedder(model); });
  };
  EXPECT_THAT(refusal(ModelAt("campplus", 384, 128)), HasSubstr("should be input_ids[1,any]"));
  Model model = ColourWords();
  model.set_companion_path(model.path());
  EXPECT_THAT(refusal(model), HasSubstr("no SentencePiece vocabulary"));
  model.set_path(ColourWords().companion_path());
  EXPECT_THAT(refusal(model), HasSubstr("cannot use"));
}

// The model is made up, so this shows only that the right outputs meet.
TEST_F(SearchModelsTest, APictureMeetsItsWords) {
  Model model = ModelAt("colours/siglip2-base-vision-export", 768, 0);
  model.set_width(224);
  model.set_height(224);
  for (int channel = 0; channel < 3; ++channel) {
    model.add_mean(127.5);
    model.add_deviation(127.5);
  }
  const std::vector<uint8_t> low(64, 85);
  const std::vector<uint8_t> high(64, 240);
  const auto plane = [](const std::vector<uint8_t>& values, int side) {
    return Plane{values.data(), side, side, side};
  };
  const YuvPlanes red{plane(low, 8), plane(low, 4), plane(high, 4)};
  std::vector<float> seen;
  PictureEmbedder embedder(model);
  embedder.Add(red, WholeOf(red), [&](auto values) { seen.assign(values.begin(), values.end()); });
  embedder.Flush();

  const TextEmbedder words(ColourWords());
  EXPECT_GT(Dot(seen, words.Embed("A RED door")), 0.9);
  EXPECT_GT(Dot(seen, words.Embed("红色")), 0.9);
  EXPECT_LT(Dot(seen, words.Embed("a blue door")), 0);
}

}  // namespace
}  // namespace cineloom
