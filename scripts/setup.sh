# shellcheck shell=bash
# Shared by the scripts beside it: installs what is missing, and says so first.

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Takes Debian package names. Other systems are told what to look for.
need_packages() {
    [ "$(uname)" = Linux ] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu. If something is missing, install your system's: $*" >&2
        return 0
    fi
    local package missing=()
    for package; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing with apt-get, as root (through sudo if need be): ${missing[*]}" >&2
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_rust() {
    PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
    command -v cargo >/dev/null && return 0
    echo "Installing Rust for this user, with rustup" >&2
    need_packages curl
    curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal --no-modify-path
}

# A linker, a C++ compiler and an assembler for OpenH264, a Vulkan driver, and the libraries that the
# window loads as it opens.
# shellcheck disable=SC2034
TOY_PACKAGES=(ca-certificates gcc g++ nasm libc6-dev pkgconf libvulkan1 mesa-vulkan-drivers libx11-6 libx11-xcb1 libxcb1
    libxcursor1 libxi6 libxkbcommon0 libxkbcommon-x11-0 libwayland-client0)
# The GL backend, and the display servers, sound server and fonts that the tests run against.
# shellcheck disable=SC2034
TEST_PACKAGES=(libegl1 libegl-mesa0 libgl1-mesa-dri libgles2 ffmpeg procps xvfb xauth xdotool
    xserver-xorg-core xserver-xorg-video-dummy openbox weston sway grim xscreensaver x11-utils
    x11-xserver-utils libfontconfig1 fonts-noto-cjk fonts-noto-core fonts-dejavu-core fonts-dejavu-extra
    pulseaudio pulseaudio-utils)
