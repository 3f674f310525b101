#!/usr/bin/env bash
# Installs what is missing, builds, and then runs the window or the tests.
set -euo pipefail

usage() {
    cat <<'TEXT'
Usage: ./build.sh run [PHOTO...]         build, then open the window
       ./build.sh test [CTEST_OPTION...]  build, then run the tests
       ./build.sh bench [PHOTO...]       build, then time each stage
       ./build.sh build                  only build, into build/bin
       ./build.sh package                make a .deb and an archive in build/packages
       ./build.sh server                 build cnm without Qt or root, into build-server/bin

Set CNM_LIBTORCH to use your own LibTorch instead of downloading one.
TEXT
}

command=${1:-build}
shift || true
preset=default
case $command in
server) preset=server targets=(cnm) ;;
run | build | package) targets=(cnm cnm-studio) ;;
bench) targets=(cnm-bench cnm-bench-pages) ;;
test) targets=(all) ;;
-h | --help | help) usage && exit 0 ;;
*) usage >&2 && exit 2 ;;
esac

root=$(dirname "$(readlink -f "$0")")
(
    cd "$root"
    # shellcheck source=scripts/setup.sh
    source scripts/setup.sh
    if [[ $preset == server ]]; then
        CNM_LIBTORCH=${CNM_LIBTORCH:-$(installed_pytorch)}
    else
        install_packages "${BUILD_PACKAGES[@]}"
    fi
    if [[ $command == package ]]; then
        install_packages dpkg-dev file
        [[ -z ${CNM_LIBTORCH:-} ]] || fail "The packages hold the pinned LibTorch, so unset CNM_LIBTORCH."
        [[ -d $LIBTORCH_HOME/licences ]] || rm -f "$LIBTORCH_HOME/.libtorch-wheels-done"
    fi
    install_libtorch
    cmake --preset "$preset" --log-level=WARNING -DCNM_LIBTORCH="${CNM_LIBTORCH:-$LIBTORCH_HOME/torch}" >/dev/null
    # A compiler that has LibTorch's headers open takes about 1.5 GB.
    jobs=$(awk -v cores="$(nproc)" '/MemAvailable/ { n = int($2 / 1500000); print (n < 1 ? 1 : n < cores ? n : cores) }' /proc/meminfo)
    cmake --build --preset "$preset" --parallel "$jobs" --target "${targets[@]}" >&2
)

# Photos are named from the caller's folder, so only the tests change it.
case $command in
run) exec "$root/build/bin/cnm-studio" "$@" ;;
bench) "$root/build/bin/cnm-bench" "$@" && exec "$root/build/bin/cnm-bench-pages" ;;
package) cd "$root/build" && exec cpack ;;
test) cd "$root" && exec ctest --preset default "$@" ;;
esac
