things: [hammer, horse, bottle, river, chimney, swimming, cooking, wagon]
notions: [opinion, reason, attitude, effort, situation, insisting, explaining, realising]
# What follows is written by bench/fit_reasoner.py.
meaning: {stretch: {words: 2, meaning: 3, clauses: 3, log_length: -1}, deed: {words: 2, meaning: 3, clauses: 3, log_length: -1}, absent: {bias: -1}, other_actor: {bias: -1}}
keywords: {stretch: {words: 2, log_length: -1}, deed: {words: 2, log_length: -1}, absent: {bias: -1}, other_actor: {bias: -1}}
