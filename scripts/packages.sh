# Sourced by the other scripts: moves to the project's root, and installs what they lack.

cd "$(dirname "$0")/.."

say() { echo "==> $*" >&2; }

BUILD_PACKAGES="gcc libc6-dev pkg-config libasound2-dev libudev-dev"
WINDOW_PACKAGES="libx11-6 libxi6 libxkbcommon0 libgl1 libglx-mesa0 libgl1-mesa-dri"

# Installs those of the named Debian packages that are missing. Elsewhere it only names them.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        [ "$(uname)" != Linux ] || say "Not a Debian system: make sure that you have the equivalents of $*"
        return
    fi
    local package missing=() sudo=()
    for package; do
        [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -cx installed)" != 0 ] ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if [ "$(id -u)" != 0 ]; then
        command -v sudo >/dev/null || { say "Please run as root: apt-get install ${missing[*]}"; exit 1; }
        sudo=(sudo)
    fi
    say "Installing system packages: ${missing[*]}"
    "${sudo[@]}" apt-get update -qq >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# The oldest Rust that the project supports.
RUST=1.94.0

# Puts conda-forge's build of that Rust first on the path, as the toolchain NAME with the named parts.
need_conda_rust() {
    command -v micromamba >/dev/null || { say "This needs rustup or micromamba, to fetch Rust for other targets"; exit 1; }
    local toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/latehome/rust-$RUST-$1 parts=("${@:2}")
    if [ ! -f "$toolchain/installed" ]; then
        say "Installing Rust $RUST in $toolchain"
        micromamba create -q -y -p "$toolchain" -c conda-forge rust=$RUST "${parts[@]/%/=$RUST}" >/dev/null
        touch "$toolchain/installed"
    fi
    PATH=$toolchain/bin:$PATH
}

command -v cargo >/dev/null || { say "Rust is missing: install 1.94 or later from https://rustup.rs"; exit 1; }
TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}
