#include "agents/moment_query.h"

#include <algorithm>
#include <utility>

#include "agents/film_index.h"
#include "agents/request.h"
#include "agents/tokens.h"
#include "schema/memory.pb.h"
#include "text/strings.h"

namespace cineloom {
namespace {

// So many ideographs of those that spell foreign sounds make a name; one fewer with an honorific.
constexpr size_t kIdeographsInForeignName = 3;

constexpr size_t kMostWordsInSubject = 3;

bool IsCapitalised(const Tokens& tokens, size_t at) {
  return at < tokens.size() && tokens[at].words[0].capital;
}

bool StartsSentence(const Tokens& tokens, size_t at) {
  if (at == 0) return true;
  const std::string& mark = tokens[at - 1].words[0].text;
  return mark == "." || mark == "!" || mark == "?" || mark == ":" || mark == "\n";
}

bool LooksLikeVerb(const Tokens& tokens, size_t at) {
  if (!Is(tokens, at, Role::kContent, Role::kSays, Role::kGeneric, Role::kStop)) return false;
  const std::string& word = tokens[at].words[0].text;
  // In "Wet dogs bark" the second word is a plural.
  const bool plural = Is(tokens, at + 1, Role::kContent) && !tokens[at + 1].words[0].capital;
  return word.ends_with("ing") || (word.ends_with('s') && word.size() > 3 && !plural);
}

class QueryReader {
 public:
  QueryReader(std::string_view text, const Names& names, MomentQuery& query)
      : text_(text), tokens_(Tokenize(text, names)), query_(query) {}

  void Run() {
    for (size_t at = 0; at < tokens_.size(); ++at) {
      ReadManner(at);
      ReadSubject(at);
      AddPiece(at);
    }
    if (!query_.pieces.empty()) query_.pieces.back().ends_clause = true;
    ReadCapitals();
    ReadForeignNames();
  }

 private:
  // A title that is also its hero's name is the film only after "from" or "in".
  bool IsPerson(size_t at) const {
    // "An old servant" is anybody.
    const bool indefinite =
        !tokens_[at].words[0].capital && tokens_[at].words[0].kind == Word::Kind::kLetters &&
        Is(tokens_, at - (Is(tokens_, at - 1, Role::kContent) ? 2 : 1), Role::kSingle);
    return tokens_[at].Is(Role::kCharacter) && !indefinite &&
           !(Is(tokens_, at + 1, Role::kFilm) ||
             (tokens_[at].Is(Role::kTitle) && Is(tokens_, at - 1, Role::kSource)));
  }

  void ReadManner(size_t at) {
    const Token& token = tokens_[at];
    query_.chinese |= token.words[0].kind == Word::Kind::kIdeograph && token.Is(Role::kContent);
    query_.spoken |= token.Is(Role::kSays, Role::kLine, Role::kExchange, Role::kQuote);
    query_.line |= token.Is(Role::kLine, Role::kSays, Role::kQuote);
    query_.exchange |= token.Is(Role::kExchange, Role::kWhole);
    query_.range |= token.Is(Role::kUntil);
    query_.earlier |= token.Is(Role::kFlashback, Role::kCause);
    query_.refers_back |= token.Is(Role::kPronoun) && query_.people.empty();
    query_.passive |= token.Is(Role::kPassive) && query_.people.size() == 1 && query_.words.empty();
    if (token.Is(Role::kEarly)) query_.place = -1;
    if (token.Is(Role::kLate)) query_.place = 1;
  }

