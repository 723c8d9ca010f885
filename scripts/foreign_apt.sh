# shellcheck shell=bash
# Debian's packages for another architecture, from this machine's apt sources. Needs no root, and leaves the
# machine's package database alone.

# shellcheck disable=SC2034 # for the scripts that source this
gharial_cache=${XDG_CACHE_HOME:-$HOME/.cache}/gharial

# ARCH FOLDER: reads that architecture's package lists into FOLDER, for the functions below.
foreign_update() {
    mkdir -p "$2"/{lists/partial,cache}
    : >"$2/status"
    foreign_state=$2
    foreign_options=(-o "APT::Architecture=$1" -o "APT::Architectures=$1"
        -o "Dir::State::Lists=$2/lists" -o "Dir::State::status=$2/status"
        -o "Dir::Cache=$2/cache" -o "APT::Sandbox::User=$(id -un)" -o Acquire::Retries=3)
    apt-get -qq "${foreign_options[@]}" update
}

# PACKAGE...: prints what they depend on directly.
foreign_depends() {
    LC_ALL=C apt-cache "${foreign_options[@]}" depends "$@" | awk '$1 == "Depends:" && $2 !~ /^</ {print $2}'
}

# FOLDER PACKAGE...: unpacks them there, and runs none of their scripts.
foreign_unpack() {
    local debs file
    debs=$(mktemp -d "$foreign_state/debs.XXXXXX")
    (cd "$debs" && apt-get -qq "${foreign_options[@]}" download "${@:2}")
    for file in "$debs"/*.deb; do
        dpkg -x "$file" "$1"
    done
}
