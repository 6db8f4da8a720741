# How `cineloom revise` reads a follow-up; docs/revising.md shows it in use. The file is compiled into
# the program. These are ICU regular expressions that ignore case. {name} stands for an entry of
# `words` above it, whose lines may break before an outer "|". A pattern must match a whole clause,
# and the first that does wins. Nothing inside quotation marks can match.
words:
  digit: '[零一二两三四五六七八九十百]'
  spelled: >-
    one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen
    |seventeen|eighteen|nineteen|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|hundred
  number: '\d+(?:\.\d+)?|{spelled}(?:[ -]{spelled})*|{digit}+'
  ordinal: >-
    \d+(?:st|nd|rd|th)|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh
    |twelfth|(?:thir|four|fif|six|seven|eigh|nine)teenth|twentieth
  time_unit: 's|secs?|seconds?|m|mins?|minutes?|秒钟?|分钟?'
  clock: '\d+:\d\d(?::\d\d)?(?:\.\d+)?'
  amount: >-
    {clock}|half a minute|半分钟|(?:an? |{number}(?: and a half)?[ -]?){time_unit}(?: and a half|半)?(?:(?: and)? ?{number} ?{time_unit})?
  bound: >-
    about|around|roughly|exactly|only|just|at most|at least|under|over|below|within|max(?:imum)?
    |(?:no |not )?(?:less|more|shorter|longer) than|大约|大概|约|不超过|不要超过|最多|至少|最少|少于
  length: >-
    (?:{bound} ?)?(?:(?:between )?{number}(?: ?{time_unit})?(?: to | and |-|到|至))?{amount}(?: long| or less| or more| or so| max| tops|左右|以内|之内|以上|以下|内)?

  # What can be counted.
  clip: 'clips?|cuts?|片段'
  shot: 'shots?|镜头'
  stage: 'stages?|阶段'
  passage: 'passages?'
  scene: 'scenes?|parts?|sections?|segments?|sequences?|chapters?|bits?|ones?|场景|场戏|部分|段落|段|场|幕'
  unit: '{clip}|{shot}|{stage}|{passage}|{scene}'
  clip_or_shot: '{clip}|{shot}'
  the: '(?:the )?'
  whole: >-
    it|this|that|them|everything|it all|the (?:whole |entire )?(?:thing|edit|video|cut|film|length|duration|order)
    |the (?:order of the )?(?:scenes|clips|shots|stages|parts)|(?:整个)?(?:视频|片子|影片)|整体|总?时长|长度|顺序|全部|它们?
  each: '(?:each|every) (?:one of the )?{unit}|每一?个?{unit}'
  start: '(?:very )?(?:start|beginning|front|top|opening)|最?前面|最前|开头|开始|片头'
  end: '(?:very )?(?:end|back|ending)|最?后面|最后|结尾|末尾|片尾'
  little: 'a (?:little )?bit|a little|slightly|somewhat|a touch|稍微|稍|略微'
  much: 'much|a lot|far|way|considerably|大幅'
  drop: >-
    drop|remove|delete|cut out|cut off|cut away|leave out|take out|take away|get rid of|lose|omit|skip
    |exclude|trim off|trim away|turn off|without|no more|no|(?:don.?t|do not) (?:show|use|include|want)
    |i (?:don.?t|do not) (?:want|like|need)
  drop_zh: '删掉|删除|删去|删了|去掉|去除|剪掉|剪去|拿掉|移除|取消|不要|不需要'
  add: 'add|insert|include|append|show|bring back|bring in|put in|put back'
  add_zh: '加上|加入|添加|插入|补上|增加|加'
  move_zh: '(?:移|挪|放|调|换)(?:动)?(?:到|在|至)?'
  again: '\bagain\b|\bback\b|\brepeat|\d|再|重复'

  # Parts one clause from the next, if that is a change of its own.
  joint: >-
    (?:\s*(?:[,;!，；。！、\n]|\.(?!\d)|\b(?:and|then|but|also|plus)\b|并且|而且|然后|但是|同时|另外|接着|并|但|和))+\s*
  # A joint over which a verb carries.
  listing: '\s*(?:,? ?and|、|和)\s*'
  # No clause ends inside these.
  unbroken: >-
    in and out|and a half|black and white|(?:everything|all) but|between .+? and|\w+ and \w+ (?:music|song)
    |minutes? and \d|合并
  # Adds nothing to the clause that follows it, or that it follows.
  preamble: >-
    (?:(?:please|now|ok(?:ay)?|thanks|thank you|actually|finally|can you|could you|let.?s|i(?:.d| would) like (?:you )?to|i want (?:you )?to)\b\s*|请|帮我|麻烦|再(?![次短长]))*
  postamble: '(?:\s*(?:please|as well|too|\?|？|吧|一下|谢谢))*'
  # A clause that starts like this is a request of its own, understood or not.
  request: >-
    (?:make|change|turn|give|use|set|fix|improve|try|speed|slow|zoom|crop|colou?r|brighten|darken|undo|i|it|more|less)\b.*
    |(?:让|使|把|将|改|调|换|更).*|.*(?:一点|一些)
  # A request for one of the editor's tools, such as music, has none of these before the tool's name.
  about_footage: '\b(?:{unit}|lines?|moments?|about|where|when)\b'
  # Nor does it end like this.
  ends_as_footage: '.*(?:的(?:那个?|这个?)?(?:{unit}|台词|画面)|(?<!each|every|first|second|third|last) (?:scene|shot|sequence))'
  ordinal_or_number: '(?:between|into|before) .*\b(?:{ordinal}|last|\d+)\b'
  one_part: '\b(?:(?:{ordinal}|last) {unit}|{unit} \d+)\b'
  # Parts the items of a list, and those of a list of descriptions.
  comma: '\s*(?:,\s*(?:and |then )?|，|、|\band\b|\bthen\b|&|和|与|跟|以及|及)\s*'
  strong_comma: '\s*(?:,\s*(?:and |then )?|，|、|\band (?=the )|\bthen\b|以及)\s*'
  # A description that asks for all that it matches, and one that asks for whole scenes.
  every: '\b(?:every|all|any|whenever|shots|clips|lines?)\b|所有|每|台词'
  whole_scenes: '\b(?:scenes?|stages?)\b|场景|场戏'

