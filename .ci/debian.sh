# What the other scripts here ask of Debian. They read this file with `source`.

# Installs packages on the system, unless they are all there.
install_packages() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    local as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        "$@" >/dev/null
}

# Runs apt-get with its lists and downloads in a folder, the first argument, so that it can fetch
# sources, or another processor's packages, and leave the system as it was.
apt_in() {
    mkdir -p "$1"/{lists,archives}/partial
    touch "$1/status"
    apt-get -qq -o Dir::Cache="$1" -o Dir::State::Lists="$1/lists" -o Dir::State::Status="$1/status" \
        -o APT::Sandbox::User="$(id -un)" "${@:2}"
}
