#!/usr/bin/env bash
# Packs what ./build.sh device needs, with this machine's copies of the libraries, and one model for each kind of decoder.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/setup.sh
source scripts/setup.sh

install_packages libboost-dev libcsv-dev libutf8proc-dev nlohmann-json3-dev
mkdir -p build-kit
cp -r /usr/include/{csv.h,nlohmann,utf8proc.h} /usr/lib/x86_64-linux-gnu/lib{csv,utf8proc}.a build-kit/
g++ -std=c++20 -Imodel -M model/stats/distributions.cpp | grep -oP '/usr/include/\Kboost/\S+' |
    tar --directory /usr/include --create --files-from - | tar --directory build-kit --extract
cp -r /usr/include/boost/config build-kit/boost/ # Another compiler reads other files of it.
tar --create --gzip --file build-kit/cnm-device-kit.tar.gz --transform 's,^,cnm-device-kit/,' \
    build.sh CMakeLists.txt CMakePresets.json cmake scripts model build-kit/{boost,nlohmann,*.h,*.a} \
    tests/{bench,device,support} tests/data/{format1/features,toy,vision} \
    resources/{int8,names,paper,recipes,tagger.json,adapters/starter-*} \
    resources/models/{cnm,cnm-aoa,classical,classical-soft}
echo "$PWD/build-kit/cnm-device-kit.tar.gz"
