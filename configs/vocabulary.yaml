# The words by which the built-in planner reads an instruction; docs/instructions.md shows them in
# use. They are compiled into the program. Entries are separated by "|". The longest one wins, one
# may have several roles, and every word that is in no entry is searched for in the films.
roles:
  # Words that are not searched for.
  stop: >-
    a|an|am|is|are|was|were|be|been|being|do|does|did|has|have|had|having|will|would|shall|should|can
    |could|may|might|must|i|me|my|we|us|our|you|your|he|him|his|she|her|hers|it|its|they|them|their
    |cant|wont|isnt|doesnt|didnt|dr.|mr.|mrs.|ms.|himself|herself|itself|themselves|own|who|whom|whose|which|what|how
    |why|there|here|as|at|by|into|onto|out|up|down|off|through|during|while|if|so|than|too|very|just
    |only|also|again|once|some|any|both|such|other|another|more|now|really|actually|please|thanks
    |thank you|let|want|need|like|give|get|gets|getting|got|make|makes|making|made|create|produce
    |build|compile|assemble|edit|cut|cuts|put|place|play|plays|playing|played|show|shows|showing
    |shown|find|take|pick|select|choose|grab|extract|keep|use|using|include|including|join|combine
    |string together|stitch|splice|arrange|together|go|goes|come|comes|coming|back|straight|directly
    |immediately|right after|see|seen|appear|appears|appearing|featuring|features|containing|contains
    |video|compilation|montage|supercut|reel|trailer|teaser|highlights|footage|result|output|order
    |following|exact|exactly|long|length|duration|lasting|last for|lasts|runtime|running time|short
    |at the end|at the start|at the beginning|or so|and so on|and all that|any|anyone|anything|ill|id|im|youre|thats|hes|shes|theyre|ive|right|well|ok|okay|maybe|kind of|sort of|ever
    |always|already|still|even|much|away|around|because|whether|though|one where|youtube|tiktok|instagram
    |go after|goes after|going after|coming after|comes after|looks after
    |looking after|go back to|going back to|back to|jump to|jump back to|cut back to|flash back to|flashback to
    |flashing back to|rewind to|start at|starting at|starting from|start from
    |那段|这段|早先|就切|就停|为止|那一段|那场|那一场|那几句|那几个|几个|那一幕|我要|给我|帮我|我想|那位|已经|正在|还是|就是|而且|结果|于是
    |再倒回|再回头|再回到|倒回|回到|闪回|切到|切回|接在一起|连在一起|连同|带上
    |what led to it|what led up to it|what caused it|what started it|why it happened|how it happened
    |how it came about|how it came to that|how it began|how it started|the cause|its cause|the build up|the lead up
    |起因|前因|原因|来龙去脉
    |summarise|summarize|condense|sum up|总结|概括|预告片|精彩片段|quick|brief|something|anything|someone|somebody|thing|ones|mp4|mkv|mov|webm
    |地|得|着|过|是|把|被|将|给|对|向|跟|为|让|请|帮|我|你|他|她|它|这|那|个|些|就|也|都|还|又|很|吗
    |呢|吧|啊|要|想|有|来|去|放|剪|找|做|看|接|出|成|用|上|下|时|段|句|几|自己|一下|一些|一起
    |那个|这个|那些|这些|什么|怎么|时候|播放|剪辑|剪出|剪成|找出|找到|展示|显示|制作|生成|拼接|视频|短片|集锦
    |合集|出现|需要|只要|保留|控制在|时长|长度|顺序|按照|按|依次|回头|可以|我们|他们|她们
  # Not searched for even inside a longer word, where a dictionary may have put them.
  particle: 的|了|们
  article: the|this|that|these|those
  # Searched for only to break ties, or when a stage has no other word. Inflections count too.
  generic: >-
    clip|part|bit|moment|section|segment|sequence|passage|piece|excerpt|snippet|portion|frame|picture
    |image|screen|view|subtitle|caption|cue|description|describe|dialogue|dialog|text|word|label
    |labelled|tag|marked|called|named|read|colour|color|talk|discuss|tell|told|ask|explain|hear|heard
    |happen|time|times|twice|story|number|card|earlier|later|nice|good|best|great|cool|fun|funny|exciting
    |interesting|beautiful|epic|summary|recap|arc|journey|development|evolution|storyline
    |character|appearance|portrait|beat|故事线|成长|经历|历程|弧线|一生|场面|样子
    |片段|部分|画面|地方|字幕|过程|内容|情节|桥段|谈论|讨论|告诉|解释|故事|颜色|精彩|好看
  # What follows is the subject, so "about music" asks for no music track.
  topic: about|regarding|concerning|where|when|in which|mention|mentions|mentioning|mentioned|关于|有关|提到|提及
  says: say|says|said|saying|speak|speaks|speaking|spoke|spoken|说|讲|说过|说到|所说
  # May lead from a length or an effect to the subject.
  of: of|to|over|for|on|about

  # How much to take around a match.
  line: >-
    line|lines|quote|quotes|sentence|remark|phrase|all dialogue|all the dialogue|all of the dialogue
    |台词|句话|那句|这句|一句话|所有对白
  exchange: >-
    argument|arguments|argue|argues|arguing|quarrel|conversation|conversations|exchange|discussion
    |debate|dispute|chat|speech|monologue|rant|dialogue about|dialogue between|fight about|row about
    |争吵|争论|争执|吵架|对话|对白|谈话|独白
  every: >-
    all|every|every other|each|everything|whenever|wherever|all dialogue|all the dialogue
    |all of the dialogue|所有|全部|每|每个|每一个|每次|一切|所有对白|都要
  # As "every", unless they are counted.
  plural: lines|quotes|shots|scenes

  # Places that need no text.
  shot: shot|shots|镜头
  scene: scene|scenes|场景|场戏
  number: number|numbers|#|号|编号
  film: film|films|movie|movies|video|videos|episode|episodes|电影|影片|片子
  whole: whole|entire|full|complete|整个|整部|完整|整段
  whole_film: whole thing|全片|整片
  opening: opening|beginning|start|开头|开场
  ending: ending|end|closing|finale|结尾|结局
  ordinal_prefix: 第
  source: from|in|从|在|里|中

  # Order.
  and: and|or|nor|plus|as well as|&|+|、|和|与|及|以及|或|或者|并且|并
  comma: ",|.|!|?|。|(|)|—|\n|but|但|但是"
  colon: ":"
  then: >-
    then|followed by|after that|after this|after it|after which|afterwards|afterward|subsequently
    |secondly|thirdly|cut to|cutting to|cuts to|leading into|together with|intercut with
    |go back to|jump back to|cut back to|flash back to|flashback to|rewind to
    |dissolve to|dissolving to|fade to|wipe to|crossfade to|再倒回|再回头|再回到|再切到|;|>|→|•
    |然后|然后放|然后是|接着是|再看|再|再放|再是|再接|接着|随后|之后|以后|接下来|其次|紧接着
  # As "then", but only at the start or the end of a clause.
  next: next|later
  after: after|right after
  before: before|ahead of
  # What follows plays ahead of what came last.
  earlier: before that|before this|before it|preceded by|prior to that|beforehand|之前|在此之前
  open: >-
    firstly|first of all|open with|opens with|opening with|open on|start with|starts with
    |starting with|start on|start by|begin with|begins with|beginning with|lead with|at the start
    |at the beginning|up front|start off with|kick off with|先|先是|先看|先放|首先|开头是|开头放|开场是
  close: >-
    finally|lastly|last of all|end with|ends with|ending with|end on|ends on|ending on|close with
    |closes with|closing with|close on|finish with|finishes with|finishing with|finish on
    |conclude with|at the end|最后放|最后是|最后|结尾是|结尾放|收尾
  reverse: >-
    reverse|reversed|reverse order|backwards|backward|last first|last to first|last shot first
    |back to front|end to start|end to beginning|opposite order|reverse chronological
    |倒序|倒着|逆序|倒过来|反过来|倒叙|从后往前
  chronological: >-
    chronological|chronologically|film order|story order|original order|order they appear
    |order of appearance|order they happen|order they occur|order in which they happen
    |order in which they appear|as they appear|as they happen|时间顺序|先后顺序

  without: >-
    without|except|except for|excluding|exclude|apart from|other than|but not|but no|with no|leave out
    |leaving out|cut out the|omit|omitting|do not include|dont include|do not show|dont show
    |do not use|dont use|none of|nothing about|nothing from|dont need|dont want|do not need|do not want|不要|不含|不包括|不包含|除了|去掉|去除|排除|跳过
  # As "without", but only at the start of a clause.
  "no": no|not|nothing|never|dont|skip|avoid|remove|drop|minus|skipping|leave the|不要

  # Length and time.
  second: s|sec|secs|second|seconds|秒|秒钟
  minute: min|mins|minute|minutes|分钟
  # Minutes only when seconds or a half follow.
  short_minute: m|分
  hour: h|hr|hrs|hour|hours|小时|个小时
  half: half|half a|half an|and a half|半
  single: a|an
  roughly: about|around|roughly|approximately|approx|nearly|almost|or so|~|大约|大概|约|左右|上下
  at_most: >-
    at most|under|below|within|up to|less than|shorter than|no more than|not more than|no longer than
    |not longer than|not exceed|not exceeding|dont exceed|max|maximum|or less|or under|or shorter|tops
    |不超过|不要超过|不能超过|最多|至多|最长|少于|以内|之内|以下|内
  at_least: >-
    at least|over|more than|longer than|no less than|not less than|no shorter than|minimum|or more
    |or longer|至少|不少于|最少|最短|超过|以上
  each: each|apiece|per|每段|各
  total: total|in total|overall|altogether|in all|总共|一共|总长|总时长
  from: from|从|第
  between: between
  to: to|until|till|through|-|–|~|到|至
  until: up to|up until|until|till|through to|all the way to|直到|一直到
  quarter: quarter
  times: times|遍
  twice: twice
  head: first|opening|前|开头|最初
  tail: last|final|closing|后|最后|结尾

  # Requests that this version cannot carry out. An "effect" is always one; a "dressing" only after
  # an "attach" word, before a quotation, or at the end of a clause of its own.
  attach: with|add|adding|set to|put|use|using|plus|give it|make it|加|加上|添加|配|配上|带
  effect: >-
    title card|title cards|titled|entitled|title it|call it|end card|text overlay|lower third|watermark
    |background music|soundtrack|bgm|voiceover|voice over|cover image|thumbnail|crossfade|crossfades
    |cross fade|cross dissolve|fade in|fade out|fade in and out|fade to black|fade from black
    |chapter card|chapter cards|chapter titles|intertitles|text summary|text summaries|closing title
    |cut on the beat|cuts on the beat|cut to the beat|cuts to the beat|no music|without music|no title
    |make the cuts land on the beat|cuts land on the beat|cuts on beats|add a caption|with the caption
    |open with the cover|open with a cover|opening card
    |hard cuts|no original sound|章节卡|章节标题|文字摘要|文字总结|卡点|踩点|划像|片尾字幕
    |fading in|fading out|dip to black|hard cut|make it feel|dissolving to|wipe to|crossfade to
    |fade between|dissolve between|dissolve to|fade to|transition|transitions|with subtitles
    |add subtitles|with captions|add captions|no subtitles|without subtitles|burn in|burn the subtitles
    |burnt in|burned in|slow motion|slow mo|slowed down|slow it down|speed up|speed it up|sped up
    |double speed|half speed|fast forward|aspect ratio|vertical video|in black and white|black and white|mute|muted
    |480p|720p|1080p|2160p|4k|24 fps|25 fps|30 fps|50 fps|60 fps
    |背景音乐|配乐|封面|转场|淡入|淡出|叠化|加字幕|加上字幕|配字幕|带字幕|烧录字幕|慢动作|慢放|快进|倍速|竖屏
    |横屏|旁白|水印|静音|标题|片名
  dressing: >-
    title|titles|music|song|cover|poster|fade|fades|dissolve|dissolves|wipe|wipes|speed|vertical
    |portrait|widescreen|subtitles|captions|narration|sound|audio|音乐

  # What a description says besides its subject. A word with no role but these is searched for too.
  pronoun: he|him|his|she|her|他|她
  passive: being|gets|getting|is|was|被
  # Its stage lies earlier in the film than the one before.
  flashback: >-
    earlier|go back to|going back to|back to|jump back to|cut back to|flash back to|flashback to
    |flashing back to|rewind to|回头|倒回|回到|闪回|切回|早先|再倒回|再回头|再回到
  early: very beginning|beginning|opening|at the start|at the beginning|first meet|first meets|first meeting|开头|片头|开场|第一次
  late: at the end|ending|closing|final|finale|very end|结尾|结局|片尾
  # After a name, these make it a word for a film.
  work: play|film|movie|one|piece|drama|comedy|tragedy|short|cartoon|style
  honorific: 先生|小姐|夫人|太太|女士|博士|医生|神父|牧师|教授|警长|伯爵|公爵
  arc: arc|journey|story|development|evolution|storyline|portrait|故事|故事线|成长|经历|历程|弧线|一生
  # Alone, these ask for what leads up to the stage before.
  cause: >-
    what led to it|what led up to it|what caused it|what started it|why it happened|how it happened
    |how it came about|how it came to that|how it began|how it started|the cause|its cause|the build up|the lead up
    |起因|前因|原因|来龙去脉
  # With a film and no subject, these ask for a few moments from all over it.
  digest: summary|summarise|summarize|condense|sum up|recap|trailer|teaser|highlights|总结|概括|预告片|精彩片段|集锦
  # What follows is where the stage stops.
  short_of: >-
    stop before|stops before|stopping before|end before|ends before|ending before|cut before|cut off before
    |stop when|end when|cut when|stop just before|end just before|cut just before|stop right before|停在
  # After "before", these make what precedes it the place to stop.
  stop_there: 就切|就停|为止|停|结束
  # With one of these, "before" and "after" give the order of playing.
  placing: put|place|play|goes|comes|come|insert
  # These may tell of the story rather than of the edit.
  narrative: 先|再|最后|之前|never|nothing
  own: own
  # A heading with one of these announces two things.
  several: both|pair|double

