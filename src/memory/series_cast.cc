#include "memory/series_cast.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "archive/archive.h"
#include "base/hash.h"
#include "base/version.h"
#include "memory/archive_corpus.h"
#include "memory/characters.h"
#include "memory/extractive.h"
#include "schema/notices.h"
#include "schema/stages.h"
#include "text/utf8.h"

namespace cineloom {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Loan, label, name, merged, face, voice, withdrawn)

namespace {

constexpr int kLoansVersion = 1;

int RowNamed(const Memory& memory, const std::string& name) {
  const auto found = std::ranges::find(memory.characters(), name, &Character::name);
  return found == memory.characters().end() ? -1
                                            : static_cast<int>(found - memory.characters().begin());
}

// They are the settings of the index stage's layer.
std::vector<Loan> LoansIn(const Memory& memory) {
  const auto layer = std::ranges::find(memory.provenance(), kIndexStage, &Layer::stage);
  if (layer == memory.provenance().end()) return {};
  try {
    auto loans = nlohmann::json::parse(layer->settings()).get<std::vector<Loan>>();
    std::erase_if(loans, [&](const Loan& loan) { return RowNamed(memory, loan.name) < 0; });
    return loans;
  } catch (const nlohmann::json::exception&) {
    return {};  // Another program has written to it, and the names are the episode's own now.
  }
}

void RecordLoans(const std::vector<Loan>& loans, Memory& memory) {
  auto& layers = *memory.mutable_provenance();
  layers.erase(std::ranges::remove(layers, kIndexStage, &Layer::stage).begin(), layers.end());
  if (loans.empty()) return;
  Layer& layer = *layers.Add();
  layer.set_stage(kIndexStage);
  layer.set_version(kLoansVersion);
  layer.set_settings(nlohmann::json(loans).dump());
  layer.set_key(HashBytes(layer.settings()));
  layer.set_software(fmt::format("cineloom {}", Version()));
}

std::string WeightsOfSense(const Memory& memory, std::string_view sense) {
  const auto layer = std::ranges::find(memory.provenance(), sense, &Layer::sense);
  return layer == memory.provenance().end() ? "" : layer->weights();
}

EpisodeCast CastOf(const Memory& memory) {
  const Likeness& likeness = memory.observed().likeness();
  EpisodeCast cast{.named = {},
                   .nameless = {},
                   .faces = {WeightsOfSense(memory, "faces"), likeness.face()},
                   .voices = {WeightsOfSense(memory, "voices"), likeness.voice()},
                   .loans = LoansIn(memory)};
  for (const Character& one : memory.characters()) {
    EpisodeCast::Person person{one.name(),
                               {one.face_print().begin(), one.face_print().end()},
                               {one.voice_print().begin(), one.voice_print().end()}};
    const auto loan = std::ranges::find(cast.loans, one.name(), &Loan::name);
    if (loan != cast.loans.end()) {
      EpisodeCast::Person borrower{loan->label, {}, {}};
      if (loan->face || !loan->merged) borrower.face = std::exchange(person.face, {});
      if (loan->voice || !loan->merged) borrower.voice = std::exchange(person.voice, {});
      if (!loan->withdrawn) cast.nameless.push_back(std::move(borrower));
      if (!loan->merged) continue;
    }
    const bool nameless = one.origin() == Character::FOUND && IsLabel(one.name());
    (nameless ? cast.nameless : cast.named).push_back(std::move(person));
  }
  std::ranges::sort(cast.nameless, {}, &EpisodeCast::Person::name);
  return cast;
}

// False if the episode has somebody else of that name. Otherwise fills in the rest of the loan.
bool FitLoan(const EpisodeCast::Person& person, const EpisodeCast& episode, bool by_face,
             Loan& loan) {
  loan.face = !person.face.empty();
  loan.voice = !person.voice.empty();
  const auto own =
      std::ranges::find(episode.named, NameKey(loan.name),
                        [](const EpisodeCast::Person& other) { return NameKey(other.name); });
  if (own == episode.named.end()) return true;
  // Linking the film has compared such prints, and told the two apart.
  if (loan.face && !own->face.empty()) return false;
  if (loan.voice && !own->voice.empty()) {
    if (!by_face || Similarity(person.voice, own->voice) < episode.voices.threshold) return false;
    loan.voice = false;
  }
  loan.name = own->name;
  loan.merged = true;
  return true;
}

void TakeBack(const Loan& loan, Memory& memory) {
  if (!loan.merged) {
    RenameCharacter(RowNamed(memory, loan.name), loan.label, memory);
    return;
  }
  for (Layer& layer : *memory.mutable_provenance()) {
    if (layer.stage() == kLinkStage) layer.clear_key();
  }
  AddWarning(memory, kLinkStage,
             fmt::format("{} was merged into {} by other episodes, which no longer bear that out; "
                         "analyse the film again to part them",
                         loan.label, QuoteValue(loan.name)));
}

void Lend(const Loan& loan, Memory& memory) {
  const int from = RowNamed(memory, loan.label);
  const int into = RowNamed(memory, loan.name);
  if (from < 0) return;
  if (into < 0) {
    RenameCharacter(from, loan.name, memory);
    return;
  }
  // Each print stays one person's, so that CastOf can tell whose.
  const Character nameless = memory.characters(from);
  const Character own = memory.characters(into);
  MergeCharacter(from, into, memory);
  Character& both = *memory.mutable_characters(RowNamed(memory, loan.name));
  *both.mutable_face_print() = (loan.face ? nameless : own).face_print();
  *both.mutable_voice_print() = (loan.voice ? nameless : own).voice_print();
}

void SetLoans(const std::vector<Loan>& loans, Memory& memory) {
  const std::vector<Loan> old = LoansIn(memory);
  for (const Loan& loan : old) {
    if (std::ranges::count(loans, loan) == 0) TakeBack(loan, memory);
  }
  for (const Loan& loan : loans) {
    if (std::ranges::count(old, loan) == 0 && !loan.withdrawn) Lend(loan, memory);
  }
  RecordLoans(loans, memory);
  NarrateExtractively(memory);
}

}  // namespace

