# The language models that --llm can name. The build embeds this file, and --config FILE adds
# entries to it or changes their fields. docs/llm.md describes the fields.
#
# Prices are US dollars for a million tokens. Vendors change them and retire models, so check both.
# Rate limits depend on the account, and none is set here.

llms:
  # The model of the CineAgents paper. Google set 16 October 2026 for its retirement.
  gemini:
    api: gemini
    url: https://generativelanguage.googleapis.com/v1beta
    model: gemini-2.5-pro
    key_variables: [GEMINI_API_KEY, GOOGLE_API_KEY]
    input_price: 1.25
    output_price: 10
    context_tokens: 128000  # It takes more, but longer prompts have a higher price.
    thinking_tokens: 128  # The least that it allows.
    in_flight: 16

  gemini-3-pro:
    api: gemini
    url: https://generativelanguage.googleapis.com/v1beta
    model: gemini-3.1-pro-preview
    key_variables: [GEMINI_API_KEY, GOOGLE_API_KEY]
    input_price: 2
    output_price: 12
    context_tokens: 128000
    picture_tokens: 280
    thinking_tokens: 2048
    in_flight: 16
    options:
      generationConfig:
        mediaResolution: MEDIA_RESOLUTION_LOW  # Or a picture of any size takes 1,120 tokens.
        thinkingConfig: {thinkingLevel: LOW}

  gemini-flash:
    api: gemini
    url: https://generativelanguage.googleapis.com/v1beta
    model: gemini-3.6-flash
    key_variables: [GEMINI_API_KEY, GOOGLE_API_KEY]
    input_price: 1.5
    output_price: 7.5
    context_tokens: 128000
    picture_tokens: 280
    thinking_tokens: 256
    in_flight: 16
    options:
      generationConfig:
        mediaResolution: MEDIA_RESOLUTION_LOW
        thinkingConfig: {thinkingLevel: MINIMAL}

  # The official judges of two benchmarks, whose scorers leave thinking and resolution to Google.
  judge-coinve:
    api: gemini
    url: https://generativelanguage.googleapis.com/v1beta
    model: gemini-3.6-flash
    key_variables: [GEMINI_API_KEY, GOOGLE_API_KEY]
    input_price: 1.5
    output_price: 7.5
    context_tokens: 128000
    picture_tokens: 1120
    thinking_tokens: 8192  # For estimates alone.
    in_flight: 16
    timeout_seconds: 900
    options: '{"generationConfig": {"thinkingConfig": null}}'

  judge-ave-compass:
    api: gemini
    url: https://generativelanguage.googleapis.com/v1beta
    model: gemini-3.1-pro-preview
    key_variables: [GEMINI_API_KEY, GOOGLE_API_KEY]
    input_price: 2
    output_price: 12
    context_tokens: 128000
    picture_tokens: 1120
    thinking_tokens: 8192  # For estimates alone.
    in_flight: 16
    timeout_seconds: 900
    options: '{"generationConfig": {"thinkingConfig": null}}'

  openai:
    url: https://api.openai.com/v1
    model: gpt-4.1-mini
    key_variables: [OPENAI_API_KEY]
    input_price: 0.4
    output_price: 1.6
    context_tokens: 128000
    in_flight: 16

  # llama-server, as tools/serve-llm starts it. Without a model, an entry uses the one being served.
  local:
    url: http://127.0.0.1:8080/v1
    timeout_seconds: 1800  # It may run on a few cores.

  vllm:
    url: http://127.0.0.1:8000/v1
    in_flight: 32

  ollama:
    url: http://127.0.0.1:11434/v1
    in_flight: 2
    timeout_seconds: 1800
