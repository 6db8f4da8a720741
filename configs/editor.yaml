# The words by which an instruction asks for the editor's tools. Phrases are parted by |, case and
# hyphens do not matter, and the longest phrase wins. The file is compiled into the program.
cues:
  # The words that follow are the title, even without quotation marks.
  naming: >-
    titled|entitled|title it|call it|name it|called|title is|title reading|title saying
    |标题为|标题是|标题叫|片名为|片名是|片名叫|命名为|取名|取名为|题为
  title: title|titles|title card|title cards|opening title|heading|headline|标题|片名|片头字幕
  end_card: end card|end title|closing title|closing card|closing text|片尾字幕|结束语
  chapters: >-
    chapter|chapters|chapter card|chapter cards|chapter title|chapter titles|chapter headings
    |section titles|intertitle|intertitles|章节|章节卡|章节标题|小标题
  summaries: >-
    summary|summaries|text summary|text summaries|text overlay|text overlays|on screen text|text
    |lower third|caption|文字摘要|文字总结|文字说明|摘要|剧情简介|文字
  # The video opens with the cover.
  cover: cover|cover card|cover page|opening card|封面
  # Only cover.jpg, which every video has.
  poster: cover image|cover picture|cover photo|thumbnail|poster|封面图|封面图片|缩略图|海报
  music: >-
    music|background music|soundtrack|bgm|score|song|tune|track|melody|音乐|背景音乐|配乐|歌曲|曲子
  beat: >-
    beat|beats|beat synced|beat matched|in time with|in time to|in sync with|synced to|rhythm
    |卡点|踩点|节拍|鼓点
  dissolve: >-
    dissolve|dissolves|dissolving|crossfade|crossfades|cross fade|cross fades|cross dissolve
    |cross dissolves|叠化|溶解|交叉淡化
  wipe: wipe|wipes|划像|划变|擦除
  fade: fade|fades|fading|dip to black|dips to black|fade through black|黑场
  cut: hard cut|hard cuts|straight cut|straight cuts|硬切
  # In no stated style, which means dissolves.
  transitions: transition|transitions|转场|过渡
  fade_in: fade in|fades in|fading in|fade it in|fade up|fade from black|淡入
  fade_out: fade out|fades out|fading out|fade it out|fade to black|fades to black|淡出
  fade_both: >-
    fade in and out|fades in and out|fading in and out|fade it in and out|淡入淡出
  # Makes a fade one between passages.
  between: between|之间
  subtitles: >-
    subtitles|subtitled|captions|subs|burn|burn in|burnt in|burned in|hardcoded|字幕|烧录|内嵌
  subtitle_file: subtitle file|subtitles as a file|srt|soft subtitles|字幕文件|外挂字幕
  mute: mute|muted|silent|music only|only music|静音
  # Negated, it mutes.
  film_sound: sound|audio|original sound|original audio|原声|声音
  # These have a size below.
  vertical: vertical|portrait|9:16|竖屏
  square: square|1:1|方形
  widescreen: widescreen|16:9|横屏
  uhd: 4k|uhd
  beyond: >-
    slow motion|slow mo|slowed down|slow it down|speed|speed up|speed it up|sped up|fast forward
    |black and white|watermark|logo|voiceover|voice over|narration|sound effect|sound effects|zoom
    |慢动作|慢放|快进|倍速|黑白|水印|旁白|配音|音效|滤镜
  "no": no|not|without|dont|never|skip|omit|remove|drop|leave out|不要|不加|不用|不带|别加|无需|无|没有|去掉
  # A negation carries on over "and", and ends at the others.
  and: and|&|、|和|与|及|以及
  stop: ",|;|.|!|。|but|then|plus|并|并且|但|但是|然后"
  add: with|add|adding|use|using|put|加|加上|添加|配|配上|带|用|使用
  # Units that follow a number.
  seconds: s|sec|second|seconds|秒
  bpm: bpm|beats per minute|beats a minute
  fps: fps|frames per second|frames a second|帧
  lines: p
  by: x|×
  filler: >-
    or|it|set|give|make|some|nice|smooth|simple|short|suitable|fitting|background|under|underneath|over
    |throughout|start|beginning|end|ending|each|every|all|cut|cuts|cutting|land|landing|sync|synced|edit
    |scene|scenes|clip|clips|shot|shots|part|parts|passage|passages|section|sections|stage|stages
    |saying|says|reading|reads|screen|video|black|effect|effects|please|my|own|original|resolution
    |render|export|output|format|them|two|open|opening|opens|card|cards|image|picture|dialogue|need|want
    |一个|一段|一些|个|的|上|了|效果|视频|作为|作|为|每段|每个|片段|镜头|场景|开头|结尾|请|再|给|按|跟着|剪辑|剪|要|或|在|写

sizes:
  vertical: [1080, 1920]
  square: [1080, 1080]
  widescreen: [1920, 1080]
  uhd: [3840, 2160]

# These count wherever they stand in an instruction, outside quotation marks.
anywhere: >-
  no music|without music|no background music|cut on the beat|cuts on the beat|cut to the beat
  |cuts to the beat|不要音乐|不要配乐|不要背景音乐|不加音乐|卡点

# A piece suits a mood if its name, folder or tags have one of the words, and if it is near in tempo
# and in energy, which runs from 0 for held notes to 1 for many sharp ones.
moods:
  - words: calm|peaceful|gentle|quiet|soft|relaxing|ambient|slow|serene|舒缓|平静|轻柔|安静|宁静|慢
    bpm: 72
    energy: 0.15
  - words: sad|melancholy|melancholic|sombre|somber|mournful|emotional|nostalgic|悲伤|伤感|忧伤|感人|怀旧
    bpm: 68
    energy: 0.2
  - words: romantic|tender|love|warm|浪漫|温柔|温馨
    bpm: 80
    energy: 0.3
  - words: tense|suspense|suspenseful|dark|ominous|scary|eerie|mysterious|紧张|悬疑|阴森|恐怖|神秘
    bpm: 100
    energy: 0.5
  - words: happy|cheerful|upbeat|playful|funny|light|joyful|bright|欢快|轻快|快乐|开心|搞笑
    bpm: 122
    energy: 0.7
  - words: epic|dramatic|heroic|triumphant|cinematic|史诗|宏大|激昂|震撼
    bpm: 110
    energy: 0.8
  - words: energetic|fast|action|driving|intense|exciting|lively|动感|激烈|热血|燃|快节奏
    bpm: 140
    energy: 1
