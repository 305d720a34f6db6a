# shellcheck shell=bash
# Shared by the scripts that test for other platforms from Linux. Source it at the checkout's root.

# shellcheck source=scripts/setup.sh
. scripts/setup.sh

TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/liquide-tools

# Takes a folder, then the conda-forge packages to install in it.
need_conda_packages() {
    local folder=$1
    shift
    [ "$(cat "$folder/installed" 2>/dev/null)" != "$*" ] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "Install micromamba (https://mamba.readthedocs.io) to get these from conda-forge: $*" >&2
        exit 1
    fi
    echo "Installing from conda-forge, in $folder: $*" >&2
    rm -rf "$folder"
    micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@"
    echo "$*" >"$folder/installed"
}

# Takes a target triple. Where rustup cannot add it, conda-forge's Rust takes over.
need_target() {
    need_packages ca-certificates gcc libc6-dev
    need_rust
    [ ! -d "$(rustc --print target-libdir --target "$1")" ] || return 0
    timeout 300 rustup target add "$1" && return 0

    # conda-forge has no standard library for macOS at 1.95, and none for MinGW at all.
    need_conda_packages "$TOOLS/rust" rust=1.96 rust-src rust-std-aarch64-apple-darwin \
        rust-std-wasm32-unknown-unknown
    PATH=$TOOLS/rust/bin:$PATH
    if [ ! -d "$(rustc --print target-libdir --target "$1")" ]; then
        export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_unwind
    fi
}

# Takes a cargo command, a target triple and further arguments. It builds in target/cross, with no
# optimisation and no debug info, because compiling takes far longer than these short runs.
cross_cargo() {
    cargo "$1" --locked --target "$2" --target-dir target/cross \
        --config 'profile.dev.package."*".opt-level=0' --config profile.dev.debug=false "${@:3}"
}