# Ideographs that are used for their sound, in foreign names.
sounds: 安东阿埃艾奥巴芭鲍贝比彼波伯布达戴丹德迪蒂多厄恩尔菲费芬夫弗福盖甘格戈哈汉赫亨霍基吉加贾杰卡凯坎康柯科克库拉莱兰朗劳勒雷蕾丽莉利林琳卢鲁露伦罗洛马玛麦曼梅蒙米摩莫姆穆娜纳奈内尼妮宁纽努诺欧帕潘佩皮珀普齐奇乔琼萨塞赛桑瑟森莎珊斯丝苏索塔泰坦汤特提托瓦威韦维薇温沃乌西希锡夏谢辛休雅娅亚扬耶伊尤约泽扎詹朱兹佐茜

episode_names:
  ["episode {episode}", "episode {episode} of {series}", "{series} episode {episode}",
   "season {season} episode {episode}", "season {season} episode {episode} of {series}",
   "{series} season {season} episode {episode}", "S{season:02}E{episode:02}",
   "第{episode}集", "{series}第{episode}集"]

# "last" is -1.
ordinals:
  {first: 1, second: 2, third: 3, fourth: 4, fifth: 5, sixth: 6, seventh: 7, eighth: 8, ninth: 9,
   tenth: 10, eleventh: 11, twelfth: 12, thirteenth: 13, fourteenth: 14, fifteenth: 15,
   sixteenth: 16, seventeenth: 17, eighteenth: 18, nineteenth: 19, twentieth: 20,
   thirtieth: 30, fortieth: 40, fiftieth: 50, sixtieth: 60, last: -1,
   final: -1, penultimate: -2, second to last: -2, second last: -2, 最后一个: -1,
   every other: 2}
