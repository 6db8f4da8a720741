#include "agents/revision_reader.h"

#include <algorithm>

#include "agents/editor_words.h"

namespace cineloom {
namespace {

// Where the text first names one of the editor's tools, or a size or rate.
std::optional<size_t> FirstToolIn(std::string_view text) {
  const std::vector<ToolToken> tokens = EditorWords::BuiltIn().Read(text);
  for (size_t at = 0; at < tokens.size(); ++at) {
    const bool unit = at > 0 && tokens[at - 1].cue == ToolCue::kNumber &&
                      tokens[at].cue >= ToolCue::kBpm && tokens[at].cue <= ToolCue::kBy;
    if (tokens[at].IsTool() || unit) return tokens[at].begin;
  }
  return std::nullopt;
}

// What one clause is.
struct ClauseSense {
  std::optional<Phrasing> change;
  // Instead of a change. "Keep the music" is understood, and has none.
  std::optional<std::vector<std::string>> operations;

  bool understood() const { return change || operations; }
};

// The editor knows few verbs, so those of a change are put in its words.
std::vector<std::string> ToolWords(const std::string& clause, const std::optional<Phrasing>& said) {
  if (!said) return {clause};
  const std::string what = (*said)["what"];
  const std::string other = (*said)["other"];
  if (said->kind == "drop") return {"no " + what};
  if (said->kind == "keep") return {};
  if (said->kind == "replace" && FirstToolIn(what)) {
    if (FirstToolIn(other)) return {"no " + what, other};
    return {what + ": " + other};
  }
  return {said->kind == "add" ? what : clause};
}

ClauseSense SenseOf(const std::string& clause) {
  const RevisingWords& words = RevisingWords::BuiltIn();
  std::optional<Phrasing> change = words.ReadChange(clause);
  const std::optional<size_t> tool = FirstToolIn(clause);
  if (!tool) return {change, {}};
  if (change) {
    const std::string& kind = change->kind;
    // "A dissolve between the two" says no more than "dissolves".
    const bool counted = kind == "join" && words.Holds(clause, "ordinal_or_number");
    const bool of_footage =
        kind != "join" && (words.Holds(clause.substr(0, *tool), "about_footage") ||
                           words.Is(clause, "ends_as_footage"));
    if (counted || of_footage || kind == "louder" || kind == "quieter") return {change, {}};
    // The editor would take "shorten the title" for a request to have one.
    if (kind == "shorten" || kind == "lengthen" || kind == "resize") return {};
  }
  // Its tools work on the whole edit.
  if (words.Holds(clause.substr(*tool), "one_part")) return {};
  return {{}, ToolWords(clause, change)};
}

class FollowUpReader {
 public:
  explicit FollowUpReader(std::string_view text) : text_(text) {}

  FollowUp Read() && {
    size_t begin = 0;
    std::vector<Pattern::Range> joints = words_.Find(text_, "joint");
    joints.push_back({text_.size(), text_.size()});
    for (const Pattern::Range joint : joints) {
      Take({begin, joint.begin});
      begin = joint.end;
    }
    Close();
    return std::move(follow_up_);
  }

 private:
  std::string ClauseIn(Pattern::Range range) const { return words_.Bare(range.Of(text_)); }

  // A piece between two joints starts a clause, or goes on with the open one.
  void Take(Pattern::Range piece) {
    const std::string own = ClauseIn(piece);
    if (own.empty()) return;
    if (open_) {
      const std::string before = ClauseIn(*open_);
      const std::string both = ClauseIn({open_->begin, piece.end});
      const bool listed = words_.Is(Pattern::Range{open_->end, piece.begin}.Of(text_), "listing");
      const bool has_verb = words_.ReadChange(own) || words_.Is(own, "request");
      // "Drop the music and the last scene" drops both.
      if (!has_verb && listed && Drops(before) &&
          (SenseOf(before).operations || SenseOf(own).operations)) {
        Close();
        Add("no " + own);
        return;
      }
      if (has_verb ? LeadsUpTo(before, own, both) : GoesOn(before, own, both, listed)) {
        open_->end = piece.end;
        return;
      }
    }
    Close();
    open_ = piece;
  }

  // "Drop clips 2, 3 and 5", or "call it War and Peace".
  bool GoesOn(const std::string& before, const std::string& own, const std::string& both,
              bool listed) const {
    if (SenseOf(own).understood()) return false;
    if (!SenseOf(before).operations) return SenseOf(both).change.has_value();
    return listed && SenseOf(both).operations && !words_.ReadPlace(own);
  }

  // "At the end, add ...", or a swap whose verb comes last.
  static bool LeadsUpTo(const std::string& before, const std::string& own,
                        const std::string& both) {
    const std::optional<Phrasing> joined = SenseOf(both).change;
    if (!joined || SenseOf(before).understood()) return false;
    const std::string what = SenseOf(own).change.value_or(Phrasing())["what"];
    return (joined->kind == "add" && (*joined)["what"] == what) ||
           (joined->kind == "swap" && (*joined)["other"] == what);
  }

  bool Drops(const std::string& clause) const {
    const std::optional<Phrasing> change = words_.ReadChange(clause);
    return change && change->kind == "drop";
  }

  void Close() {
    if (open_) Add(ClauseIn(*open_));
    open_.reset();
  }

  void Add(const std::string& clause) {
    const ClauseSense sense = SenseOf(clause);
    if (sense.change) {
      follow_up_.changes.push_back({*sense.change, clause});
    } else if (sense.operations) {
      std::ranges::copy(*sense.operations, std::back_inserter(follow_up_.operations));
    } else {
      follow_up_.unread.push_back(clause);
    }
  }

  const RevisingWords& words_ = RevisingWords::BuiltIn();
  std::string_view text_;
  std::optional<Pattern::Range> open_;
  FollowUp follow_up_;
};

}  // namespace

FollowUp ReadFollowUp(std::string_view text) { return FollowUpReader(text).Read(); }

}  // namespace cineloom
