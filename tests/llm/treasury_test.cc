#include "llm/treasury.h"

#include <gmock/gmock.h>

#include <random>

#include "base/files.h"
#include "llm/usage.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

using Settle = Petition::Settle;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class TreasuryTest : public testing::Test {
 protected:
  TreasuryTest() {
    server_.set_url("http://localhost:9");
    server_.set_model("m");
    server_.set_input_price(1e6);  // A dollar a token.
    server_.set_timeout_seconds(300);
  }

  void Open(std::optional<double> budget = {}) {
    treasury_ = std::make_unique<Treasury>(journal_, budget, [this] { return now_; });
  }

  void Reserve(int64_t caller, int tokens = 1) {
    Petition petition;
    *petition.mutable_server() = server_;
    petition.set_item("film");
    *petition.mutable_reserve()->mutable_most() = UsageOfCall(server_, tokens, 0);
    petition.mutable_reserve()->set_likely_tokens(tokens);
    treasury_->Submit(caller, petition);
  }

  void Report(int64_t caller, int tokens, Settle::Trouble trouble = Settle::NONE,
              double pause = 0) {
    Petition petition;
    Settle& settle = *petition.mutable_settle();
    settle.set_permit(rulings_.at(caller).permit());
    *settle.mutable_used() = UsageOfCall(server_, tokens, 0);
    settle.set_trouble(trouble);
    settle.set_pause_seconds(pause);
    if (trouble != Settle::NONE) settle.set_cause("it broke");
    treasury_->Submit(-1 - caller, petition);
  }

  // The callers that get a permit now.
  std::vector<int64_t> Granted() {
    std::vector<int64_t> callers;
    for (const auto& [caller, ruling] : treasury_->Decide()) {
      rulings_[caller] = ruling;
      if (caller >= 0 && ruling.has_permit()) callers.push_back(caller);
    }
    return callers;
  }

  double Spent() const { return treasury_->Spent()["film"].usd(); }
  Treasury::Halt Halt() const { return treasury_->halt().value_or(Treasury::Halt()); }

  ScratchFolder folder_;
  std::filesystem::path journal_ = folder_.path() / "out/spending.jsonl";
  Server server_;
  double now_ = 1e9;
  std::unique_ptr<Treasury> treasury_;
  std::map<int64_t, Ruling> rulings_;
};

TEST_F(TreasuryTest, GrantsInTurnAsPlacesComeFree) {
  server_.set_in_flight(2);
  Open();
  EXPECT_THAT(Granted(), IsEmpty());
  EXPECT_FALSE(FileExists(journal_));
  for (const int caller : {7, 3, 9, 1}) Reserve(caller);
  EXPECT_THAT(Granted(), ElementsAre(7, 3));
  server_.set_model("other");
  Reserve(5);
  EXPECT_THAT(Granted(), ElementsAre(5));
  Report(3, 1);
  EXPECT_THAT(Granted(), ElementsAre(9));
  treasury_->Close();
  EXPECT_THAT(Granted(), IsEmpty());
  EXPECT_TRUE(rulings_[1].stop());
  EXPECT_FALSE(treasury_->halt());
}

TEST_F(TreasuryTest, WaitsForRefundsAndThenHaltsAtTheBudget) {
  Open(10);
  Reserve(1, 6);
  Reserve(2, 6);
  Reserve(3, 1);
  EXPECT_THAT(Granted(), ElementsAre(1));
  Report(1, 3);
  EXPECT_THAT(Granted(), ElementsAre(2, 3));
  Reserve(4, 4);
  Report(2, 3);
  EXPECT_THAT(Granted(), IsEmpty());
  EXPECT_FALSE(treasury_->halt());
  Report(3, 1);
  EXPECT_THAT(Granted(), IsEmpty());
  EXPECT_TRUE(rulings_[4].stop());
  EXPECT_EQ(Halt().state, "budget");
  EXPECT_THAT(Halt().text, HasSubstr("--budget"));
  EXPECT_EQ(Spent(), 7);
}

TEST_F(TreasuryTest, ReservesMoreOnceABillWasTooHigh) {
  Open(10);
  Reserve(1, 2);
  Granted();
  Report(1, 6);
  Reserve(2, 2);
  EXPECT_THAT(Granted(), IsEmpty());
  EXPECT_EQ(Halt().state, "budget");
}