  void ReadSubject(size_t at) {
    const Token& token = tokens_[at];
    if (IsPerson(at)) {
      query_.people.push_back(MakeTerm(text_, token.words, Term::Kind::kCharacter));
    } else if (token.Is(Role::kQuote) && !token.Is(Role::kTitle)) {
      query_.quotes.push_back(MakeTerm(text_, token.words, Term::Kind::kQuote));
      for (const Token& word : Tokenize(InsideQuotes(token), Names()))
        AddWord(InsideQuotes(token), word);
      if (token.words[0].text == "《") query_.strangers.push_back({query_.quotes.back()});
    } else if (!token.Is(Role::kFlashback)) {
      const size_t known = query_.words.size();
      AddWord(text_, token);
      if (query_.words.size() > known) PlaceWord(at);
    }
    if (at > 0 && (token.Is(Role::kContent) || tokens_[at - 1].Is(Role::kContent)) &&
        !token.Is(Role::kCharacter) && !tokens_[at - 1].Is(Role::kCharacter)) {
      Keys pair = Vocabulary::BuiltIn().KeysOf({tokens_[at - 1].words.back(), token.words[0]});
      if (pair.size() == 2) query_.pairs.push_back(std::move(pair));
    }
  }

  void PlaceWord(size_t at) {
    MomentQuery::Part& role = query_.roles.back();
    size_t first = at;
    while (Is(tokens_, first - 1, Role::kContent) && at - first < 2) --first;
    role.noun = Is(tokens_, first - 1, Role::kArticle, Role::kSingle, Role::kOf, Role::kSource,
                   Role::kAttach) &&
                !tokens_[at].words[0].text.ends_with("ing");
    role.leads = query_.people.empty() && query_.words.size() <= kMostWordsInSubject;
    role.deed =
        query_.people.size() == 1 && Is(tokens_, first - 1, Role::kCharacter) && at == first;
  }

  std::string_view InsideQuotes(const Token& quote) const {
    const size_t begin = quote.words.front().end;
    return text_.substr(begin, quote.words.back().begin - begin);
  }

  void AddWord(std::string_view text, const Token& token) {
    const bool counts = token.Is(Role::kNumber) && token.value > 1 && !query_.chinese;
    const bool anybody = token.Is(Role::kCharacter) && !token.Is(Role::kTitle);
    if (!token.Is(Role::kContent, Role::kEffect, Role::kDressing) && !counts && !anybody) return;
    Term term = MakeTerm(text, token.words, Term::Kind::kWord);
    if (std::ranges::count(query_.words, term.keys, &Term::keys) > 0) return;
    query_.words.push_back(std::move(term));
    query_.roles.emplace_back();
  }

  void AddPiece(size_t at) {
    const Token& token = tokens_[at];
    if (token.Is(Role::kLength, Role::kFlashback) || (token.Is(Role::kTitle) && !IsPerson(at)))
      return;
    const size_t end = at + 1 < tokens_.size() ? tokens_[at + 1].words[0].begin : text_.size();
    MomentQuery::Piece& piece = query_.pieces.emplace_back();
    piece.ends_clause = token.Is(Role::kComma, Role::kColon, Role::kAnd, Role::kUntil);
    piece.tells = token.IsSubject() || token.Is(Role::kPronoun) ||
                  (token.Is(Role::kArticle, Role::kSingle) && Is(tokens_, at + 1, Role::kContent));
    size_t begin = token.words[0].begin;
    if (IsPerson(at)) {
      piece.person = query_.people.back();
      // The name's own piece is only what follows it, a possessive ending included.
      const std::string& written = piece.person->text;
      begin = token.words.back().end - (written.ends_with("'s") ? 2 : 0);
    }
    piece.text = text_.substr(begin, end - begin);
  }

  void ReadCapitals() {
    const size_t subject = std::ranges::find_if(tokens_, &Token::IsSubject) - tokens_.begin();
    for (size_t begin = 0, end = 0; begin < tokens_.size(); begin = std::max(end, begin + 1)) {
      std::vector<Word> words;
      for (end = begin; IsCapitalised(tokens_, end) && tokens_[end].Is(Role::kContent); ++end)
        words.push_back(tokens_[end].words[0]);
      // "The Italian film" only says which.
      if (words.empty() || words.back().text.size() == 1 || Is(tokens_, end, Role::kWork)) continue;
      MomentQuery::Stranger stranger{MakeTerm(text_, words, Term::Kind::kProper),
                                     StartsSentence(tokens_, begin),
                                     begin == subject && LooksLikeVerb(tokens_, end)};
      if (stranger.doubtful && words.size() > 1 && !stranger.acts) {
        stranger = {MakeTerm(text_, {words.begin() + 1, words.end()}, Term::Kind::kProper)};
      }
      stranger.doubtful &= words.size() == 1;
      const bool placed = stranger.acts || stranger.term.text.ends_with("'s") ||
                          Is(tokens_, end, Role::kAnd) || IsCapitalised(tokens_, end);
      if (!stranger.doubtful || placed) query_.strangers.push_back(std::move(stranger));
    }
  }

