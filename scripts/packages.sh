# Sourced by the other scripts: moves to the project's root, and installs what they lack.

cd "$(dirname "$0")/.."

say() { echo "==> $*" >&2; }

BUILD_PACKAGES="gcc libc6-dev pkg-config libasound2-dev libudev-dev"
CROSS_PACKAGES="gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user"
WINDOW_PACKAGES="libx11-6 libxi6 libxkbcommon0 libgl1 libglx-mesa0 libgl1-mesa-dri"
TEST_PACKAGES="$BUILD_PACKAGES $WINDOW_PACKAGES xvfb xauth xdotool x11-xkb-utils python3 iproute2 util-linux
    mount bubblewrap chromium chromium-driver socat zbar-tools imagemagick nodejs"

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

CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/latehome

# Installs the named conda-forge packages in the user's cache, under NAME, and puts them first on the path.
need_conda() {
    local folder=$CACHE/$1
    if [ ! -f "$folder/installed" ]; then
        command -v micromamba >/dev/null || { say "This needs micromamba, to install ${*:2}"; exit 1; }
        say "Installing ${*:2} in $folder"
        micromamba create -q -y -p "$folder" -c conda-forge "${@:2}" >/dev/null
        touch "$folder/installed"
    fi
    PATH=$folder/bin:$PATH
}

# The oldest Rust that the project supports.
RUST=1.94.0

# Puts conda-forge's build of that Rust first on the path, as the toolchain NAME with the named parts.
need_conda_rust() {
    local parts=("${@:2}")
    command -v micromamba >/dev/null || { say "This needs rustup or micromamba, to fetch Rust for other targets"; exit 1; }
    need_conda "rust-$RUST-$1" rust=$RUST "${parts[@]/%/=$RUST}"
}

WASM=wasm32-unknown-unknown

# Makes sure that cargo can build for browsers: as it is, by rustup, or with conda-forge's Rust.
need_wasm_target() {
    [ ! -d "$(rustc --print target-libdir --target $WASM)" ] || return 0
    if command -v rustup >/dev/null && rustup target add $WASM >/dev/null 2>&1; then return; fi
    need_conda_rust web rust-std-$WASM
}

WINDOWS=x86_64-pc-windows-gnu

# Runs `cargo build` for Windows, with the standard library from rustup or else from its source.
build_for_windows() (
    need_packages gcc-mingw-w64-x86-64-win32
    if ! { command -v rustup && rustup target add $WINDOWS; } >/dev/null 2>&1; then
        need_conda_rust source rust-src
        export RUSTC_BOOTSTRAP=1
        set -- -Zbuild-std "$@"
    fi
    cargo build --locked --target $WINDOWS "$@"
)

# Builds the page, and has cargo put it inside the programs from here on.
need_page() {
    LATEHOME_WEB=$(scripts/build-page) || return
    export LATEHOME_WEB
}

# Every script picks the same packages, since another choice would change features, and build them again.
cargo_test() { cargo test --locked --workspace --exclude latehome-fuzz "$@"; }

# Installs the named Python packages in a virtual environment, and puts that first on the path.
need_python() {
    need_packages python3 python3-venv
    [ -x "$TARGET_DIR/venv/bin/pip" ] || python3 -m venv "$TARGET_DIR/venv"
    PATH=$TARGET_DIR/venv/bin:$PATH
    pip install --quiet --disable-pip-version-check "$@"
}

# The versions of its libraries with which the Python package is checked.
PYTHON_LIBRARIES="gymnasium==1.4.0 numpy==2.4.6 pettingzoo==1.28.0"

command -v cargo >/dev/null || { say "Rust is missing: install 1.94 or later from https://rustup.rs"; exit 1; }
TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}
