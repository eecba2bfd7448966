# Builds the wheel, the npm package and the archive for each system, and uses each there.
#
# A tag such as v0.1.0 also attaches them to a draft release, which a maintainer then publishes.
# A run that is started by hand only keeps them as artifacts. Nothing goes to PyPI or npm.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # The program needs a glibc as new as the one that it was linked with, which here is 2.28.
          - name: linux-x64
            runner: ubuntu-24.04
            container: quay.io/pypa/manylinux_2_28_x86_64
          - name: linux-arm64
            runner: ubuntu-24.04-arm
            container: quay.io/pypa/manylinux_2_28_aarch64
          - name: macos-arm64
            runner: macos-15
          - name: macos-x64
            runner: macos-15-intel
          - name: windows-x64
            runner: windows-2025
            # So that it needs no Visual C++ runtime to be installed.
            rustflags: -C target-feature=+crt-static
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    env:
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: astral-sh/setup-uv@v7
        with:
          enable-cache: false
          python-version: "3.12"
      - name: Build
        run: uv run --no-project --with-requirements packaging/requirements.txt python packaging/build
      - name: Install and use
        run: uv run --no-project python packaging/check
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.name }}
          path: target/packages/*
          if-no-files-found: error

  draft:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: packages
          merge-multiple: true
      - name: Join the npm packages into one for every system
        run: |
          for package in packages/countersign-bin-*.tgz; do tar -xzf "$package"; done
          npm pack ./package --pack-destination packages
      - name: Check that the tag names this version
        run: |
          version=$(npm --prefix package pkg get version | tr -d '"')
          if [[ $GITHUB_REF_NAME != "v$version" ]]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but Cargo.toml says $version"
            exit 1
          fi
      - name: Draft the release
        working-directory: packages
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- * >../SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "$GITHUB_REF_NAME" \
            --notes 'See CHANGELOG.md.' ./* ../SHA256SUMS
