#!/usr/bin/env bash
# Tries every way to install the last commit, in bare Debian 12 and 13 roots. The status is 0 if all of them work.
#
#   sudo -E scripts/check-release.sh [RELEASE:STEP...]    such as 13:clone 13:deb
#
# The roots and logs stay in build-release/, or in CNM_RELEASE_WORK, so that a rerun builds only what has changed.
# shellcheck disable=SC2016,SC2317 # The roots' shells expand what is quoted, and the steps are called by name.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/setup.sh
source scripts/setup.sh

steps=("$@")
(($#)) || steps=({13,12}:{clone,package,deb,archive,formats,tests} 12:{server,kit,fuzz})
declare -A suites=([12]=bookworm [13]=trixie)
work=$(realpath -m "${CNM_RELEASE_WORK:-build-release}")
origin=$(realpath "$(git rev-parse --git-common-dir)")
commit=$(git rev-parse HEAD)
screen=$work/shared/screen
photo=/shared/photo.jpg

# The roots reach the network as this computer does, and inherit nothing else.
mapfile -t network < <(
    env | grep -E '^(HF_(ENDPOINT|TOKEN|HUB_(DISABLE_\w+|\w+_TIMEOUT))|(https?|no)_proxy|(HTTPS?|NO)_PROXY)='
    python3 -m pip config list 2>/dev/null |
        sed -nE "s/^[^=]*\.((extra-)?index-url|trusted-host|proxy|(default-)?timeout)='(.*)'$/PIP_\U\1\E=\4/p" |
        sed -E ':dash; s/^(\w+)-/\1_/; t dash'
)

# inside ROOT COMMAND: runs it as an ordinary user. The mounts end with the command.
inside() {
    unshare --mount bash -ec '
        mount -t proc proc "$1/proc"
        mount --rbind /dev "$1/dev"
        mount --rbind /sys "$1/sys"
        mount --bind /tmp/.X11-unix "$1/tmp/.X11-unix"
        mount --bind "$2" "$1/shared"
        mount --bind -o ro "$3" "$1/origin.git"
        exec chroot --userspec=user:user "$1" "${@:4}"' - "$work/$release/$1" "$work/shared" "$origin" \
        env -i --chdir=/home/user HOME=/home/user USER=user LANG=C.UTF-8 PATH=/usr/bin:/bin "${network[@]}" \
        bash -euo pipefail -c "$2"
}

# mirror_of LABEL USUAL_FOLDER
mirror_of() {
    { apt-get indextargets --format '$(REPO_URI)' "Label: $1" && echo "http://deb.debian.org/$2"; } | sed -n 1p
}

make_bare_root() {
    local bare=$work/$release/bare suite=${suites[$release]}
    rm -rf "$bare.part"
    debootstrap --variant=minbase --include=sudo "$suite" "$bare.part" "$(mirror_of Debian debian)"
    echo "deb $(mirror_of Debian-Security debian-security) $suite-security main" >>"$bare.part/etc/apt/sources.list"
    mkdir -p "$bare.part"/{shared,origin.git,tmp/.X11-unix,usr/local/share/ca-certificates}
    cp -L /etc/{hosts,resolv.conf} "$bare.part/etc"
    cp -rLT /usr/local/share/ca-certificates "$bare.part/usr/local/share/ca-certificates"
    apt-config dump | grep -iE '^Acquire::(https?::|Check-)' >"$bare.part/etc/apt/apt.conf.d/host" || true
    echo 'Dpkg::Use-Pty "false";' >"$bare.part/etc/apt/apt.conf.d/plain"
    printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$bare.part/usr/sbin/policy-rc.d" # No service may start.
    printf 'Defaults !fqdn, env_keep += "*_proxy"\nuser ALL=NOPASSWD:SETENV: ALL\n' >"$bare.part/etc/sudoers.d/user"
    chroot "$bare.part" useradd --create-home user
    mv "$bare.part" "$bare"
}

# root NAME [APT_ARGUMENT...]: makes it from the bare root if it is missing, and installs only what is named.
root() {
    [[ -d $work/$release/bare ]] || make_bare_root
    [[ -d $work/$release/$1 ]] || cp -a "$work/$release/bare" "$work/$release/$1"
    inside "$1" "sudo apt-get update -qq; sudo DEBIAN_FRONTEND=noninteractive apt-get install -y -qq ${*:2}"
}

clone_into() {
    inside "$1" "git config --global safe.directory '*'
        [[ -d cnm-studio ]] || git clone --quiet --no-checkout file:///origin.git cnm-studio
        cd cnm-studio; git fetch --quiet origin $commit; git checkout --quiet --force $commit"
}

# Spares a root the download that the clone has tried.
lend_libtorch() {
    inside "$1" 'mkdir -p .cache'
    cp -aln "$work/$release/clone/home/user/.cache/cnm-studio" "$work/$release/$1/home/user/.cache"
}

# wait_for PROCESS COMMAND...: until the command succeeds. It counts tries, so a suspended computer does not fail it.
wait_for() {
    for _ in {1..300}; do
        "${@:2}" && return
        kill -0 "$1" || break
        sleep 1
    done
    fail "This never succeeded: ${*:2}"
}

# shows_cat PICTURE SCREENSHOT_COMMAND...: whether the window says "cat", as read from the screen. Left alone, it shows the dog.
shows_cat() {
    (cd "$screen" && rm -f ./*.png && "${@:2}" && mv ./*.png "$1") &&
        OMP_THREAD_LIMIT=1 tesseract "$1" - --psm 11 2>/dev/null | grep -w cat
}

# opens_window ROOT COMMAND DISPLAY_VARIABLE SCREENSHOT_COMMAND...
opens_window() {
    inside "$1" "export XDG_DATA_HOME=\$(mktemp -d) XDG_RUNTIME_DIR=\$(mktemp -d) $3
        ln -s /shared/screen/wayland \$XDG_RUNTIME_DIR; echo \$\$ >/shared/screen/window; exec $2 $photo" &
    wait_for $! shows_cat "$work/$release-$1-${3%%=*}.png" env "XDG_RUNTIME_DIR=$screen" "$3" "${@:4}"
    kill "$(<"$screen/window")"
    wait $! || true
}

# works ROOT CNM WINDOW_COMMAND: the displays run outside the root, so that their libraries cannot hide a missing one.
works() {
    inside "$1" "$2 caption $photo" | grep -w cat
    rm -f "$screen"/{number,wayland*,window}
    Xvfb -displayfd 3 -screen 0 1440x900x24 -noreset 3>"$screen/number" &
    wait_for $! test -s "$screen/number"
    opens_window "$1" "$3" "DISPLAY=:$(<"$screen/number")" import -window root screen.png
    XDG_RUNTIME_DIR=$screen weston --backend=headless-backend.so --use-pixman --debug --idle-time=0 \
        --socket=wayland --width=1440 --height=900 &
    wait_for $! chmod --silent a+w "$screen/wayland"
    opens_window "$1" "$3" WAYLAND_DISPLAY=wayland weston-screenshooter
}

step_clone() {
    root clone --no-install-recommends git
    clone_into clone
    inside clone 'cnm-studio/build.sh build'
    works clone cnm-studio/build/bin/cnm 'cnm-studio/build.sh run'
}

step_package() {
    clone_into clone
    inside clone "rm -rf cnm-studio/build/packages /shared/$release; cnm-studio/build.sh package
        mkdir /shared/$release; cp cnm-studio/build/packages/cnm-studio* /shared/$release"
}

step_deb() {
    root deb --reinstall "/shared/$release/*.deb"
    works deb cnm cnm-studio
}

step_archive() {
    local deb=("$work/shared/$release"/*.deb)
    root archive
    # As the manual says: what the .deb depends on, and what it recommends that this release has.
    inside archive "sudo DEBIAN_FRONTEND=noninteractive apt-get satisfy -y -qq --no-install-recommends '$(dpkg-deb --field "${deb[0]}" Depends)'
        for package in $(dpkg-deb --field "${deb[0]}" Recommends | tr -d ,); do
            [[ ! \$(apt-cache policy \$package) =~ Candidate:.[0-9] ]] || sudo apt-get install -y -qq --no-install-recommends \$package
        done
        rm -rf 'my programs'; mkdir 'my programs'; tar -xf /shared/$release/*.tar.gz -C 'my programs'"
    works archive 'my*/*/bin/cnm' 'my*/*/bin/cnm-studio'
}

# The installed cnm opens the stored files that a command takes. The tests open these and all the others.
# The study of format 2 has no votes to report.
step_formats() {
    git archive "$commit:tests/data" >"$work/shared/stored.tar"
    inside deb 'rm -rf stored; mkdir stored; cd stored; tar -xf /shared/stored.tar; set -x
        for file in format*/model.safetensors; do cnm evaluate toy --features format1/features --model "$file"; done
        for file in format*/checkpoint.safetensors; do cnm train toy --features format1/features -o "${file%/*}"; done
        for file in format*/study.sqlite; do cnm study show "$file"; done
        for file in format[134]/study.sqlite format1/votes.csv; do cnm study report "$file" -o "$file.pdf"; done
        cnm study import format1/study.sqlite format1/answers.json
        cnm study import format3/study.sqlite format2/answers.json
        cnm patterns format*/*trace.json
        cnm reproduce --report -o format1/tables'
}

step_tests() {
    clone_into clone
    inside clone 'cnm-studio/build.sh test'
}

# It has no Qt. The small libraries come from Debian, since a mirror of Debian may be all that the network reaches.
step_server() {
    root server --no-install-recommends cmake g++ git make lib{b64,boost,cli11,csv,utf8proc,zip}-dev nlohmann-json3-dev
    clone_into server
    lend_libtorch server
    inside server 'cd cnm-studio; ./build.sh server; cd tests/data; rm -rf ~/run
        ../../build-server/bin/cnm train toy --features format1/features --recipe toy/recipe.json -o ~/run
        ../../build-server/bin/cnm evaluate toy --features format1/features --model ~/run'
}

# It is built with no library of the system, and checked on the simulated GPU.
step_kit() {
    clone_into clone
    inside clone 'cp "$(cnm-studio/build.sh kit)" /shared/kit.tar.gz'
    root kit --no-install-recommends cmake g++ make
    lend_libtorch kit
    inside kit 'tar -xf /shared/kit.tar.gz; cnm-device-kit/build.sh device --simulated'
}

step_fuzz() {
    root clone --no-install-recommends clang-22 libclang-rt-22-dev
    clone_into clone
    inside clone 'cnm-studio/scripts/fuzz.sh 60'
}

((EUID == 0)) || fail "Making the roots needs root. Run this with sudo -E."
for step in "${steps[@]}"; do
    [[ $step == 1[23]:* && $(type -t "step_${step#*:}") ]] || fail "There is no step $step."
done
install_packages debootstrap debian-archive-keyring imagemagick tesseract-ocr weston xvfb
install -d -m 1777 "$work/shared" "$screen" /tmp/.X11-unix
install -m 644 resources/examples/cat.jpg "$work$photo"
status=0
set +e # A step in a condition would go on after its own errors.
for step in "${steps[@]}"; do
    release=${step%:*} log=$work/${step/:/-}.log
    (
        set -e
        trap 'kill $(jobs -p) 2>/dev/null || true' EXIT
        "step_${step#*:}"
    ) &>"$log" </dev/null
    # shellcheck disable=SC2181
    if (($? == 0)); then
        echo "$step passed at ${commit:0:7}"
    else
        echo "$step FAILED at ${commit:0:7}. See $log"
        status=1
    fi
done
exit $status
