#!/usr/bin/env bash
# sysroot.sh ARCH: unpacks the agent's libraries for arm64 or armhf into the user's cache, where the toolchain files
# look for them. The cross compiler brings libc and libstdc++.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
# shellcheck source=scripts/foreign_apt.sh
source scripts/foreign_apt.sh

if [[ $# != 1 || ! $1 =~ ^(arm64|armhf)$ ]]; then
    echo "usage: scripts/sysroot.sh arm64|armhf" >&2
    exit 2
fi
sysroot=$gharial_cache/sysroot-$1
mkdir -p "$sysroot"
exec 9>"$sysroot.lock"
flock 9

# Packages are only ever added, so checkouts that want different ones can share the folder.
missing=()
for package in "${agent_libraries[@]}"; do
    grep -qsxF "$package" "$sysroot/packages" || missing+=("$package")
done
((${#missing[@]} != 0)) || exit 0

echo "dev: fetching ${missing[*]} into $sysroot" >&2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
foreign_update "$1" "$work"
dependencies=$(foreign_depends "${missing[@]}" | awk '!/^(libc6|libc-|libstdc\+\+|libgcc)/')
mapfile -t packages < <(printf '%s\n' "${missing[@]}" "$dependencies" | grep . | sort -u)
foreign_unpack "$sysroot" "${packages[@]}"

# An absolute link would lead to this machine's own files.
find "$sysroot" -type l -lname '/*' -print0 | while IFS= read -r -d '' link; do
    ln -sfnr "$sysroot$(readlink "$link")" "$link"
done
printf '%s\n' "${missing[@]}" >>"$sysroot/packages" # last: marks them as complete