  void ReadForeignNames() {
    std::vector<Word> run;
    const auto close = [&](bool honoured) {
      if (run.size() + (honoured ? 1 : 0) >= kIdeographsInForeignName)
        query_.strangers.push_back({MakeTerm(text_, run, Term::Kind::kProper), /*doubtful=*/true});
      run.clear();
    };
    for (size_t at = 0; at < tokens_.size(); ++at) {
      const Token& token = tokens_[at];
      // What the dictionary cannot join into words is a name too, before an honorific.
      const auto lone = [&](size_t place) {
        return Is(tokens_, place, Role::kContent) && tokens_[place].words.size() == 1;
      };
      if (token.Is(Role::kHonorific) && lone(at - 1) && lone(at - 2) && run.size() < 2)
        run = {tokens_[at - 2].words[0], tokens_[at - 1].words[0]};
      if (token.Is(Role::kCharacter, Role::kTitle, Role::kQuote, Role::kHonorific)) {
        close(token.Is(Role::kHonorific));
        continue;
      }
      for (const Word& word : token.words) {
        Vocabulary::BuiltIn().SpellsSound(word.text) ? run.push_back(word) : close(false);
      }
    }
    close(false);
  }

  std::string_view text_;
  Tokens tokens_;
  MomentQuery& query_;
};

std::string Worded(const MomentQuery& query, const MomentQuery::Piece& piece,
                   const FilmIndex* cast) {
  if (!piece.person) return piece.text;
  if (cast == nullptr) return (query.chinese ? "某人" : "someone") + piece.text;
  const std::optional<int> character = cast->CharacterNamed(piece.person->keys);
  return (character ? cast->memory().characters(*character).name() : piece.person->text) +
         piece.text;
}

}  // namespace

std::string MomentQuery::Wording(const FilmIndex* cast) const {
  std::string text;
  for (const Piece& piece : pieces) text += Worded(*this, piece, cast);
  return std::string(Trim(text));
}

std::string MomentQuery::Claim(const FilmIndex& cast) const {
  std::string text;
  for (auto piece = std::ranges::find_if(pieces, &Piece::tells); piece != pieces.end(); ++piece)
    text += Worded(*this, *piece, &cast);
  return std::string(Trim(text));
}

std::vector<std::string> MomentQuery::Clauses() const {
  std::vector<std::string> clauses;
  std::string open;
  for (const Piece& piece : pieces) {
    open += Worded(*this, piece, nullptr);
    if (!piece.ends_clause) continue;
    const auto has = [&](const Term& word) { return open.find(word.text) != std::string::npos; };
    if (std::ranges::any_of(words, has)) clauses.emplace_back(Trim(open));
    open.clear();
  }
  if (clauses.size() < 2) return {Wording()};
  return clauses;
}

MomentQuery ReadMomentQuery(std::span<const Request> parts, const Names& names) {
  MomentQuery query;
  for (const Request& part : parts) {
    if (!query.pieces.empty()) query.pieces.back().text += part.joint;
    QueryReader(part.text, names, query).Run();
    query.range |= part.leads_up;
  }
  // Capitals mean nothing in a text that has them throughout.
  const auto has_small = [](const Request& part) {
    return std::ranges::any_of(SplitWords(part.text), [](const Word& word) {
      return word.kind != Word::Kind::kMark && !word.capital;
    });
  };
  if (std::ranges::none_of(parts, has_small)) query.strangers.clear();
  return query;
}

}  // namespace cineloom
