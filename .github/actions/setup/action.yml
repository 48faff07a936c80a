name: Set up
description: Node, Rust, and the programs that the suites of this system need.

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: 20
        package-manager-cache: false
    - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
      shell: bash
    - if: runner.os != 'Windows'
      uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    - if: runner.os != 'Windows'
      shell: bash
      run: |
        packages=(kubernetes-helm=4)
        if [ "$RUNNER_OS" = Linux ]; then
          packages+=(etcd kubernetes-server=1.34 kubernetes-client=1.34)
          sudo apt-get update --quiet
          # The runner has Chromium already.
          sudo apt-get install --yes --quiet shellcheck dash busybox iproute2 iptables conntrack
        fi
        micromamba create --yes --quiet --prefix "$RUNNER_TEMP/tools" --override-channels --channel conda-forge "${packages[@]}"
        echo "$RUNNER_TEMP/tools/bin" >> "$GITHUB_PATH"
