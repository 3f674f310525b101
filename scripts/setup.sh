# shellcheck shell=bash
# Functions that install what is missing. Sourced by build.sh and .ci/run, from the project's root.

# shellcheck disable=SC2034
BUILD_PACKAGES=(
    ca-certificates ccache cmake fonts-dejavu-core g++ libcli11-dev libexiv2-dev libgif-dev libgl-dev libheif-dev
    libjpeg-dev libopencv-core-dev libopencv-imgproc-dev libqcustomplot-dev libqt6sql6-sqlite libqt6svg6
    libsentencepiece-dev libutf8proc-dev ninja-build nlohmann-json3-dev python3-pip qt6-base-dev
    qt6-image-formats-plugins qt6-qpa-plugins qt6-svg-dev unzip zlib1g-dev
)
LIBTORCH_HOME="${XDG_CACHE_HOME:-$HOME/.cache}/cnm-studio/libtorch-2.11.0"

fail() {
    echo "$*" >&2
    exit 1
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so no packages are installed. The build needs: $*" >&2
        return
    fi
    local missing=() package as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing system packages: ${missing[*]}" >&2
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "That needs root. Run as root: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    # One stale third-party source fails the update but need not stop the install.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# unpack_wheels LIST DESCRIPTION: downloads the wheels in LIST, checks their checksums, and unpacks their libraries and
# headers. The marker is written last, so an interrupted run is done again.
unpack_wheels() {
    local marker downloads wheel tag platforms=()
    marker="$LIBTORCH_HOME/.$(basename "$1" .txt)-done"
    [[ -e $marker ]] && return
    [[ $(uname -m) == x86_64 ]] || fail "The pinned LibTorch is for x86-64. Set CNM_LIBTORCH to your own."
    echo "Downloading $2 into $LIBTORCH_HOME" >&2
    downloads="$LIBTORCH_HOME/downloads"
    mkdir -p "$downloads"
    for tag in manylinux_2_{28,27,25,18}_x86_64 manylinux2014_x86_64; do
        platforms+=(--platform "$tag")
    done
    # Only the C++ part is used, so the wheel's Python version need not be this machine's.
    TMPDIR="$downloads" python3 -m pip download --no-cache-dir --no-deps --require-hashes --only-binary=:all: \
        --python-version 3.11 "${platforms[@]}" --dest "$downloads" --requirement "$1" >&2 ||
        fail "The download failed. Check the network and run this again, or set CNM_LIBTORCH to your own LibTorch."
    for wheel in "$downloads"/*.whl; do
        if [[ $(basename "$wheel") == torch-* ]]; then
            unzip -qo "$wheel" 'torch/lib/*' 'torch/include/*' -d "$LIBTORCH_HOME"
        else
            unzip -qo "$wheel" 'nvidia/*.so*' -d "$LIBTORCH_HOME"
        fi
        mkdir -p "$LIBTORCH_HOME/licences"
        unzip -qoj "$wheel" '*.dist-info/*' -x '*/RECORD' '*/WHEEL' -d "$LIBTORCH_HOME/licences/$(basename "$wheel" | cut -d- -f1)"
    done
    rm -r "$downloads"
    touch "$marker"
}

has_nvidia_driver() {
    [[ -e /proc/driver/nvidia/version || -e /usr/lib/wsl/lib/libcuda.so.1 ]]
}

# The folder of this Python's PyTorch, or nothing.
installed_pytorch() {
    python3 -c 'import importlib.util as i; print(i.find_spec("torch").submodule_search_locations[0])' 2>/dev/null || true
}

install_libtorch() {
    [[ -n ${CNM_LIBTORCH:-} ]] && return
    unpack_wheels scripts/libtorch-wheels.txt "LibTorch (550 MB)"
    if has_nvidia_driver; then
        unpack_wheels scripts/cuda-wheels.txt "NVIDIA's CUDA libraries (about 2 GB)"
    fi
}