# "Shorter" and "longer" multiply the length by these.
factors: {little: 0.87, usual: 0.75, much: 0.5}
louder_db: 4

# Groups: `what` is changed; `other` is its partner or stand-in; `before`, `after`, `first` and `last`
# say where. For lengths: `to` a length, `by` an amount or `percent`, or by `little`, `much` or `half`.
changes:
  - keep_only: '(?:{drop}|cut) (?:everything|all)(?: else)? (?:but|except(?: for)?|apart from) (?<what>.+)'
  - keep_only: '(?:(?:keep|use|show|leave) (?:only|just)|(?:only|just) (?:keep|use|show|leave)) (?<what>.+)'
  - keep_only: '(?:只|仅)(?:保留|留下|留|要|用)(?<what>.+)'
  - rest: '(?:{drop}|cut) (?:the rest|everything else)|nothing else|(?:其他|其余|剩下)的?都?{drop_zh}'

  - drop: '(?:{drop}|cut|trim) (?<what>(?:from {number}|(?:from )?{clock}) to {amount})'
  - shorten: '(?:{drop}|cut|trim) (?<by>{amount})(?: off| out)?'
  - resize: '(?:(?:make|keep|get|cut|trim|shorten|bring|extend|lengthen|stretch|set|change|limit|reduce)(?: {whole})?(?: down| up)?(?: to)? |(?:it|the \w+) (?:should|must) (?:be|last) |in )?(?<to>{length})(?: in total| overall)?'
  - resize: '(?:make|keep|cut|trim|shorten|extend|lengthen|stretch|limit|reduce) (?<what>.+?)(?<! first| last| final| by)(?: down| up)?(?: to)? (?<to>{length})'
  - resize: '(?:把|将)?(?<what>.+?)??(?:剪|缩短|缩|压缩|延长|加长|改|控制|限制|变)(?:到|成|为|在|至) ?(?<to>{length})'
  - resize: '(?<what>{each}) ?(?<to>{length})'
  - shorten: '(?:(?:make|cut|get) (?:(?<what>.+?) )??)?(?:(?<by>{amount}) |(?<percent>{number}) ?(?:%|percent) |(?<little>{little}) |(?<much>{much}) |even )?(?:shorter|tighter|briefer)'
  - shorten: '(?:shorten|tighten|trim|reduce|condense)(?: (?!the (?:first|last) {amount})(?!{amount})(?!off |away )(?<what>.+?))??(?: up| down)?(?: by (?<by>{amount})| by (?<percent>{number}) ?(?:%|percent)| (?<little>{little})| (?<much>{much})| (?<half>by half))?'
  - shorten: '(?:cut (?:(?<what>.+?) )??(?:down )?by (?:(?<by>{amount})|(?<percent>{number}) ?(?:%|percent))|cut it down|(?:it.?s |it is )?too long|太长了?)'
  - shorten: '(?:make (?<what>.+?) )?(?<half>half as long|half the length)'
  - shorten: '(?:halve|cut) (?<what>.+?)(?<half> in half| by half|(?<=halve .{1,80}))'
  - shorten: '(?:把|将|让)?(?<what>.+?)??(?:再|更|(?<little>{little})|(?<much>{much}))?(?:缩短|剪短|改短|变短|精简|短)(?:一?点儿?|一?些|(?<half>一半)|(?<by>{amount})|(?<percent>{number})%)?'
  - lengthen: '(?:(?:make|get) (?:(?<what>.+?) )??)?(?:(?<by>{amount}) |(?<percent>{number}) ?(?:%|percent) |(?<little>{little}) |(?<much>{much}) |even )?longer'
  - lengthen: '(?:lengthen|extend|stretch)(?: (?<what>.+?))??(?: by (?<by>{amount})| by (?<percent>{number}) ?(?:%|percent)| (?<little>{little})| (?<much>{much}))?'
  - lengthen: '(?:it.?s |it is )?too short|太短了?|add (?<by>{amount})(?: more)?'
  - lengthen: '(?:make (?<what>.+?) )?(?<half>twice as long|double the length)'
  - lengthen: '(?:把|将|让)?(?<what>.+?)??(?:再|更|(?<little>{little})|(?<much>{much}))?(?:延长|加长|拉长|变长|长)(?:一?点儿?|一?些|(?<half>一倍)|(?<by>{amount})|(?<percent>{number})%)?'

  - louder: '(?:make |turn )?{the}music (?:{little} )?(?:louder|up)|louder music|turn up the music|(?:把)?(?:背景)?音乐(?:声音)?(?:调)?大声?(?:一?点|一?些)?'
  - quieter: '(?:make |turn )?{the}music (?:{little} )?(?:quieter|softer|down)|quieter music|(?:turn down|lower) the music|(?:把)?(?:背景)?音乐(?:声音)?(?:调)?小声?(?:一?点|一?些)?'
  - join: '(?:{add} |use |put )?(?:an? )?(?<other>(?:{amount} )?(?:dissolve|cross ?fade|wipe|fade|hard cut)) (?:between (?<after>.+? and .+)|(?:into|before) (?<before>.+))'

  - reverse: '(?:reverse|flip|invert)(?: {whole}| (?:the order of )?(?<what>.+))?|swap (?:them|the order|the two {unit})(?: a?round)?'
  - reverse: '(?:(?:play|put|show|tell|run) (?:{whole}|(?<what>.+?)) )?(?:backwards?|reversed|in reverse(?: order)?|the other way a?round)'
  - reverse: '(?:把|将)?(?:{whole}|(?<what>.+?))??的?(?:顺序)?(?:倒过来|反过来|倒序|倒着放|颠倒|反转|逆序)(?:顺序|播放|排列)?'
  - sort: '(?:(?:put|play|show|make|sort|order) {whole} )?(?:in )?(?:chronological(?:ly| order)?|(?:film|story) order)|(?:改成)?按?时间顺序(?:排列|播放|排)?'
  - swap: '(?:swap|switch|exchange) (?:the order of )?(?<what>.+?)(?: (?:and|with|for) (?<other>.+?))?(?: a?round)?'
  - swap: '(?:交换|对调|互换|调换)(?<what>.+?)(?:[和与跟](?<other>.+?))?(?:的?(?:顺序|位置))?'
  - swap: '(?:把|将)?(?<what>.+?)(?:[和与跟](?<other>.+?))?的?(?:顺序|位置)?(?:交换|对调|互换|调换)(?:位置|顺序)?'
  - replace: '(?:replace|change) (?<what>.+?) (?:with|by|for|to) (?<other>.+)'
  - replace: '(?:(?:use|show|put) )?(?<other>.+?) (?:instead of|in place of|rather than) (?<what>.+)'
  - replace: '(?:把|将)?(?<what>.+?)(?:换成|换为|替换成|替换为|改成|改为)(?<other>.+)'
  - replace: '用(?<other>.+?)(?:替换|代替|取代)(?<what>.+)'

  - add: '{add} (?<what>.+?) (?:(?<first>first|(?:at|to) the {start})|(?<last>last|(?:at|to) the {end})|(?:right |just )?(?:before (?<before>.+)|after (?<after>.+)))'
  - add: '(?:(?<first>at the {start})|(?<last>at the {end})|before (?<before>.+?)|after (?<after>.+?)),? {add} (?<what>.+)'
  - add: '在?(?:(?<first>{start})|(?<last>{end})|(?<before>.+?)(?:之前|前面|前)|(?<after>.+?)(?:之后|后面|后))再?{add_zh}(?<what>.+)'
  - add: '(?:把|将)(?<what>.+?)(?:加|插|添加|插入)(?:到|在)(?:(?<first>{start})|(?<last>{end})|(?<before>.+?)(?:之前|前面|前)|(?<after>.+?)(?:之后|后面|后))'
  - move: '(?:move|put|place|play|bring|make) (?<what>.+?) (?:come )?(?:(?<first>first|(?:at|to) the {start})|(?<last>last|(?:at|to) the {end})|(?:to )?(?:right |just )?(?:(?:before|ahead of|in front of) (?<before>.+)|(?:after|behind) (?<after>.+)))'
  - move: '(?:(?<first>start|open|begin|lead)|(?<last>end|close|finish))(?: it)? (?:with|on) (?<what>.+?)(?: instead)?'
  - move: '(?<what>.+?) (?:should (?:come|go|be)|comes|goes) (?:(?<first>first)|(?<last>last)|before (?<before>.+)|after (?<after>.+))'
  - move: '(?:把|将)?(?<what>.+?){move_zh}(?:(?<first>{start})|(?<last>{end})|(?<before>.+?)(?:之前|前面|前)|(?<after>.+?)(?:之后|后面|后))'
  - move: '[以用](?<what>.+?)(?:作为)?(?:(?<first>开头|开场|开始)|(?<last>结尾|结束|收尾))'
  - move: '(?:(?<first>先放)|(?<last>最后放))(?<what>.+)'
  - repeat: '(?:repeat|duplicate) (?<what>.+?)(?: (?:(?<first>at the {start})|(?<last>at the {end})))?'
  - repeat: '(?:play|show) (?<what>.+) twice'
  - repeat: '重复(?<what>.+)'
  - add: '{add} (?<what>.+)'
  - add: '{add_zh}(?<what>.+)'

  - drop: '(?:take|cut|leave) (?<what>.+) out'
  - drop: '(?:{drop}|cut|trim) (?<what>.+?)(?: from {whole})?'
  - drop: '{drop_zh}(?<what>.+)'
  - drop: '(?:把|将)?(?<what>.+?)都?{drop_zh}了?'
  - keep: '(?:keep|leave|(?:don.?t|do not) (?:touch|change|cut|drop|remove)) (?<what>.+?)(?: as it is| as is| alone| whole| intact)?'
  - keep: '(?:保留|留下)(?<what>.+)'
  - keep_only: '(?:only|just) (?<what>.+)'

