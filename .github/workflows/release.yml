# Builds each binary, tests the built file on its platform, and on a version's tag publishes them all.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  binary:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {
              platform: linux-x64-gnu,
              target: x86_64-unknown-linux-gnu,
              runner: ubuntu-24.04,
              image: "node:20-bullseye-slim",
            }
          - {
              platform: linux-x64-musl,
              target: x86_64-unknown-linux-musl,
              runner: ubuntu-24.04,
              image: "node:20-alpine",
            }
          - {
              platform: linux-arm64-gnu,
              target: aarch64-unknown-linux-gnu,
              runner: ubuntu-24.04-arm,
              image: "node:20-bullseye-slim",
            }
          - {
              platform: linux-arm64-musl,
              target: aarch64-unknown-linux-musl,
              runner: ubuntu-24.04-arm,
              image: "node:20-alpine",
            }
          - { platform: darwin-x64, target: x86_64-apple-darwin, runner: macos-15-intel }
          - { platform: darwin-arm64, target: aarch64-apple-darwin, runner: macos-15 }
          - { platform: win32-x64-msvc, target: x86_64-pc-windows-msvc, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      PLATFORM: ${{ matrix.platform }}
      TARGET: ${{ matrix.target }}
      IMAGE: ${{ matrix.image }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET" && rustup default 1.95
      - if: runner.os == 'Linux'
        run: |
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install cargo-zigbuild ziglang==0.15.2
          echo "$RUNNER_TEMP/zig/bin" >> "$GITHUB_PATH"
      - run: node scripts/prebuild.mjs "$PLATFORM"
      - name: Test the built file
        run: |
          if [ -n "$IMAGE" ]; then
            docker run --rm --volume "$PWD:/package:ro" --workdir /package "$IMAGE" node __test__/install/binary.cjs "$PLATFORM"
          else
            node __test__/install/binary.cjs "$PLATFORM"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: npm/${{ matrix.platform }}/*.node
          if-no-files-found: error

  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # The upgrade test builds the released commit.
          fetch-depth: 0
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          package-manager-cache: false
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install 1.95 --component clippy,rustfmt && rustup default 1.95
      - run: .ci/run

  publish:
    if: github.ref_type == 'tag'
    needs: [binary, check]
    runs-on: ubuntu-24.04
    environment: npm
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      # Each artifact is named as its folder is.
      - uses: actions/download-artifact@v5
        with:
          path: npm
      - run: test "v$(node -p 'require("./package.json").version')" = "$GITHUB_REF_NAME"
      # The notices are read from the crates.
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: node scripts/pack.mjs --for-registry --destination "$RUNNER_TEMP/tarballs" > "$RUNNER_TEMP/list"
      # The binaries come first in the list, and a failure stops it there. npm trusts this workflow, so there is no token.
      - name: Publish what an earlier attempt has not
        run: |
          while read -r tarball; do
            release=$(tar -xzOf "$tarball" package/package.json | jq -r '"\(.name)@\(.version)"')
            if [ -z "$(npm view "$release" version 2>/dev/null)" ]; then
              npm publish "$tarball" --provenance --access public
            fi
          done < "$RUNNER_TEMP/list"
