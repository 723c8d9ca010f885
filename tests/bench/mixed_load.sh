#!/bin/sh
# Real programs, two at a time: a compiler, and Python followed by a pipeline of small tools.
set -eu
cd "$(dirname "$0")/../.."
c++ -std=c++20 -O2 -I. -Isdk/include -c core/config/values.cpp -o /dev/null &
/usr/bin/python3 -c '
import ast, pathlib
for path in sorted(pathlib.Path(ast.__file__).parent.glob("*.py"))[:80]:
    ast.unparse(ast.parse(path.read_bytes()))'
find /usr/include/c++ -type f -print0 | xargs -0 cat | tr -cs 'A-Za-z_' '\n' | sed -n 1,1000000p | sort | gzip >/dev/null
wait
