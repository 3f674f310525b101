#!/usr/bin/env bash
# Remakes the traces that let the examples and the built-in lesson play at once and without a network. Needs a finished ./build.sh.
# The test lesson_claims then says whether each slide still tells the truth.
set -euo pipefail
cnm=$(readlink -f "$(dirname "$0")/../build/bin/cnm")
cd "$(dirname "$0")/../resources/lessons/traces"

for photo in ../../examples/*.jpg; do
    (cd ../../examples && "$cnm" caption --json --faithfulness --feature-map --device cpu "${photo##*/}") >"${photo%.jpg}.trace.json"
done

# trace NAME PHOTO [OPTION...]
trace() {
    "$cnm" caption --json --device cpu "../../$2" "${@:3}" >"$1.json"
}

dog=examples/dog.jpg
trace dog $dog --faithfulness
trace layout $dog --layout F,O,F,F,A,O
trace no-relation $dog --mute relation
trace coffee examples/coffee.jpg --feature-map
trace coffee-resnet-50 examples/coffee.jpg --backbone resnet50 --feature-map
trace aoa $dog --attention aoa
trace no-grammar $dog --model col-s
trace grammar $dog --model col-s-l
trace check $dog --explain "a woman holding a purple cat on a green field"
trace astronaut examples/astronaut.jpg

# People's copies of the built-in lesson may name these too.
trace attribute $dog --prefix "a woman holding a large" --weight attribute=1@5
trace resnet-18 $dog --backbone resnet18
trace resnet-50 $dog --backbone resnet50
trace adaptive $dog --attention adaptive
trace one-module $dog --model module-o
