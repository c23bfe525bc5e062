# Installs what a bare Linux machine lacks. Sourced by the scripts beside it.

has() {
    command -v "$1" > /dev/null 2>&1
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

has_library() {
    PATH="$PATH:/sbin:/usr/sbin" ldconfig -p 2> /dev/null | grep -qF "$1"
}

apt_install() {
    # One source that cannot be reached should not stop an install from the others.
    as_root apt-get update -qq || true
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
} >&2

has_vulkan_driver() {
    [ -z "${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-}" ] || return 0
    for manifest in /usr/share/vulkan/icd.d/* /usr/local/share/vulkan/icd.d/* /etc/vulkan/icd.d/*; do
        if [ -f "$manifest" ]; then
            has_library libvulkan.so.1
            return
        fi
    done
    return 1
}

# Debian 12's own Mesa runs these shaders 3.5 times slower than the one in its backports.
add_bookworm_backports() {
    as_root apt-get update -qq || true
    sources=$(apt-get indextargets --format '$(RELEASE) $(REPO_URI)' 'Origin: Debian' 'Identifier: Packages'
        apt-get indextargets --format '$(RELEASE) $(REPO_URI)' 'Origin: Debian Backports')
    echo "$sources" | grep -q '^bookworm-backports ' && return
    mirror=$(echo "$sources" | sed -n 's/^\(bookworm\|stable\|oldstable\) //p' | head -n 1)
    [ -n "$mirror" ] || return 1
    echo "Adding bookworm-backports, from the same mirror, to apt's sources."
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror bookworm-backports main" |
        as_root tee /etc/apt/sources.list.d/bookworm-backports.list > /dev/null
} >&2

install_mesa() {
    if has apt-get; then
        if grep -qx 'VERSION_CODENAME=bookworm' /etc/os-release && add_bookworm_backports; then
            apt_install -t bookworm-backports mesa-vulkan-drivers libvulkan1 && return
        fi
        apt_install mesa-vulkan-drivers libvulkan1
    elif has dnf; then
        as_root dnf install -y mesa-vulkan-drivers vulkan-loader
    elif has pacman; then
        as_root pacman -S --needed --noconfirm vulkan-swrast vulkan-icd-loader
    else
        return 1
    fi
} >&2

ensure_vulkan_driver() {
    if [ "$(uname -s)" != Linux ] || has_vulkan_driver; then
        return
    fi
    echo "No Vulkan driver was found. Installing Mesa's, which can also run the shaders on the CPU." >&2
    install_mesa || echo "That failed. If madding finds no adapter, install your system's Mesa Vulkan drivers." >&2
}

has_gpu() {
    for node in /dev/dri/renderD* /dev/nvidia0 /dev/dxg; do
        [ -e "$node" ] && return
    done
    return 1
}

# With no GPU, most of a test's time goes into compiling shaders, and Mesa 26 does that several times as fast as Mesa 25.
# This puts conda-forge's build under target/ and chooses it, if micromamba is at hand and no driver has been named.
prefer_recent_lavapipe() {
    if [ "$(uname -s)" != Linux ] || [ -n "${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-}" ] || has_gpu; then
        return 0
    fi
    manifest=$PWD/target/lavapipe/share/vulkan/icd.d/lvp_icd.$(uname -m).json
    if [ ! -f "$manifest" ] && has micromamba; then
        micromamba create --yes --quiet --prefix "$PWD/target/lavapipe" --channel conda-forge 'mesa-lavapipe>=26.2' >&2 || true
    fi
    if [ -f "$manifest" ]; then
        export VK_DRIVER_FILES="$manifest"
    else
        echo "Using the system's driver. If that is Mesa 25 or older, the tests take several times as long." >&2
    fi
}

# Unoptimised, lavapipe compiles a kernel in half the time and runs it 1.6 times as long, which suits short runs.
# An empty GALLIVM_PERF keeps the optimiser.
compile_shaders_quickly() {
    export GALLIVM_PERF="${GALLIVM_PERF-nopt}"
}

# Runs one of cargo's commands with the packages and features of the tests, so that no dependency is built twice.
cargo_as_tested() {
    verb=$1
    shift
    cargo "$verb" --locked --workspace --all-features "$@"
}

# Builds the bindings' libraries. With an example among the targets, dependencies have the features that tests give them.
build_bindings_as_tested() {
    cargo_as_tested build --quiet --lib --example game_loop
}

# Prints the state hash that every binding's test must come to.
hash_of_example_game() {
    "${CARGO_TARGET_DIR:-target}/debug/examples/game_loop" | sed -n 's/^The state hash is //p'
}

# Builds tools/shader_checks, and replaces this shell with it.
exec_shader_checks() {
    root=$(dirname "$0")/..
    cargo_as_tested build --quiet --manifest-path "$root/Cargo.toml" --example shader_checks
    exec "${CARGO_TARGET_DIR:-$root/target}/debug/examples/shader_checks" "$@"
}

# Prints the path of the manifest of RADV, Mesa's driver for AMD GPUs.
radv_manifest() {
    for folder in /usr/share/vulkan/icd.d /usr/local/share/vulkan/icd.d; do
        for manifest in "$folder/radeon_icd.json" "$folder/radeon_icd.$(uname -m).json"; do
            [ -f "$manifest" ] && echo "$manifest" && return
        done
    done
    return 1
}

ensure_radv() {
    radv_manifest > /dev/null && has_library libvulkan.so.1 && return
    echo "This needs RADV, Mesa's Vulkan driver for AMD GPUs." >&2
    if has pacman; then as_root pacman -S --needed --noconfirm vulkan-radeon vulkan-icd-loader; else install_mesa; fi
    radv_manifest > /dev/null
}

# Prints the path of Chromium or Chrome.
find_chromium() {
    if [ -n "${CHROMIUM:-}" ]; then
        echo "$CHROMIUM"
    else
        command -v chromium || command -v chromium-browser || command -v google-chrome
    fi
}

ensure_chromium() {
    find_chromium > /dev/null && return
    echo "This needs Chromium or Chrome, on PATH or named in CHROMIUM." >&2
    has apt-get && apt_install chromium
}

# Where it cannot be installed, the check that needs it finds that it is not loaded.
ensure_validation_layer() {
    if [ -n "${VK_LAYER_PATH:-}" ] || has_library libVkLayer_khronos_validation.so; then
        return
    fi
    echo "This needs Vulkan's validation layer." >&2
    if has apt-get; then
        apt_install vulkan-validationlayers
    fi
}

# What winit loads to open a window on X11.
ensure_window_libraries() {
    if ! has apt-get || { has_library libxkbcommon-x11.so && has_library libXcursor.so && has_library libXi.so &&
        has_library libX11-xcb.so; }; then
        return
    fi
    echo "Installing the libraries that a window needs." >&2
    apt_install libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 || true
}

# One test opens the real window, on a display of its own.
ensure_virtual_display() {
    [ "$(uname -s)" = Linux ] || return 0
    ensure_window_libraries
    if has Xvfb && has xdotool; then
        return
    fi
    echo "The test of the window needs Xvfb and xdotool." >&2
    if has apt-get; then
        apt_install xvfb xdotool || true
    fi
}

# Has the tools that build, test and lint the Python package. They need Python 3.11 or newer.
enter_python_environment() {
    python3 -c 'import ensurepip' 2> /dev/null || apt_install python3 python3-venv
    has git || apt_install git
    [ -x target/python/bin/pip ] || python3 -m venv target/python
    export PATH="$PWD/target/python/bin:$PATH" PIP_DISABLE_PIP_VERSION_CHECK=1
    pip install --quiet --requirement bindings/python/tests/requirements.txt
}

ensure_mono() {
    has mcs && has mono && return
    echo "This needs Mono and its compiler." >&2
    has apt-get && apt_install mono-mcs mono-runtime libmono-system-core4.0-cil
}

# Sets GODOT. Debian 12 has only Godot 3, so this unpacks unstable's Godot 4 and its libraries, and installs nothing.
ensure_godot() {
    [ -z "${GODOT:-}" ] || return 0
    folder=$PWD/target/godot
    GODOT=$folder/godot
    [ ! -x "$GODOT" ] || return 0
    ! has apt-get || as_root apt-get update -qq >&2 || true
    mirror=$(apt-get indextargets --format '$(RELEASE) $(REPO_URI)' 'Origin: Debian' 2> /dev/null |
        awk '!/security/ { print $2; exit }')
    if [ -z "$mirror" ]; then
        echo "This needs Godot 4.6 or newer. Name it in GODOT." >&2
        return 1
    fi
    mkdir -p "$folder/lists/partial" "$folder/archives/partial" "$folder/root"
    : > "$folder/status"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" > "$folder/sources.list"
    for step in update 'install --yes --download-only --no-install-recommends godot'; do
        # shellcheck disable=SC2086
        apt-get -qq -o Dir::Etc::SourceList="$folder/sources.list" -o Dir::Etc::SourceParts=- \
            -o Dir::State::Lists="$folder/lists" -o Dir::State::status="$folder/status" -o Dir::Cache="$folder" \
            -o APT::Sandbox::User="$(id -un)" -o Debug::NoLocking=1 -o APT::Keep-Downloaded-Packages=true \
            -o Acquire::IndexTargets::deb::DEP-11::DefaultEnabled=false $step >&2
    done
    for package in "$folder"/archives/*.deb; do dpkg-deb --extract "$package" "$folder/root"; done
    # Its libraries need their own C library, and so their own loader. The Vulkan driver is the system's.
    triplet=$(uname -m)-linux-gnu
    libraries=$folder/root/usr/lib/$triplet
    printf '#!/bin/sh\nexec "%s" --library-path "%s" "%s" "$@"\n' "$(echo "$libraries"/ld-linux*.so.?)" \
        "$libraries:$libraries/pulseaudio:/usr/lib/$triplet" "$folder/root/usr/bin/godot" > "$GODOT"
    chmod +x "$GODOT"
}
