# Builds what needs no compiler: wheels, programs and the playground as static files.
# A tag such as v0.2.0 also attaches them to a draft release. Nothing goes to a package index.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu on offer, since the program needs a C library at least as new.
          - { system: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { system: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { system: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
          - { system: macos-latest, target: aarch64-apple-darwin }
          - { system: macos-15-intel, target: x86_64-apple-darwin }
    env:
      # Windows then needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - name: Keep the line ends of the files that are embedded
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Build the program, try it, and pack it
        env:
          FOLDER: rosenblatt-${{ matrix.target }}
          PROGRAM: target/${{ matrix.target }}/release/rosenblatt${{ matrix.suffix }}
          TARGET: ${{ matrix.target }}
          ARCHIVE: ${{ runner.os == 'Windows' && 'zip' || 'gztar' }}
        run: |
          cargo build --release --locked --package rosenblatt-cli --target "$TARGET"
          "$PROGRAM" report --png -o "$RUNNER_TEMP/report"
          mkdir dist "$FOLDER"
          cp "$PROGRAM" README.md README.zh.md LICENSE-* crates/figures/font/OFL.txt "$FOLDER"
          python -c 'import shutil, sys; shutil.make_archive(*sys.argv[1:])' \
            "dist/$FOLDER" "$ARCHIVE" . "$FOLDER"

      # One wheel serves Python 3.11 and every later one. On Linux it is built in a container.
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2014"
          args: --release --locked --out dist --target-dir target/wheel
      - name: Try the wheel
        run: |
          python -m pip install dist/*.whl
          python -c 'import rosenblatt; assert not rosenblatt.check_separable([[0], [0]], [0, 1]).separable'
          rosenblatt sweep fruit --cv 2 --standardize=no,yes

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  portable:
    name: The site and the Python source
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - name: Build the site
        run: |
          scripts/site
          cp target/site/playground.html dist/rosenblatt-playground.html
          (cd target/site && zip -qr ../../dist/rosenblatt-site.zip .)
      - uses: actions/upload-artifact@v4
        with:
          name: portable
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: [build, portable]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Attach everything to a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        working-directory: dist
        run: |
          if [ ! -f "rosenblatt-${GITHUB_REF_NAME#v}.tar.gz" ]; then
            echo "The tag $GITHUB_REF_NAME is not the version in Cargo.toml." >&2
            exit 1
          fi
          sha256sum -- * > "$RUNNER_TEMP/SHA256SUMS"
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." \
            ./* "$RUNNER_TEMP/SHA256SUMS"
