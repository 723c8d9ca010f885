#!/usr/bin/env bash
# Makes v1 a copy of today's ABI, and of the examples that need nothing else. After the first release v1 never changes.
set -euo pipefail
cd "$(dirname "$0")"
sdk=../../sdk

rm -rf v1
mkdir -p v1/include/gharial v1/examples
cp -r $sdk/include/gharial/{abi.h,abi} v1/include/gharial
cp -r $sdk/examples/{npu,open_files,sockets} v1/examples
rm v1/examples/*/CMakeLists.txt
