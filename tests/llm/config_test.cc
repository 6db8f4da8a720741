#include "llm/config.h"

#include <gmock/gmock.h>

#include "llm/endpoint.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class ConfigTest : public testing::Test {
 protected:
  Reasoner Choose(const std::string& name, const std::string& url = "",
                  const std::string& model = "") {
    request_.name = name;
    request_.url = url;
    request_.model = model;
    return ChooseReasoner(request_);
  }
  Server Describer(const std::string& name, const std::string& url = "",
                   const std::string& model = "") {
    return Choose(name, url, model).servers().at("describe");
  }
  void Write(const std::string& yaml) { request_.config = folder_.Write("mine.yaml", yaml); }

  ScratchFolder folder_;
  ReasonerRequest request_;
};

TEST_F(ConfigTest, TheDefaultHasNoServer) {
  EXPECT_TRUE(Choose("").servers().empty());
  EXPECT_TRUE(Choose("built-in").servers().empty());
  EXPECT_THAT(ErrorFrom([&] { Choose("gemni"); }),
              AllOf(HasSubstr("\"gemni\""), HasSubstr("built-in, gemini,")));
  EXPECT_THAT(ErrorFrom([&] { Choose("", "", "m"); }), HasSubstr("needs --llm-url"));
  EXPECT_THAT(ErrorFrom([&] { Choose("built-in", "localhost:1"); }), HasSubstr("takes no"));
  EXPECT_THAT(ErrorFrom([&] { Choose("", "ftp://me:secret@host"); }),
              AllOf(HasSubstr("http://"), Not(HasSubstr("secret"))));
}

TEST_F(ConfigTest, AnEntryServesEveryAgent) {
  request_.no_pictures = request_.replay = true;
  const Reasoner reasoner = Choose("gemini");
  EXPECT_EQ(reasoner.servers().size(), kAgents.size());
  const Server& server = reasoner.servers().at("narrate");
  EXPECT_EQ(server.api(), Server::GEMINI);
  EXPECT_EQ(server.input_price(), 1.25);
  EXPECT_EQ(server.output_price(), 10);
  EXPECT_EQ(server.pictures_per_request(), 0);
  EXPECT_TRUE(server.replay());
  EXPECT_NE(reasoner.prompts().at("describe"), "");
}

TEST_F(ConfigTest, AnyFormOfUrlLeadsToTheCall) {
  for (const char* url : {"localhost:9", "http://localhost:9/", "http://localhost:9/v1/",
                          "http://localhost:9/v1/chat/completions"}) {
    EXPECT_EQ(ApiRequest(Describer("", url), "/models").url, "http://localhost:9/v1/models");
    EXPECT_EQ(RootRequest(Describer("", url), "/props").url, "http://localhost:9/props");
  }
  EXPECT_EQ(ApiRequest(Describer("", "https://a.invalid/v1beta/openai?x=1"), "/models").url,
            "https://a.invalid/v1beta/openai/models?x=1");
  EXPECT_EQ(ApiRequest(Describer("gemini", "http://localhost:9"), "/models").url,
            "http://localhost:9/v1beta/models");
}

TEST_F(ConfigTest, AVendorsKeyGoesToNoOtherMachine) {
  const auto own = ElementsAre("CINELOOM_LLM_API_KEY");
  EXPECT_THAT(Describer("", "http://localhost:9", "gpt-4.1-mini").key_variables(), own);
  EXPECT_THAT(Describer("openai", "https://a.invalid").key_variables(), own);
  EXPECT_THAT(Describer("openai", "http://127.0.0.1.a.invalid").key_variables(), own);
  EXPECT_THAT(Describer("openai", "http://api.openai.com").key_variables(), own);
  EXPECT_EQ(Describer("", "https://api.openai.com").key_variables(0), "OPENAI_API_KEY");
  EXPECT_EQ(Describer("gemini", "http://localhost:9").key_variables(0), "GEMINI_API_KEY");
  Write(
      "llms:\n  openai: {url: 'https://a.invalid'}\n"
      "  gemini: {key_variables: GEMINI_API_KEY, url: 'https://b.invalid'}\n");
  EXPECT_THAT(Describer("openai").key_variables(), own);
  EXPECT_THAT(Describer("gemini").key_variables(), ElementsAre("GEMINI_API_KEY"));
}

