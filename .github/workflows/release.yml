# A tag v* builds a wheel, a binary and an .mcpb bundle for each platform, attaches them to a draft
# release, and publishes the wheels. docs/releasing.md has what must be set up first.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  SERVER_NAME: io.github.${{ github.repository_owner }}/plane-mcp

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu, platform: linux }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, platform: linux }
          - { os: macos-latest, target: aarch64-apple-darwin, platform: darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin, platform: darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, platform: win32, suffix: .exe }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - name: Name the server in the wheel's README, where the MCP registry looks for its owner
        run: |
          printf '\n<!-- mcp-name: %s -->\n' "$SERVER_NAME" >>README.md
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: "1.100"
          manylinux: "2_28"
          args: --profile dist --out wheels
      - name: Check the wheel's version, and run its binary on the golden cases
        run: |
          python -m pip install --no-index wheels/*.whl
          test "$(plane-mcp --version)" = "plane-mcp ${GITHUB_REF_NAME#v}"
          plane-mcp test tests/golden
      - name: Pack the binary
        env:
          BINARY: plane-mcp${{ matrix.suffix }}
          PLATFORM: ${{ matrix.platform }}
          TARGET: ${{ matrix.target }}
        run: |
          mkdir dist
          cp wheels/*.whl dist
          cp "target/$TARGET/dist/$BINARY" .
          tar -czf "dist/plane-mcp-$TARGET.tar.gz" "$BINARY" LICENSE README.md
          packaging/bundle "$BINARY" "$PLATFORM" "dist/plane-mcp-$TARGET.mcpb"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  draft:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: jq '.name = env.SERVER_NAME' server.json >dist/server.json
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft
        env:
          GH_TOKEN: ${{ github.token }}

  pypi:
    needs: draft
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: built
          merge-multiple: true
      - run: mkdir dist && mv built/*.whl dist
      - uses: pypa/gh-action-pypi-publish@release/v1
