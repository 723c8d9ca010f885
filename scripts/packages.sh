# shellcheck shell=bash disable=SC2034
# The Debian packages that each job needs, and `need`, which installs those that are missing.

# Cross builds fetch these for their architecture too.
agent_libraries=(libboost-dev libcli11-dev libfmt-dev libpugixml-dev libyaml-cpp-dev libzstd-dev zlib1g-dev)
build_packages=(
    g++ cmake ninja-build ccache pkg-config
    "${agent_libraries[@]}"
    libdw-dev libelf-dev libiberty-dev libprotozero-dev libtraceevent-dev nlohmann-json3-dev
    esbuild libjs-chart.js
    libncurses-dev libmicrohttpd-dev
    libgtest-dev libgmock-dev
)
test_packages=(
    python3 python3-pytest python3-pytest-xdist binutils util-linux procps zstd clang lld dwz libdebuginfod1
    iproute2 openssh-client openssh-server tmux
    qemu-system-arm rustc g++-12-multilib libc++-dev libc++abi-dev
    chromium chromium-driver python3-selenium fonts-dejavu-core
    make dpkg-dev file groff-base bash-completion
)
declare -A cross_compilers=([arm64]=g++-aarch64-linux-gnu [armhf]=g++-arm-linux-gnueabihf)
rig_packages=(qemu-system-arm cpio kmod device-tree-compiler xz-utils)
full_test_packages=(
    linux-perf xz-utils liblzma-dev time debuginfod systemd nodejs gcc-i686-linux-gnu libc6-dev-i386-cross
    zsh fish tcsh golang-go
)
# llvm has the symbolizer, without which a report names no function.
fuzz_packages=(clang libclang-rt-dev lld llvm python3 python3-pytest python3-pytest-xdist)
lint_packages=(git clang clang-format clang-tidy shellcheck)

need() {
    local package missing=() as_root=()
    if ! command -v dpkg-query >/dev/null; then
        echo "dev: this is not Debian, so nothing is installed. It needs the like of: $*" >&2
        return
    fi
    for package; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} != 0)) || return 0
    echo "dev: installing ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}" >/dev/null
}

# PACKAGE: unpacks it into .cache/PACKAGE. Installing a server would start it, on every interface and at each boot.
unpack() {
    local folder=$PWD/.cache/$1
    [[ ! -d $folder ]] && command -v apt-get >/dev/null || return 0
    echo "dev: unpacking $1 into $folder" >&2
    rm -rf "$folder.part"
    mkdir -p "$folder.part"
    (cd "$folder.part" && apt-get -qq -o "APT::Sandbox::User=$(id -un)" download "$1" && dpkg -x ./*.deb root)
    mv "$folder.part/root" "$folder"
    rm -r "$folder.part"
}
