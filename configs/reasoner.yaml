# How the built-in reasoner weighs evidence; docs/reasoner.md describes it. The build embeds this file.
#
# `meaning` holds with a model of text, and `keywords` without. Each has weights for the features of
#   stretch, deed   a run of lines and descriptions (src/agents/stretches.cc); `deed` is blind to who acts
#   the rest        the doubts about the best runs (src/agents/doubts.cc); a sum above 0 refuses

# A word is concrete if it lies nearer to the first of these lists.
things: [hammer, horse, bottle, river, chimney, swimming, cooking, wagon]
notions: [opinion, reason, attitude, effort, situation, insisting, explaining, realising]
# What follows is written by bench/fit_reasoner.py.
meaning: {stretch: {words: 2, meaning: 3, clauses: 3, log_length: -1}, deed: {words: 2, meaning: 3, clauses: 3, log_length: -1}, absent: {bias: -1}, other_actor: {bias: -1}}
keywords: {stretch: {words: 2, log_length: -1}, deed: {words: 2, log_length: -1}, absent: {bias: -1}, other_actor: {bias: -1}}
