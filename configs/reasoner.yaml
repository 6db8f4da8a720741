# How the built-in reasoner weighs evidence; docs/reasoner.md describes it. The build embeds this file.
#
# `meaning` holds with a model of text, and `keywords` without. Each has weights for the features of
#   stretch, deed   a run of lines and descriptions (src/agents/stretches.cc); `deed` is blind to who acts
#   the rest        the doubts about the best runs (src/agents/doubts.cc); a sum above 0 refuses

# A word is concrete if it lies nearer to the first of these lists.
things: [hammer, horse, bottle, river, chimney, swimming, cooking, wagon]
notions: [opinion, reason, attitude, effort, situation, insisting, explaining, realising]
# What follows is written by bench/fit_reasoner.py.
meaning:
  terse:
    {bias: -0.30, chinese: 0.89, log_words: 0.27, certainty: 0.31, deed_certainty: -0.14,
     deed_agrees: -0.01, deed_lead: -2.11, words: 0.71, nearness: -1.46, log_nearest: -0.28,
     log_meaning: -0.23, stems: -0.53, stems_if_seen: -0.92, best_wording: 0.49, meaning: -1.94,
     meaning_if_seen: -2.11, meaning_if_line: -4.38, clauses: -1.39, concrete_lack: 0.71,
     words_elsewhere: 0.97, talk: 1.69, spoken_without_talk: -0.54, lacks_thing: 0.96,
     lacks_thing_anywhere: 1.41, lacks_thing_if_seen: 0.02, lacks_noun: -0.23,
     lacks_subject: 1.46, deed_words: 0.41, deed_meaning: -2.05, denial: 0.13,
     denial_if_seen: -0.01, chance_of_denial: 0.28, chance_of_denial_if_seen: -0.17,
     deed_denial: 0.17, deed_chance_of_denial: 0.47, entailment: -0.16}
  unrelated:
    {bias: -2.27, chinese: 0.42, log_words: 1.42, certainty: 0.06, deed_certainty: 0.42,
     deed_agrees: -0.13, words: -1.28, nearness: -1.73, log_nearest: -0.04, log_meaning: -1.03,
     stems: -0.54, stems_if_seen: -0.96, best_wording: -0.43, meaning: -1.97,
     meaning_if_seen: -1.54, meaning_if_line: -2.65, clauses: -2.54, concrete_lack: -0.21,
     words_elsewhere: -0.32, talk: 0.44, spoken_without_talk: 1.23, subject_share: -0.47,
     rival_lead: 0.55, not_around: 0.56, any_not_named: 2.31, has_subject: -0.17,
     others_involved: -0.37, has_several: -0.37, outsiders: 1.13, lacks_thing: 0.39,
     lacks_thing_anywhere: 1.91, lacks_thing_if_seen: 0.12, lacks_noun: 0.40,
     lacks_subject: -1.48, lacks_deed: -0.34, deed_rival_lead: -0.04,
     deed_rival_lead_if_seen: 0.54, deed_subject_share: -0.16, deed_subject_only_object: 1.02,
     deed_subject_absent: -0.26, deed_not_around: -0.01, deed_not_named: 0.74,
     deed_any_not_named: 0.37, deed_words: -2.57, deed_meaning: -2.06, denial: 0.17,
     denial_if_seen: -0.10, chance_of_denial: 0.80, chance_of_denial_if_seen: -0.77,
     deed_denial: 0.02, deed_chance_of_denial: 0.44, entailment: -0.21}
  absent:
    {bias: -3.35, chinese: 0.39, log_words: 0.88, certainty: -0.72, deed_certainty: 0.46,
     deed_agrees: 0.35, deed_lead: 0.01, words: -0.59, nearness: -0.45, log_nearest: 0.73,
     log_meaning: 0.03, stems: 0.59, stems_if_seen: 0.76, best_wording: 0.15, meaning: -0.68,
     meaning_if_seen: 0.17, meaning_if_line: -5.00, clauses: 0.09, concrete_lack: -0.21,
     words_elsewhere: -0.12, talk: -0.26, spoken_without_talk: 0.78, subject_share: -0.27,
     rival_lead: 0.37, not_around: 1.52, any_not_named: 1.38, has_subject: 0.55,
     others_involved: -0.47, has_several: 0.01, lacks_thing: 1.52, lacks_thing_anywhere: 1.24,
     lacks_thing_if_seen: 0.87, lacks_noun: 0.77, lacks_subject: -1.41, lacks_deed: 0.17,
     deed_rival_lead: 0.11, deed_rival_lead_if_seen: 0.37, deed_subject_share: -0.03,
     deed_subject_only_object: 0.40, deed_subject_absent: -0.04, deed_not_around: 0.09,
     deed_not_named: 0.90, deed_any_not_named: 0.81, deed_words: -0.37, deed_meaning: -1.21,
     denial: 0.20, denial_if_seen: 0.14, chance_of_denial: -0.23, chance_of_denial_if_seen: 0.54,
     deed_denial: 0.06, deed_chance_of_denial: -0.57, entailment: -0.34}
  other_actor:
    {bias: -2.75, chinese: -0.11, log_words: 1.46, certainty: 0.07, deed_certainty: 0.51,
     deed_agrees: -0.17, deed_lead: 0.15, words: -0.25, nearness: -0.08, log_nearest: 0.01,
     log_meaning: 0.29, stems: -0.33, stems_if_seen: 1.33, best_wording: 0.19, meaning: 0.62,
     meaning_if_seen: 0.44, meaning_if_line: -1.06, clauses: 0.11, concrete_lack: -0.88,
     words_elsewhere: -0.55, talk: -0.40, spoken_without_talk: 0.10, subject_share: -0.72,
     rival_lead: 0.63, not_around: 0.95, any_not_named: 1.59, has_subject: -2.15,
     others_involved: -0.48, has_several: -0.09, lacks_thing: 0.91, lacks_thing_anywhere: 0.14,
     lacks_thing_if_seen: 1.14, lacks_noun: 0.56, lacks_subject: -2.30, lacks_deed: 0.13,
     deed_rival_lead: 0.44, deed_rival_lead_if_seen: 0.87, deed_subject_share: -0.19,
     deed_subject_only_object: -1.01, deed_subject_absent: 0.65, deed_not_around: 0.06,
     deed_not_named: 0.22, deed_any_not_named: 0.75, deed_words: 0.49, deed_meaning: 0.11,
     denial: 0.21, denial_if_seen: -0.02, chance_of_denial: 0.17, chance_of_denial_if_seen: 0.77,
     deed_denial: 0.02, deed_chance_of_denial: -0.58, entailment: -0.15}
  stretch:
    {words: 0.83, stems: -0.72, words_near: 1.98, words_far: 0.83, best_wording: 0.55,
     best_seen_wording: 0.92, mean_wording: 1.65, all_wording: 1.04, pairs: 0.47, quoted: -0.14,
     meaning: -0.25, seen_meaning: 0.23, mean_meaning: 2.95, clauses: 2.84, weakest_clause: 0.66,
     smooth_clauses: 4.57, clauses_near: 4.34, who_meaning: 0.66, who_subject_share: 0.87,
     who_subject_words: 1.71, who_subject_meaning: 2.17, who_others: -1.15,
     who_others_among_several: -1.71, who_not_involved: 0.83, who_not_named: -1.53,
     who_not_around: -1.16, who_any_not_around: -1.01, log_length: -1.91,
     log_length_squared: -0.50, length_by_talk: 1.13, squared_length_by_talk: 0.01,
     length_by_line: -0.58, length_by_exchange: 0.35, length_by_range: 0.66,
     length_by_words: -0.11, length_by_clauses: 0.23, length_missed: -0.90, talk: -0.24,
     talk_by_spoken: 0.63, starts_turn: 0.16, ends_turn: 0.13, crosses_scenes: -0.55,
     film_size: -0.74, film_hinted: 0.79, film_as_before: -0.21, place: 0.72, not_earlier: -0.80}
  deed:
    {words: 1.45, stems: -0.74, words_near: 1.79, words_far: 0.35, best_wording: 0.45,
     best_seen_wording: 0.89, mean_wording: 1.66, all_wording: 1.12, pairs: 0.79, meaning: 0.36,
     seen_meaning: 0.56, mean_meaning: 3.78, clauses: 2.48, weakest_clause: -0.28,
     smooth_clauses: 6.00, clauses_near: 3.57, log_length: -1.95, log_length_squared: -0.53,
     length_by_talk: 1.11, squared_length_by_talk: 0.04, length_by_line: -0.61,
     length_by_exchange: 0.41, length_by_range: 0.59, length_by_words: -0.15,
     length_by_clauses: 0.29, length_missed: -0.92, talk: 0.03, talk_by_spoken: 0.69,
     starts_turn: 0.21, ends_turn: 0.14, crosses_scenes: -0.57, film_size: -0.75,
     film_hinted: 0.78, film_as_before: -0.25, place: 0.82, not_earlier: -0.88}
