# llama-server for tools/serve-llm. After a change, run tools/lock.
llama.cpp=9222=cpu*
