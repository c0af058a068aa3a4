# shellcheck shell=bash
# Shared by the scripts in this folder.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034 # used by the scripts that source this file
build_packages=(gcc libc6-dev meson ninja-build python3 opencl-c-headers uthash-dev libjsmn-dev
    libxxhash-dev)
# shellcheck disable=SC2034
mingw_packages=(gcc-mingw-w64-x86-64-win32 gcc-mingw-w64-i686-win32 llvm)
checked=(-Dtests=true -Dwerror=true)
venv=$root/build/venv

say() {
    printf '== %s\n' "$*" >&2
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        say "This needs root, and there is no sudo. As root, run: $*"
        return 1
    fi
}

# Installs the Debian packages that are missing. Elsewhere it only names them.
need_packages() {
    local package missing=()

    if ! command -v apt-get >/dev/null; then
        say "This system has no apt-get, so nothing is installed. By their Debian names, it needs:"
        say "  $*"
        say "Fedora: gcc meson python3 opencl-headers uthash-devel pocl"
        say "Arch:   gcc meson python opencl-headers uthash pocl"
        say "Alpine: build-base meson python3 opencl-headers uthash-dev pocl"
        return
    fi
    for package; do
        [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -cx installed)" != 0 ] ||
            missing+=("$package")
    done
    [ ${#missing[@]} != 0 ] || return 0
    say "Installing with apt-get: ${missing[*]}"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output

    output=$("$@" 2>&1) || {
        printf '%s\n' "$output" >&2
        return 1
    }
}

# conda_prefix NAME ARGUMENT... installs from conda-forge into build/conda-NAME, once. It fails if
# there is no micromamba.
conda_prefix() {
    local folder=$root/build/conda-$1

    shift
    [ "$(cat "$folder/.installed" 2>/dev/null)" != "$*" ] || return 0
    command -v micromamba >/dev/null || return 1
    say "Installing into ${folder#"$root"/} from conda-forge: $*"
    rm -rf "$folder"
    quietly micromamba create -y -p "$folder" -c conda-forge "$@" && echo "$*" >"$folder/.installed"
}

# build NAME MESON [OPTION...] builds into build/NAME.
build() {
    local folder=$root/build/$1 meson=$2

    say "Building build/$1"
    shift 2
    if [ "$(cat "$folder/.setup" 2>/dev/null)" != "$meson $*" ]; then
        rm -rf "$folder"
        quietly "$meson" setup "$folder" "$root" "$@"
        echo "$meson $*" >"$folder/.setup"
    fi
    quietly ninja -C "$folder"
}

# python_environment FOLDER REQUIREMENTS... makes one, and again whenever those files change.
python_environment() {
    local folder=$1 wanted

    shift
    wanted=$(grep -hv '^#' "$@")
    [ "$(cat "$folder/requirements.txt" 2>/dev/null)" != "$wanted" ] || return 0
    say "Installing into ${folder#"$root"/} with pip: $(xargs <<<"$wanted")"
    rm -rf "$folder"
    /usr/bin/python3 -m venv "$folder"
    quietly "$folder/bin/pip" install -r <(echo "$wanted")
    "$folder/bin/python" "$root/tests/support/wheel_pocl.py" "$folder"
    echo "$wanted" >"$folder/requirements.txt"
}

need_venv() {
    python_environment "$venv" "$root/tests/requirements.txt"
}

build_with_asan() {
    CC=clang build asan "$venv/bin/meson" "${checked[@]}" -Doptimization=1 -Db_lundef=false \
        -Db_sanitize=address,undefined -Dc_args=-fno-sanitize-recover=all -Dfuzzers=true
}

# As a packager would build it without its features, with what `meson test` needs.
build_small() {
    build small meson -Dwerror=true -Dtrace=disabled -Disolation=disabled \
        -Dprobe=disabled -Dfallback=disabled -Dtools=disabled
    quietly ninja -C "$root/build/small" meson-test-prereq
}

# Both libraries, installed with a sysconfdir of their own, in a prefix that has since been moved.
build_installed() {
    mkdir -p "$root/build/headers"
    ln -sfn /usr/include/CL "$root/build/headers/CL"
    build both meson -Dwerror=true -Doptimization=0 --default-library=both --libdir=lib \
        --prefix=/first --sysconfdir=/proc/self/cwd/etc -Dpkgconfig.relocatable=true \
        -Dopencl_headers="$root/build/headers"
    rm -rf "$root/build/both/"{first,prefix}
    quietly meson install -C "$root/build/both" --destdir "$root/build/both"
    mv "$root/build/both/"{first,prefix}
}
