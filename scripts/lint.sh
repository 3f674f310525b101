#!/usr/bin/env bash
# Checks formatting everywhere, and runs clang-tidy on new code. Needs a finished ./build.sh test.
#
#   scripts/lint.sh          sources changed since this branch left main, committed or not
#   scripts/lint.sh BASE     sources changed since the commit BASE
#   scripts/lint.sh --all    every source
set -euo pipefail
cd "$(dirname "$0")/.."

files() { git ls-files --cached --others --exclude-standard -- "$@"; }

files '*.cpp' '*.h' | xargs clang-format-22 --dry-run --Werror
shellcheck --external-sources build.sh .ci/run scripts/*.sh scripts/*.slurm
ruff check --quiet .
ruff format --quiet --check .

# On main itself, the last commit is what is new.
base=${1:-$(git merge-base HEAD~ origin/main 2>/dev/null || git merge-base HEAD~ main 2>/dev/null || true)}
if [[ -z $base || $base == --all ]]; then
    sources=$(files '*.cpp')
else
    changed=$(git diff --name-only --diff-filter=d "$base" && git ls-files --others --exclude-standard)
    # A header is checked through the source of the same name.
    sources=$(comm -12 <(files '*.cpp' | sort) <(sort -u <<<"$changed" | sed 's/\.h$/.cpp/' | sort -u))
fi

# Most of clang-tidy's time goes to headers, so a source is checked with the group that it is compiled in.
mapfile -t groups < <(sed -n 's|^ *"file": "\(.*/Unity/.*\)",\?$|\1|p' build/compile_commands.json)
units=$(for source in $sources; do
    grep -lF "\"$PWD/$source\"" /dev/null "${groups[@]}" || echo "$source"
done | sort -u)

# clang cannot read GCC's precompiled headers, nor its omp.h.
mkdir -p build/lint
sed -E 's/ -Winvalid-pch -include [^ ]*cmake_pch\.hxx//; s/ -fopenmp / /' build/compile_commands.json >build/lint/compile_commands.json
echo "clang-tidy: $(wc -w <<<"$sources") sources in $(wc -l <<<"$units") units"
# GCC reports our own deprecated calls; clang also reports one inside libstdc++'s stable_sort.
xargs --no-run-if-empty --max-args=1 --max-procs="$(nproc)" \
    clang-tidy-22 -p build/lint --quiet --extra-arg=-Wno-deprecated-declarations <<<"$units"