TEST_F(ConfigTest, PricesGoWithTheModel) {
  EXPECT_EQ(Describer("", "https://a.invalid", "gemini-2.5-pro").output_price(), 10);
  const Server flash = Describer("gemini-flash");
  EXPECT_EQ(Describer("gemini", "", flash.model()).output_price(), flash.output_price());
  EXPECT_EQ(Describer("gemini", "", flash.model()).options(), flash.options());
  EXPECT_THAT(ErrorFrom([&] { RequirePrices(Choose("gemini", "", "gemini-99")); }),
              HasSubstr("prices of gemini-99"));
  EXPECT_THAT(
      ErrorFrom([&] { RequirePrices(Choose("gemini", "http://127.0.0.1:9", "gemini-99")); }),
      HasSubstr("prices of gemini-99"));
  EXPECT_NO_THROW(RequirePrices(Choose("local")));
}

TEST_F(ConfigTest, AFileAddsAndChanges) {
  folder_.Write("texts/story.txt", "Be brief.\r\n");
  Write(R"(
prompts: texts
llms:
  gemini: {requests_per_minute: 5, agents: {describe: site}}
  site:
    url: https://a.invalid
    model: big
    input_price: $0.5
    output_price: 2
    options: {top_k: 20, seed: null, extra: {think: False, level: low}}
)");
  const Reasoner reasoner = Choose("gemini");
  EXPECT_EQ(reasoner.servers().at("narrate").requests_per_minute(), 5);
  EXPECT_EQ(reasoner.servers().at("narrate").output_price(), 10);
  const Server& site = reasoner.servers().at("describe");
  EXPECT_EQ(site.input_price(), 0.5);
  EXPECT_TRUE(site.priced());
  EXPECT_EQ(site.options(), R"({"top_k":20,"seed":null,"extra":{"think":false,"level":"low"}})");
  EXPECT_EQ(reasoner.prompts().at("story"), "Be brief.\n");
  folder_.Write("texts/storey.txt", "Be brief.");
  EXPECT_THAT(ErrorFrom([&] { Choose("gemini"); }), HasSubstr("storey.txt: no prompt has this"));
}

TEST_F(ConfigTest, FaultsNameTheirLineAndNoSecret) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"    api_key: sk-hush", "line 3: a key or password must not"},
      {"    key_variables: [sk-hush]", "line 3: a key or password must not"},
      {"    url: https://me:hush@a.invalid", "line 3: a key or password must not"},
      {"    url: https://a.invalid/?key=hush", "line 3: a key or password must not"},
      {"    url: a.invalid", "line 3: url must be"},
      {"    modle: x", "line 3: unknown field \"modle\""},
      {"    in_flight: 1.5", "line 3: in_flight must be a whole number"},
      {"    input_price: 1,25", "line 3: input_price must be a number"},
      {"    input_price: nan", "line 3: input_price must be a number"},
      {"    input_price: 1", "line 2: give both"},
      {"    attempts: 2\n    attempts: 3", "line 4: \"attempts\" is already given on line 3"},
      {"    api: claude", "line 3: api must be"},
      {"    options: {max_tokens: 9}", "line 3: options may not set"},
      {"    agents: {dream: openai}", "line 3: there is no agent"},
      {"    agents: {narrate: nobody}", "line 3: narrate is to use \"nobody\""},
      {"  new: {model: x}", "line 3: the entry \"new\" needs a url"},
      {"  built-in: {}", "line 3: the name built-in is taken"},
      {"prompts: nowhere", "line 3: there is no folder"},
      {"gemini: {}", "line 3: unknown key"},
      {"\tmodel: x", "broken YAML"},
  };
  for (const auto& [lines, message] : cases) {
    Write("llms:\n  local:\n" + lines + "\n");
    EXPECT_THAT(ErrorFrom([&] { Choose("local"); }),
                AllOf(HasSubstr("mine.yaml"), HasSubstr(message), Not(HasSubstr("hush"))));
  }
}

}  // namespace
}  // namespace cineloom
