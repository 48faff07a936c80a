# Builds each binary and tries it on its platform, packs once, and tests the tarballs.
# On a version's tag it publishes those very files.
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
          - platform: linux-x64-gnu
            target: x86_64-unknown-linux-gnu
            runner: ubuntu-24.04
            image: node:20-bullseye-slim
          - platform: linux-x64-musl
            target: x86_64-unknown-linux-musl
            runner: ubuntu-24.04
            image: node:20-alpine
          - platform: linux-arm64-gnu
            target: aarch64-unknown-linux-gnu
            runner: ubuntu-24.04-arm
            image: node:20-bullseye-slim
          - platform: linux-arm64-musl
            target: aarch64-unknown-linux-musl
            runner: ubuntu-24.04-arm
            image: node:20-alpine
          - platform: darwin-x64
            target: x86_64-apple-darwin
            runner: macos-15-intel
          - platform: darwin-arm64
            target: aarch64-apple-darwin
            runner: macos-15
          - platform: win32-x64-msvc
            target: x86_64-pc-windows-msvc
            runner: windows-2025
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
          "$RUNNER_TEMP/zig/bin/pip" install cargo-zigbuild==0.24.1 ziglang==0.15.2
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

  pack:
    needs: binary
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - if: github.ref_type == 'tag'
        run: test "v$(jq -r .version package.json)" = "$GITHUB_REF_NAME"
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      # The notices are read from the crates.
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      # Each artifact is named as its folder is.
      - uses: actions/download-artifact@v5
        with:
          pattern: "*-*"
          path: npm
      - run: node scripts/pack.mjs --for-registry --destination "$RUNNER_TEMP/tarballs"
      - uses: actions/upload-artifact@v4
        with:
          name: tarballs
          path: ${{ runner.temp }}/tarballs/*.tgz
          if-no-files-found: error

  # The real engine and real packets, on the code and the binary of the tarballs.
  shipped:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        suite: [engine, packets]
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # The upgrade test builds the released commit.
          fetch-depth: 0
      - uses: ./.github/actions/setup
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - uses: actions/download-artifact@v5
        with:
          name: tarballs
          path: ${{ runner.temp }}/tarballs
      - name: Unpack the tarballs over the checkout
        run: |
          npm ci --ignore-scripts
          for tarball in "$RUNNER_TEMP"/tarballs/highstate-k8s-native-{linux-x64-gnu-,}[0-9]*.tgz; do
            tar -xzf "$tarball" --strip-components=1 --exclude=package/package.json
          done
      - if: matrix.suite == 'engine'
        run: npm run test:engine -- --no-build
      - if: matrix.suite == 'packets'
        run: sudo --preserve-env env "PATH=$PATH" npm run test:packets -- --no-build --no-skips

  systems:
    uses: ./.github/workflows/test.yml

  # Adds the other SDKs, the installs and real pods.
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0
      - uses: ./.github/actions/setup
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      # The pods' node runs in a user namespace, which Ubuntu restricts.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # It checks nothing out and builds nothing, so no dependency runs beside the right to publish.
  publish:
    if: github.ref_type == 'tag'
    needs: [shipped, systems, check]
    runs-on: ubuntu-24.04
    environment: npm
    permissions:
      id-token: write
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - uses: actions/download-artifact@v5
        with:
          name: tarballs
      # The binaries come first, and a failure stops it there. npm trusts this workflow, so there is no token.
      - name: Publish what an earlier attempt has not
        run: |
          for tarball in ./highstate-k8s-native-{darwin,linux,win32,[0-9]}*.tgz; do
            release=$(tar -xzOf "$tarball" package/package.json | jq -r '"\(.name)@\(.version)"')
            if [ -z "$(npm view "$release" version 2>/dev/null)" ]; then
              npm publish "$tarball" --provenance --access public
            fi
          done
