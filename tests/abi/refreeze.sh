#!/usr/bin/env bash
# Makes v1 a copy of today's ABI, of the examples, and of the libraries that programs compile in. After the first
# release v1 never changes.
set -euo pipefail
cd "$(dirname "$0")"
sdk=../../sdk

rm -rf v1
mkdir -p v1/include/gharial v1/examples
cp -r $sdk/include/gharial/{abi.h,abi,annotate.h,sampler.h,annotate} v1/include/gharial
cp -r $sdk/examples/{npu,open_files,sockets} v1/examples
cp -r $sdk/{annotate,sampler} v1
rm -r v1/{examples/*,annotate,sampler}/CMakeLists.txt v1/sampler/preload*
# These are built against each later SDK, and so keep their CMake files.
cp -r $sdk/examples/{entropy,nvidia} v1/examples
