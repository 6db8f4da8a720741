#include "memory/identify_faces.h"

#include <algorithm>
#include <map>

#include "schema/memory.pb.h"

namespace cineloom {
namespace {

// YuNet's published score for a sure face. Lower ones are also given to animals and to patterns.
constexpr float kSureScore = 0.9F;
// Most views of a well-lit human face score above this.
constexpr float kUsualScore = 0.87F;
// Without a body, a face below these joins no group, and matches no picture.
constexpr float kCredibleScore = 0.85F;
constexpr float kDoubtfulScore = 0.75F;
constexpr int64_t kLeastSeconds = 1;

struct FaceGroup {
  std::vector<int> tracks;
  Embedding print;
  float weight = 0;
  int character = -1;
};

class Identifier {
 public:
  Identifier(const std::vector<Reference>& references, Tracks& tracks, Memory& memory)
      : references_(references),
        faces_(tracks.faces),
        body_ticks_(tracks.body_ticks_of_face),
        memory_(memory),
        threshold_(memory.observed().likeness().face()) {}

  void Run() {
    std::vector<FaceGroup> groups;
    for (int track = 0; track < std::ssize(faces_); ++track) {
      if (faces_[track].weight > 0 && IsCredible(track))
        groups.push_back({{track}, faces_[track].print, faces_[track].weight});
    }
    // Names are given to whole groups, so that one false match cannot name a stranger's every
    // track.
    groups = Join(groups);
    for (FaceGroup& group : groups) group.character = NameOf(group);
    // A mean is less noisy than its tracks, so a second round joins profiles to frontal views.
    for (FaceGroup& group : Join(groups)) {
      if (group.character < 0 && IsSurelyAPerson(group)) {
        group.character = memory_.characters_size();
        memory_.add_characters()->set_origin(Character::FOUND);
      }
      for (const int track : group.tracks) {
        faces_[track].character = group.character;
        fit_[track] = Similarity(faces_[track].print, group.print);
      }
    }
    for (int track = 0; track < std::ssize(faces_); ++track) {
      if (!IsCredible(track) && faces_[track].score >= kDoubtfulScore)
        faces_[track].character = Match(faces_[track].print);
    }
    ForgetDoubles();
  }

 private:
  // Patterns that pass for faces have embeddings like each other's, and like those of blurred
  // faces. In a group, they would draw one another in.
  bool IsCredible(int track) const {
    return faces_[track].score >= kCredibleScore || !body_ticks_[track].empty();
  }
  std::vector<FaceGroup> Join(const std::vector<FaceGroup>& parts) const {
    std::vector<ClusterItem> items;
    items.reserve(parts.size());
    for (const FaceGroup& part : parts) items.push_back({part.print, part.weight, part.character});
    std::vector<FaceGroup> groups;
    for (const std::vector<int>& members : Cluster(items, threshold_)) {
      FaceGroup& group = groups.emplace_back();
      for (const int member : members) {
        const FaceGroup& part = parts[member];
        group.tracks.insert(group.tracks.end(), part.tracks.begin(), part.tracks.end());
        Accumulate(part.print, part.weight, group.print);
        group.weight += part.weight;
        group.character = std::max(group.character, part.character);
      }
      group.print = Normalised(std::move(group.print));
    }
    return groups;
  }

  int Match(EmbeddingView embedding) const {
    BestMatch best;
    for (const Reference& reference : references_)
      best.Offer(reference.character, Similarity(embedding, reference.embedding));
    return best.Sure(threshold_);
  }

  // A reference may resemble only some views of a face. Those are anchors, and name their tracks.
  int AnchorOf(const PersonTrack& track) const {
    BestMatch best;
    for (const int row : track.rows) {
      for (const Reference& reference : references_) {
        best.Offer(reference.character,
                   Similarity(memory_.observed().faces(row).embedding(), reference.embedding));
      }
    }
    return best.Sure(threshold_);
  }

  int NameOf(const FaceGroup& group) const {
    if (const int character = Match(group.print); character >= 0) return character;
    std::map<int, float> votes;
    for (const int track : group.tracks) votes[AnchorOf(faces_[track])] += faces_[track].weight;
    BestMatch best;
    for (const auto& [character, weight] : votes) {
      if (character >= 0) best.Offer(character, weight / group.weight);
    }
    return best.Sure(1.0F / 3);
  }

  // Both detectors now and then take an animal for a person, but neither does so steadily.
  bool IsSurelyAPerson(const FaceGroup& group) const {
    const int64_t second = memory_.film().ticks_per_second();
    int64_t ticks = 0;
    std::vector<float> scores;
    size_t on_a_body = 0;
    for (const int track : group.tracks) {
      ticks += faces_[track].end_ticks - faces_[track].start_ticks;
      for (const int row : faces_[track].rows) {
        const FaceSighting& face = memory_.observed().faces(row);
        scores.push_back(face.score());
        const auto body = std::ranges::lower_bound(body_ticks_[track], face.ticks() - second);
        on_a_body += body != body_ticks_[track].end() && *body <= face.ticks() + second ? 1 : 0;
      }
    }
    std::ranges::sort(scores);
    if (ticks < kLeastSeconds * second) return false;
    if (scores.back() >= kSureScore && 2 * on_a_body > scores.size()) return true;
    return scores[scores.size() / 2] >= kUsualScore &&
           (on_a_body > 0 || memory_.observed().objects().empty());
  }

  // Of two faces that are seen together under one name, the worse fit loses it.
  void ForgetDoubles() {
    for (int a = 0; a < std::ssize(faces_); ++a) {
      for (int b = a + 1; b < std::ssize(faces_) && faces_[b].shot == faces_[a].shot; ++b) {
        if (faces_[a].character >= 0 && faces_[a].character == faces_[b].character &&
            Coincide(faces_[a], faces_[b]))
          faces_[fit_[a] < fit_[b] ? a : b].character = -1;
      }
    }
  }

  const std::vector<Reference>& references_;
  std::vector<PersonTrack>& faces_;
  const std::vector<std::vector<int64_t>>& body_ticks_;
  Memory& memory_;
  float threshold_;
  // Each track's similarity to its group.
  std::map<int, float> fit_;
};

}  // namespace

void IdentifyFaces(const std::vector<Reference>& references, Tracks& tracks, Memory& memory) {
  Identifier(references, tracks, memory).Run();
  std::map<int, Embedding> prints;
  for (const PersonTrack& track : tracks.faces) {
    if (track.character >= 0) Accumulate(track.print, track.weight, prints[track.character]);
  }
  for (auto& [character, sum] : prints) {
    const Embedding print = Normalised(std::move(sum));
    memory.mutable_characters(character)->mutable_face_print()->Assign(print.begin(), print.end());
  }
}

}  // namespace cineloom