std::optional<std::string> SeriesOf(const Film& film) {
  // Files named only "S01E02" are a series without a name.
  if (film.series().empty() && film.episode() == 0) return std::nullopt;
  return NameKey(film.series());
}

EpisodeCast ReadEpisodeCast(const std::filesystem::path& archive) {
  const ArchiveReader reader(archive);
  Memory memory = reader.ReadOnly({Memory::kCharactersFieldNumber, Memory::kProvenanceFieldNumber});
  *memory.mutable_observed() = reader.ReadObserved({Observed::kLikenessFieldNumber});
  return CastOf(memory);
}

void SeriesCast::Add(const EpisodeCast& episode) {
  for (const EpisodeCast::Person& person : episode.named) {
    if (IsLabel(person.name) || (person.face.empty() && person.voice.empty())) continue;
    Member& member = members_[NameKey(person.name)];
    if (member.name.empty()) member.name = person.name;
    if (!person.face.empty()) Accumulate(person.face, 1, member.faces[episode.faces.weights]);
    if (!person.voice.empty()) Accumulate(person.voice, 1, member.voices[episode.voices.weights]);
  }
}

std::optional<SeriesCast::Claim> SeriesCast::ClaimOf(const EpisodeCast::Person& person,
                                                     const EpisodeCast& episode) const {
  const auto match = [&](const Embedding& print, const EpisodeCast::Sense& sense,
                         std::map<std::string, Embedding> Member::* sums) {
    std::vector<std::pair<const Member*, float>> candidates;
    BestMatch best;
    for (const auto& [key, member] : members_) {
      const auto sum = (member.*sums).find(sense.weights);
      if (sum == (member.*sums).end() || sense.threshold <= 0) continue;
      candidates.emplace_back(&member, Similarity(print, Normalised(sum->second)));
      best.Offer(static_cast<int>(candidates.size()) - 1, candidates.back().second);
    }
    const int sure = best.Sure(sense.threshold);
    return sure < 0 ? std::pair<const Member*, float>() : candidates[sure];
  };
  auto [member, similarity] = match(person.face, episode.faces, &Member::faces);
  const bool by_face = member != nullptr;
  if (!by_face) std::tie(member, similarity) = match(person.voice, episode.voices, &Member::voices);
  if (member == nullptr) return std::nullopt;
  // A like voice does not outweigh another face.
  if (!by_face && !person.face.empty() && member->faces.contains(episode.faces.weights))
    return std::nullopt;
  Claim claim{{person.name, member->name}, similarity + (by_face ? 1.0F : 0.0F)};
  if (!FitLoan(person, episode, by_face, claim.loan)) return std::nullopt;
  return claim;
}

std::vector<Loan> SeriesCast::LoansFor(const EpisodeCast& episode) const {
  std::map<std::string, Claim> claims;
  for (const EpisodeCast::Person& person : episode.nameless) {
    const std::optional<Claim> claim = ClaimOf(person, episode);
    if (!claim) continue;
    Claim& best = claims.try_emplace(claim->loan.name, *claim).first->second;
    if (claim->strength > best.strength) best = *claim;
  }
  std::vector<Loan> loans;
  loans.reserve(claims.size());
  for (const auto& [name, claim] : claims) loans.push_back(claim.loan);
  for (Loan merge : episode.loans) {
    if (!merge.merged || std::ranges::count(loans, merge) > 0) continue;
    std::erase_if(loans, [&](const Loan& loan) {
      return loan.label == merge.label || loan.name == merge.name;
    });
    merge.withdrawn = true;
    loans.push_back(std::move(merge));
  }
  std::ranges::sort(loans, {}, &Loan::label);
  return loans;
}

void WriteLoans(const std::filesystem::path& archive, const std::vector<Loan>& loans) {
  const ArchiveReader reader(archive);
  Memory memory = reader.ReadAll();
  CheckMemory(memory, archive);
  SetLoans(loans, memory);
  WriteArchive(archive, memory, [&](int key_frame) { return reader.ReadJpeg(key_frame); });
}

void CarryLoans(const Memory& old, Memory& memory) {
  RecordLoans({}, memory);
  EpisodeCast lenders = CastOf(old);
  lenders.named.clear();
  for (const EpisodeCast::Person& person : lenders.nameless) {
    const auto loan = std::ranges::find(lenders.loans, person.name, &Loan::label);
    if (loan != lenders.loans.end())
      lenders.named.push_back({loan->name, person.face, person.voice});
  }
  SeriesCast cast;
  cast.Add(lenders);
  if (const std::vector<Loan> loans = cast.LoansFor(CastOf(memory)); !loans.empty())
    SetLoans(loans, memory);
}

void ForgetOutdatedLoans(Memory& memory) { RecordLoans(LoansIn(memory), memory); }

}  // namespace cineloom
