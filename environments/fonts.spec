# The fonts for titles and subtitles, with Latin and Chinese glyphs. After a change, run tools/lock.
font-ttf-noto-cjk=2.004
