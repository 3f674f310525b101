#!/usr/bin/env bash
# Installs the real GPU runtime into an empty cache, loads it as the programs do, and compiles a kernel with it. It needs
# no GPU, but it downloads 3.9 GB, so it is not among the tests. Run it after ./build.sh test, and whenever the pins change.
set -euo pipefail
cd "$(dirname "$0")/.."

cache=$(mktemp -d "$PWD/build/runtime-check-XXXXXX")
trap 'rm -rf "$cache"' EXIT
XDG_CACHE_HOME=$cache build/bin/cnm gpu install
# An empty environment, and a loader that skips its list of the system's libraries, so that no CUDA toolkit helps.
# The programs find their resources through /proc/self/exe, so the loader is copied beside them.
cp /lib64/ld-linux-x86-64.so.2 build/bin/loader
trap 'rm -rf "$cache" build/bin/loader' EXIT
env -i XDG_CACHE_HOME="$cache" build/bin/loader --inhibit-cache build/bin/cnm-runtime-check
