#!/usr/bin/env bash
# record.sh VERSION: makes that folder's captures from its configuration, and stores today's report of each.
# It needs root and a build. After the version's release its folder never changes.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
if [[ -z ${GHARIAL_IN_NAMESPACES:-} ]]; then
    GHARIAL_IN_NAMESPACES=1 exec unshare --mount --uts "$0" "$@"
fi
version=$here/${1:?usage: record.sh VERSION}
build=$(realpath "${GHARIAL_BUILD:-$here/../../build}")

# So that no capture names the machine that made it.
hostname board
mount -t tmpfs none /opt
mkdir /opt/bin /opt/out
for program in three_quarters calls_and_marks annotated faults_and_naps; do
    strip --strip-debug -o "/opt/bin/$program" "$build/tests/programs/$program"
done
cp "$build/lib/gharial/libgharial-sampler.so" /opt/bin
cp -r "$version" /opt/config
export PATH=/opt/bin:$PATH GHARIAL_RUNTIME_DIR=/opt/run
cd /opt/out

record() {
    "$build/bin/gharial" record --board /opt/config/board.yaml "$@"
}
for session in plain compressed flight rotated; do
    record --session "/opt/config/$session.yaml"
done
record -o from_xml.apc --session /opt/config/session.xml --session /opt/config/configuration.xml
GHARIAL_SAMPLER_OUTPUT=run.sampler LD_PRELOAD=/opt/bin/libgharial-sampler.so three_quarters 50

rm -rf "$version/captures"
mkdir "$version/captures"
cp -r plain.apc compressed.apc flight-1.apc rotated-000002.apc from_xml.apc run.sampler "$version/captures"
cd "$version/captures"
mkdir -p sysroot/opt/bin
cp /opt/bin/three_quarters sysroot/opt/bin
for capture in *.apc *.sampler; do
    "$build/bin/gharial" report --json --sysroot sysroot "$capture" >"$capture.json"
done
# Only the machine that made a capture can name the functions of its vdso.
if grep -l '\[vdso\]' ./*.json; then
    echo "record.sh: those have samples in the vdso; run it again" >&2
    exit 1
fi