# A part of the edit, by counting. Groups: `unit`; `n`, and `to` for a range; `amount`, and `of` for
# what it is taken from.
places:
  - head_time: '(?:{the}(?:first|opening) |(?=.* (?:off|from) the {start}))(?<amount>{amount}|second|minute)(?: (?:off|from) the {start})?(?: (?:of|from) (?<of>.+))?'
  - tail_time: '(?:{the}(?:last|final|closing) |(?=.* (?:off|from) the {end}))(?<amount>{amount}|second|minute)(?: (?:off|from) the {end})?(?: (?:of|from) (?<of>.+))?'
  - head_time: '(?:(?<of>.+?)的)?(?:前|开头|最初)的?(?<amount>{amount})'
  - tail_time: '(?:(?<of>.+?)的)?(?:后|最后|结尾)的?(?<amount>{amount})'
  - times: '(?:the part |everything )?(?:from |between |从)?(?<amount>{amount}|{number})(?: to | and | ?[-–] ?|到|至)(?<to>{amount})'
  - before: '(?:everything|all) before (?<of>.+)'
  - after: '(?:everything|all) after (?<of>.+)'
  - nth_last: '{the}(?:(?<n>{ordinal})[ -](?:to[ -]|from[ -])?last|penultimate)(?: (?<unit>{unit}))?'
  - nth_last: '倒数第(?<n>{number})个?(?<unit>{unit})?'
  - last: '{the}(?:last|final|closing)(?: (?<n>{number}))??(?: (?<unit>{unit}))?'
  - last: '(?:最后|后)面?的?(?<n>{number})?个?(?<unit>{unit})?'
  - last: '{the}(?:ending|end|finale|outro)|结尾|结局'
  - first: '{the}(?:first|opening)(?: (?<n>{number}))??(?: (?<unit>{unit}))?'
  - first: '(?:前|开头)面?的?(?<n>{number})?个?(?<unit>{unit})?'
  - first: '{the}(?:beginning|start|intro)|开场'
  - nth: '{the}(?<n>{ordinal})(?: (?:to|through) {the}(?<to>{ordinal}))?(?: (?<unit>{unit}))?'
  - nth: '第 ?(?<n>{number}) ?(?:个?(?:到|至)第?(?<to>{number}))?个?(?<unit>{unit})?'
  - numbered: '(?:(?<unit>{unit}) ?)?(?:number |#|c)?(?<n>{number})(?:(?: to | through | ?[-–] ?|到|至)(?<to>{number}))?'
  - middle: '{the}middle(?: (?<unit>{unit}))?'
  - middle: '中间的?那?一?个?(?<unit>{unit})?'
  - longest: '(?:{the}longest |最长的那?个?)(?<unit>{unit})'
  - shortest: '(?:{the}shortest |最短的那?个?)(?<unit>{unit})'
  - every_other: 'every (?:other|second) (?<unit>{unit})'
  - each: '(?:(?:each|every) |每一?个?)(?<unit>{unit})'
  - whole: '{whole}'
