# What each profile uses. The build embeds this file; docs/models.md describes it.

default: standard

# The Model fields of Toolkit, each after the roles that it needs unless two need each other.
#   needs      it is useless without these
#   without    what users lose when it is missing, with the roles that need it
#   optional   it is never missed, unless --model names it
#   ocr        --ocr adds it
#   search     only search is the worse without it, so no job stops for it unless --model names it
#   analyses   false if no analysis runs it
#   planning   what planning loses without it; no job stops for that unless --model names it
#   alike      its models are copies of one network, so none is fetched if another is there
roles:
  voice_activity: {without: no speech is heard or transcribed}
  voiceprint: {needs: [voice_activity], without: voices are not told apart}
  speech_to_text: {needs: [voice_activity], without: speech is not transcribed}
  face_detection: {without: no faces are found}
  face_recognition: {needs: [face_detection], without: faces are not told apart}
  lip_activity: {needs: [voice_activity, face_detection], optional: true}
  object_detection: {without: no bodies or objects are found}
  body_recognition: {needs: [object_detection], without: people seen from behind are not recognised}
  scenery: {without: places are not compared}
  text_detection: {needs: [text_recognition], ocr: true, without: burnt-in subtitles are not found}
  text_recognition: {needs: [text_detection], ocr: true, without: burnt-in subtitles are not read}
  shot_detection: {without: cuts are found without a network}
  text_embedding: {search: true, alike: true, without: search goes by keywords and not by meaning, planning: planning goes by keywords and not by meaning}
  entailment: {analyses: false, planning: fewer impossible instructions are refused}
  picture_embedding: {needs: [picture_query], search: true, without: search does not look at the pictures}
  picture_query: {needs: [picture_embedding], search: true, analyses: false, without: search does not look at the pictures}
  chat: {analyses: false, optional: true}

# Models are in order of preference. The first that the hub has is the one that is fetched.
# What a profile leaves unsaid, it takes from the profile that it `extends`.
# A role in `if_present` is filled if its weights are there already, and is neither fetched nor missed.
profiles:
  fast:
    # These serve a role that --model adds.
    face_searches_per_second: 4
    face_search_side: 640

  standard:
    extends: fast
    models:
      voice_activity: [silero-v5, silero-v6]
      voiceprint: [wespeaker-resnet34, campplus]
      speech_to_text: [whisper-base, whisper-small, whisper-tiny, whisper-large-v3-turbo]
      face_detection: [yunet-n, yunet-2023mar]
      face_recognition: [sface, retail-0095]
      lip_activity: [lr-asd-ava, lr-asd-talkset]
      object_detection: [yolox-s, yolox-nano]
      body_recognition: [youtu, retail-0277]
      scenery: [dinov2-small, dinov2-small-export]
      text_embedding: [minilm-l12, minilm, minilm-export]
      entailment: [nli-minilm]
      picture_embedding: [siglip2, siglip2-export]
      picture_query: [siglip2-text, siglip2-text-export]
      # For picture subtitles, which need no detection.
      text_recognition: [ppocr-v6-rec, rapidocr-v6-rec]
    if_present: [picture_embedding, picture_query, text_recognition]

  full:
    extends: standard
    face_searches_per_second: 8
    face_search_side: 1280
    if_present: []
    models:
      speech_to_text: [whisper-large-v3-turbo, whisper-small, whisper-base, whisper-tiny]
      text_detection: [ppocr-v6-det, rapidocr-v6-det]
      shot_detection: [transnetv2, transnetv2-export]
