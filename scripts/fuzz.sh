#!/usr/bin/env bash
# Fuzzes our parsers with libFuzzer under the address and undefined-behaviour sanitizers, in build-fuzz/.
# Needs clang-22 and libclang-rt-22-dev.
#
#   scripts/fuzz.sh [SECONDS_FOR_EACH [KIND...]]    the kinds are safetensors, npy, npz, tsv, csv and json
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/setup.sh
source scripts/setup.sh
torch=${CNM_LIBTORCH:-$LIBTORCH_HOME/torch}
seconds=${1:-60}
kinds=("${@:2}")
((${#kinds[@]})) || kinds=(safetensors npy npz tsv csv json)

sources=(
    tests/fuzz/fuzz_parsers.cpp model/base/{digest,encoding,files,limits,spreadsheet_numbers,subprocess,table,temporary_file}.cpp
    model/base/json/{json,safetensors_header}.cpp model/tensor/safetensors.cpp
    model/study/{vote_export,vote_table,votes}.cpp model/text/{foreign_text,tokeniser,unicode}.cpp
    model/trace/{edits,module,trace,trace_json,trace_reader}.cpp model/features/import/{bottom_up_tsv,npy}.cpp
)
sanitizers=("-fsanitize=fuzzer,address,undefined" -fno-sanitize-recover=all)
qt=$(qmake6 -query QT_INSTALL_HEADERS)
mkdir -p build-fuzz/objects
printf '%s\n' "${sources[@]/#/$PWD/}" | xargs --max-args=1 --max-procs="$(nproc)" env --chdir=build-fuzz/objects \
    clang++-22 -std=c++20 -O1 -gline-tables-only -w "${sanitizers[@]}" -fPIC -I"$PWD/model" \
    -isystem "$torch/include" -isystem "$qt" -isystem "$qt/QtCore" -c
clang++-22 "${sanitizers[@]}" build-fuzz/objects/*.o "$torch"/lib/lib{torch_cpu,c10}.so -Wl,-rpath,"$torch/lib" \
    -lb64 -lcsv -lutf8proc -lzip -o build-fuzz/fuzz

mkdir -p build-fuzz/corpus/{safetensors,npy,npz,tsv,csv,json}
cp tests/data/format1/features/val/*.safetensors build-fuzz/corpus/safetensors
cp tests/data/arrays/*.npy build-fuzz/corpus/npy
cp tests/data/arrays/*.npz build-fuzz/corpus/npz
printf '1\t640\t480\t1\tAAAAAAAAAAAAACBBAAAgQQ==\tAACAPwAAAEA=\n' >build-fuzz/corpus/tsv/one.tsv
head tests/data/study/votes.csv >build-fuzz/corpus/csv/votes.csv
cp tests/data/format1/{trace,edited-trace}.json build-fuzz/corpus/json
for kind in "${kinds[@]}"; do
    CNM_FUZZ=$kind build-fuzz/fuzz -max_total_time="$seconds" -timeout=5 -malloc_limit_mb=300 -detect_leaks=0 \
        -verbosity=0 -print_funcs=0 -print_final_stats=1 -artifact_prefix="build-fuzz/$kind-" "build-fuzz/corpus/$kind"
done