TEST_F(TreasuryTest, CountsWhatACrashLeftUnsettled) {
  Open(10);
  Reserve(1, 4);
  Reserve(2, 4);
  Granted();
  Report(1, 1);
  Granted();
  folder_.Write(journal_, ReadFile(journal_) + R"({"format_version":1,"event":"sett)");
  Open(10);
  EXPECT_EQ(Spent(), 5);
  EXPECT_THAT(treasury_->SpentNow(), IsEmpty());
  Reserve(3, 5);
  EXPECT_THAT(Granted(), ElementsAre(3));
  Open(10);
  Reserve(4, 1);
  EXPECT_THAT(Granted(), IsEmpty());
  EXPECT_EQ(Spent(), 10);
}

TEST_F(TreasuryTest, ReadsTheFirstFormatAndRefusesALaterOne) {
  folder_.Write(journal_,
                R"({"format_version":1,"event":"settle","permit":1,"time":1798212402.9827423,)"
                R"("item":"f","calls":1,"input_tokens":165,"output_tokens":20,"usd":0.0,)"
                R"("checksum":"4fec2c20366c87e54cf5bc481a2b19dc"})");
  Open();
  EXPECT_EQ(treasury_->Spent()["f"].input_tokens(), 165);
  folder_.Write(journal_, R"({"format_version":2})");
  EXPECT_THAT(ErrorFrom([&] { Open(); }), HasSubstr("format version 2"));
}

TEST_F(TreasuryTest, OutlivesARankThatNeverSettles) {
  server_.set_in_flight(1);
  Open();
  Reserve(1, 4);
  Reserve(2, 1);
  Granted();
  now_ += 1000;
  EXPECT_THAT(Granted(), ElementsAre(2));
  EXPECT_EQ(Spent(), 5);
  Report(1, 2);
  Reserve(3);
  EXPECT_THAT(Granted(), IsEmpty());
  EXPECT_EQ(Spent(), 3);
}

TEST_F(TreasuryTest, NoMinuteSeesTooManyArrivalsEvenOverRestarts) {
  server_.set_requests_per_minute(10);
  server_.set_tokens_per_minute(1000);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same run each time.
  std::vector<std::pair<double, int>> arrivals;
  const double start = now_;
  for (int caller = 0; caller < 80; ++caller) {
    if (caller % 7 == 0) Open();
    const int tokens = caller < 40 ? 10 : static_cast<int>(1 + random() % 400);
    Reserve(caller, tokens);
    while (Granted().empty()) now_ += 0.25;
    now_ += static_cast<double>(random() % 5);
    arrivals.emplace_back(now_, tokens);
    if (caller % 3 != 0) Report(caller, tokens);
    Granted();
    if (caller == 39) {
      EXPECT_LT(now_ - start, 4 * 60 * 1.2) << "the allowance is not used";
    }
  }
  for (auto first = arrivals.begin(); first != arrivals.end(); ++first) {
    int tokens = 0;
    auto last = first;
    for (; last != arrivals.end() && last->first <= first->first + 60; ++last)
      tokens += last->second;
    EXPECT_LE(last - first, 10);
    EXPECT_LE(tokens, 1000);
  }
}

TEST_F(TreasuryTest, ABusyServerPausesAllAndIsThenTriedGently) {
  Open();
  Reserve(1);
  Granted();
  Report(1, 0, Settle::BUSY, 26);
  for (const int caller : {2, 3, 4, 5}) Reserve(caller);
  now_ += 25.9;
  EXPECT_THAT(Granted(), IsEmpty());
  now_ += 0.2;
  EXPECT_THAT(Granted(), ElementsAre(2));
  Report(2, 1);
  EXPECT_THAT(Granted(), ElementsAre(3, 4));
}

TEST_F(TreasuryTest, GivesUpOnAServerThatKeepsFailing) {
  Open();
  int caller = 0;
  for (const auto trouble : {Settle::UNREACHABLE, Settle::UNREACHABLE, Settle::NONE,
                             Settle::UNREACHABLE, Settle::UNREACHABLE, Settle::UNREACHABLE}) {
    Reserve(++caller);
    ASSERT_THAT(Granted(), ElementsAre(caller));
    Report(caller, 0, trouble);
  }
  Reserve(10);
  server_.set_model("other");
  Reserve(11);
  EXPECT_THAT(Granted(), ElementsAre(11));
  EXPECT_EQ(rulings_[10].failure(), "it broke");
}

TEST_F(TreasuryTest, GrantsNothingThatItCannotRecord) {
  Open();
  folder_.Write("out", "a file, where a folder should be");
  Reserve(1);
  EXPECT_THAT(Granted(), IsEmpty());
  EXPECT_THAT(rulings_[1].failure(), HasSubstr("cannot"));
  EXPECT_EQ(Spent(), 0);
}

}  // namespace
}  // namespace cineloom
