# shellcheck shell=bash
# Draws the demo's film with FFmpeg: five shots of four seconds, each with a note of its own, with
# subtitles and a description track beside it.

make_demo_film() {
  local folder=$1 size=s=640x360:r=25 graph
  [[ ! -e $folder/patterns.mp4 ]] || return 0
  say "making a small film in $folder"
  mkdir -p "$folder"

  cat >"$folder/patterns.en.vtt" <<'END'
WEBVTT

00:00.500 --> 00:03.500
<v Ada>Every broadcast begins with a test.

00:04.500 --> 00:07.500
<v Basil>However far you zoom, there is more coastline.

00:08.500 --> 00:11.500
<v Ada>Three simple rules, and the colony comes alive.

00:12.500 --> 00:15.500
<v Basil>Look, the clock is still running.

00:16.500 --> 00:19.500
<v Ada>And that is the end of our evening.
END
  cat >"$folder/patterns.descriptions.vtt" <<'END'
WEBVTT

00:00.000 --> 00:04.000
Colour bars fill the screen.

00:04.000 --> 00:08.000
A slow zoom into the Mandelbrot fractal.

00:08.000 --> 00:12.000
Green cells swarm on a dark grid.

00:12.000 --> 00:16.000
A test card with a counter and drifting shapes.

00:16.000 --> 00:20.000
An orange and purple sunset turns slowly.
END

  graph="smptehdbars=$size:d=4,format=yuv420p[a];
    mandelbrot=$size:maxiter=300,trim=0:4,format=yuv420p[b];
    life=s=80x45:r=25:seed=1:ratio=0.3:mold=20:life_color=#50e070:death_color=#102030,trim=0:4,
      scale=640:360:flags=neighbor,format=yuv420p[c];
    testsrc2=$size:d=4,format=yuv420p[d];
    gradients=$size:d=4:seed=1:c0=#ff9030:c1=#502080:speed=0.02,format=yuv420p[e];
    [a][b][c][d][e]concat=5;
    aevalsrc='0.3*sin(2*PI*t*(220+55*floor(t/4)))*exp(-mod(t,4))':s=48000:d=20"
  ffmpeg -nostdin -v error -y -filter_complex "$graph" -r 25 -preset veryfast -f mp4 \
    "$folder/.patterns.part"
  mv "$folder/.patterns.part" "$folder/patterns.mp4"
}