keywords:
  terse:
    {bias: 1.00}
  unrelated:
    {bias: -0.73, chinese: -1.80, log_words: -0.29, certainty: 0.72, deed_certainty: 0.11,
     deed_agrees: 0.33, deed_lead: -0.24, words: -1.28, nearness: -1.47, log_nearest: -0.04,
     log_meaning: 0.52, stems: -1.23, stems_if_seen: -2.69, best_wording: -0.57,
     meaning_if_line: -0.71, concrete_lack: 2.92, words_elsewhere: -0.94, talk: -0.03,
     spoken_without_talk: 0.64, subject_share: -0.59, rival_lead: 0.36, not_around: 1.87,
     any_not_named: 1.43, has_subject: -0.51, others_involved: -0.48, has_several: -0.17,
     outsiders: 1.66, lacks_thing: 0.06, lacks_thing_anywhere: 0.52, lacks_thing_if_seen: 0.09,
     lacks_noun: 1.07, lacks_subject: 0.35, lacks_deed: 0.04, deed_rival_lead: -0.11,
     deed_rival_lead_if_seen: 1.15, deed_subject_share: -0.53, deed_subject_only_object: -1.00,
     deed_subject_absent: 0.59, deed_not_around: -0.01, deed_not_named: 0.73,
     deed_any_not_named: 0.48, deed_words: -1.66}
  absent:
    {bias: -0.49, chinese: -0.18, log_words: -0.36, certainty: -1.06, deed_certainty: 1.29,
     deed_agrees: 0.41, deed_lead: 0.11, words: -0.45, nearness: -0.50, log_nearest: 0.16,
     log_meaning: 0.06, stems: -0.72, stems_if_seen: 0.01, best_wording: -1.06,
     meaning_if_line: -0.03, concrete_lack: 0.99, words_elsewhere: -0.72, talk: -0.17,
     spoken_without_talk: -0.28, subject_share: -0.06, rival_lead: 0.37, not_around: 0.50,
     any_not_named: 2.08, has_subject: 0.16, others_involved: -0.03, has_several: -0.21,
     lacks_thing: -0.18, lacks_thing_anywhere: -0.34, lacks_thing_if_seen: 0.39, lacks_noun: 0.63,
     lacks_subject: 0.04, lacks_deed: 0.14, deed_rival_lead: 0.39, deed_rival_lead_if_seen: 0.44,
     deed_subject_share: -0.19, deed_subject_only_object: -0.78, deed_subject_absent: 0.04,
     deed_not_around: -0.21, deed_not_named: 0.62, deed_any_not_named: 0.64, deed_words: 0.34}
  other_actor:
    {bias: -1.44, chinese: -0.88, log_words: 0.88, certainty: -1.06, deed_certainty: 0.49,
     deed_agrees: -0.17, deed_lead: 0.13, words: 0.40, nearness: 0.24, log_nearest: 0.29,
     log_meaning: 1.17, stems: 0.49, stems_if_seen: 1.23, best_wording: 0.28,
     meaning_if_line: 0.11, concrete_lack: -0.48, words_elsewhere: 0.79, talk: -0.49,
     spoken_without_talk: 0.32, subject_share: -0.50, rival_lead: 0.65, not_around: 1.13,
     any_not_named: 1.15, has_subject: -0.51, others_involved: -0.39, has_several: 0.07,
     lacks_thing: 0.62, lacks_thing_anywhere: -0.20, lacks_thing_if_seen: 1.00, lacks_noun: 0.17,
     lacks_subject: -0.45, lacks_deed: -0.01, deed_rival_lead: 0.46,
     deed_rival_lead_if_seen: 0.88, deed_subject_share: -0.41, deed_subject_only_object: -0.85,
     deed_subject_absent: 0.58, deed_not_around: 0.47, deed_not_named: 0.76,
     deed_any_not_named: 1.01, deed_words: 0.87}
  stretch:
    {words: 0.27, stems: 0.27, words_near: 0.77, words_far: 1.54, best_wording: 0.55,
     best_seen_wording: 0.80, mean_wording: 4.88, all_wording: 1.34, pairs: 0.88, quoted: 0.32,
     who_subject_share: 1.42, who_subject_words: 0.81, who_others: -1.25,
     who_others_among_several: -1.06, who_not_involved: -0.78, who_not_named: -1.53,
     who_not_around: -0.69, who_any_not_around: -0.43, log_length: -1.16,
     log_length_squared: -0.47, length_by_talk: 1.08, squared_length_by_talk: 0.11,
     length_by_line: -0.45, length_by_exchange: 0.17, length_by_range: 0.53,
     length_by_words: -0.61, length_by_clauses: 0.46, length_missed: -1.03, talk: -1.88,
     talk_by_spoken: 0.49, starts_turn: 0.13, ends_turn: 0.13, crosses_scenes: -0.36,
     film_size: -0.56, film_hinted: 0.31, place: -1.46, not_earlier: 0.98}
  deed:
    {words: 0.19, stems: 0.19, words_near: 0.72, words_far: 1.54, best_wording: 0.53,
     best_seen_wording: 0.91, mean_wording: 5.58, all_wording: 1.63, pairs: 1.14, quoted: 0.42,
     log_length: -1.19, log_length_squared: -0.50, length_by_talk: 1.02,
     squared_length_by_talk: 0.14, length_by_line: -0.43, length_by_exchange: 0.38,
     length_by_range: 0.54, length_by_words: -0.39, length_by_clauses: 0.43, length_missed: -1.13,
     talk: -1.91, talk_by_spoken: 0.29, starts_turn: 0.13, ends_turn: 0.12, crosses_scenes: -0.45,
     film_size: -0.57, film_hinted: 0.31, place: -0.07, not_earlier: 0.99}
