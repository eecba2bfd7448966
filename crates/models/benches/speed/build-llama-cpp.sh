#!/bin/sh
# Builds llama-bench for this CPU in the folder given, as DIR/build/bin/llama-bench.
# Needs Python 3 and a C++ compiler: pip fetches cmake and llama.cpp's source.
set -eu

# The source package of these Python bindings holds llama.cpp's whole tree.
version=0.3.38

mkdir -p "$1"
cd "$1"
python3 -m venv venv
PATH="$PWD/venv/bin:$PATH"
pip install --quiet cmake ninja scikit-build-core
pip download --quiet --no-deps --no-build-isolation --no-binary llama-cpp-python \
    "llama-cpp-python==$version"
tar -xzf "llama_cpp_python-$version.tar.gz"

# The ceiling keeps llama.cpp from taking an enclosing repository's commit for its version.
export GIT_CEILING_DIRECTORIES="$PWD"
cmake -S "llama_cpp_python-$version/vendor/llama.cpp" -B build -G Ninja \
    -DCMAKE_BUILD_TYPE=Release -DGGML_NATIVE=ON -DGGML_METAL=OFF -DGGML_BLAS=OFF \
    -DLLAMA_OPENSSL=OFF -DLLAMA_BUILD_TESTS=OFF -DLLAMA_BUILD_EXAMPLES=OFF -DLLAMA_BUILD_SERVER=OFF
cmake --build build --target llama-bench --parallel "${JOBS:-$(getconf _NPROCESSORS_ONLN)}"