ordinal_endings: [st, nd, rd, th]

numbers:
  {zero: 0, one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10,
   eleven: 11, twelve: 12, thirteen: 13, fourteen: 14, fifteen: 15, sixteen: 16, seventeen: 17,
   eighteen: 18, nineteen: 19, twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60, seventy: 70,
   eighty: 80, ninety: 90, hundred: 100, 零: 0, 一: 1, 二: 2, 两: 2, 三: 3, 四: 4, 五: 5, 六: 6, 七: 7,
   八: 8, 九: 9, 十: 10, 百: 100}

# Forms and spellings that the stemmer cannot relate.
forms:
  {men: man, women: woman, children: child, feet: foot, teeth: tooth, mice: mouse, knives: knife,
   wives: wife, wolves: wolf, ran: run, fell: fall, fallen: fall, flew: fly, flown: fly, threw: throw,
   thrown: throw, caught: catch, fought: fight, stole: steal, stolen: steal, broke: break,
   broken: break, ate: eat, eaten: eat, drank: drink, sang: sing, sung: sing, slept: sleep,
   woke: wake, hid: hide, hidden: hide, held: hold, met: meet, sat: sit, stood: stand, drove: drive,
   rode: ride, wrote: write, written: write, bought: buy, brought: bring, swore: swear, dying: die,
   dead: die, death: die, gray: grey}
