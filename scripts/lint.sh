#!/usr/bin/env bash
# `./dev lint [--fix]`: every formatter and linter, over all code.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

files() {
    git ls-files --cached --others --exclude-standard -z -- "$@"
}

# Debian 12 has no ruff, so it comes from conda-forge where micromamba is at hand.
lint_python() {
    PATH=$PATH:$PWD/.cache/ruff/bin
    if ! command -v ruff >/dev/null && command -v micromamba >/dev/null; then
        micromamba create --quiet --yes --prefix "$PWD/.cache/ruff" --channel conda-forge 'ruff=0.16' >/dev/null
    fi
    if ! command -v ruff >/dev/null; then
        echo "dev: neither ruff nor micromamba is installed, so flake8 checks the Python" >&2
        need flake8
        files '*.py' | xargs -0 flake8 --max-line-length 120 --extend-ignore E203
    elif $fix; then
        ruff format --quiet .
        ruff check --quiet --fix .
    else
        ruff format --check .
        ruff check .
    fi
}

# --check or --write. Debian 12's eslint is too old to parse the page, so the tools come from npm, by its lock file.
lint_page() (
    command -v npm >/dev/null || need npm
    cd tools/html
    if ! cmp --quiet package-lock.json node_modules/.installed; then
        npm ci --silent --ignore-scripts --no-audit --no-fund
        cp package-lock.json node_modules/.installed
    fi
    node_modules/.bin/prettier --log-level warn "$1" ./*.js page/*.js page/*.css
    node_modules/.bin/eslint --max-warnings 0 .
    node_modules/.bin/tsc --project .
)

fix=false
format_flags=(--dry-run --Werror)
if [[ ${1:-} == --fix ]]; then
    fix=true
    format_flags=(-i)
fi

need "${build_packages[@]}" "${lint_packages[@]}"
files '*.c' '*.h' '*.cpp' '*.hpp' | xargs -0 clang-format "${format_flags[@]}"
files dev .ci/run tests/arm/arm-run packaging/init.d 'tests/e2e/android/*' '*.bash' '*.sh' | xargs -0 shellcheck --external-sources
lint_python
if $fix; then lint_page --write; else lint_page --check; fi

cmake --preset lint --log-level=WARNING >/dev/null
if ! run-clang-tidy -p build-lint -j "$(nproc)" -quiet >build-lint/tidy.log 2>&1; then
    grep -v -e 'warnings generated' -e '^clang-tidy' build-lint/tidy.log
    exit 1
fi
echo "lint: clean"
