#!/usr/bin/env bash
# Remakes every picture of the manual from the running programs. Needs a finished ./build.sh build.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/setup.sh
source scripts/setup.sh

if [[ ${1:-} != --on-display ]]; then
    install_packages imagemagick openbox pngquant xauth xdotool xvfb
    exec xvfb-run --auto-servernum --server-args='-screen 0 1280x760x24' scripts/pictures.sh --on-display
fi

pictures=$PWD/docs/pictures
examples=$PWD/resources/examples
PATH=$PWD/build/bin:$PATH
work=$(mktemp --directory)
trap 'kill $(jobs -p) 2>/dev/null; rm -r "$work"' EXIT
mkdir -p "$pictures" "$work"/{holiday,album}
cp "$pictures"/photos/*.jpg "$examples"/{dog,photographer,rocket}.jpg "$work/album"
cp resources/examples/*.jpg "$work/holiday"
cd "$work"
openbox &

# Waits until the window has looked the same for two seconds.
settle() {
    local before now=""
    for _ in {1..5}; do # An animation never does.
        sleep 2
        before=$now now=$(import -window root rgb:- | cksum)
        [[ $before != "$now" ]] || break
    done
}

# Each start is a new user's first.
start() {
    if [[ -n ${process:-} ]]; then
        kill "$process"
        wait "$process" || true
    fi
    local user
    user=$(mktemp --directory --tmpdir="$work")
    XDG_CONFIG_HOME=$user/config XDG_DATA_HOME=$user/data cnm-studio --device cpu "$@" &
    process=$!
    sleep 5
    window=$(xdotool search --sync --onlyvisible --pid $process | head -n 1)
}

press() {
    xdotool key --delay 300 "$@"
    settle
}

# click X Y, on the screen. The pointer then leaves, so that no tip shows.
click() {
    xdotool mousemove "$1" "$2" click 1 sleep 0.3 mousemove 1279 759
    settle
}

shoot() {
    import -screen -window "$window" png:- | pngquant --floyd=0.3 --speed 1 --strip - >"$pictures/$1.png"
}

cnm figure "$examples/dog.trace.json" --include diagram,candidates --size 1000x600 --overwrite -o "$pictures/animation.gif"
cnm figure "$examples/dog.trace.json" --style overview --word 2 --size 1280x560 -o overview.png
pngquant --strip - <overview.png >"$pictures/whole-model.png"

start
press Home Right Right
shoot explain
press w
xdotool mousemove 500 620 click 1 sleep 1 # The word "holding"
press Down Return # Its first rival
press End
shoot what-if
press ctrl+z s
sleep 10 # The list of backbones fills.
click 900 260 # ResNet-50
shoot swap
press ctrl+6
click 90 84 # Grid
shoot grid
press F1 Next Next Next
shoot lesson

start "$work/album"
press ctrl+g
settle
shoot folder

start "$work/holiday"
press ctrl+g
settle
press F4
press Tab Tab
shoot review
press ctrl+5
click 1100 82 # Simulated Example
shoot study
