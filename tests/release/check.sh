#!/bin/sh
# What `make release-check` adds to CI: other ways to install, other Pythons, and other CPUs.
# Needs qemu-user and aarch64-linux-gnu-g++. PYTHONS lists the interpreters to try, oldest first.
set -eu
root=$PWD
work=$root/build/release-check
smoke=$root/tests/release/smoke.py
rm -rf "$work" && mkdir -p "$work"
set -- ${PYTHONS:-python3}
oldest=$1
eval "newest=\${$#}"

# Installs $2 for the interpreter $1, and verifies from outside the checkout.
try() {
    rm -rf "$work/venv" && "$1" -m venv "$work/venv"
    "$work/venv/bin/pip" install --quiet "$2"
    (cd / && "$work/venv/bin/python" "$smoke" && "$work/venv/bin/batchsig" --version)
}

python -m build --outdir "$work/dist" . >"$work/build.log"  # The wheel is built from the sdist.
try "$newest" "$work"/dist/*.tar.gz
try "$oldest" "git+file://$root"
try python "$work"/dist/*.whl

for pair in "Nehalem:portable python" "Haswell:avx2 portable python"; do
    found=$(cd / && qemu-x86_64 -cpu "${pair%:*}" "$work/venv/bin/python" "$smoke" 2>"$work/qemu.log")
    echo "${pair%:*}: $found"
    test "$found" = "${pair#*:}"
done

cmake -S cpp -B build/aarch64 -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_SYSTEM_NAME=Linux \
    -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
    -DCMAKE_EXE_LINKER_FLAGS=-static -DBATCHSIG_PYTHON=OFF -DBATCHSIG_NATIVE_TESTS=ON \
    -DBATCHSIG_WERROR=ON >/dev/null
cmake --build build/aarch64 --target judge_batches >/dev/null
PYTHONPATH=tests python tests/release/foreign_vectors.py qemu-aarch64 build/aarch64/native/judge_batches
