# Builds the archives and wheels, and keeps them with the run. It publishes nothing.
name: Release files

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: '1.95'

jobs:
  build:
    # The Linux program needs the glibc of the system that builds it, so this is an old one.
    runs-on: ubuntu-22.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: '3.11'
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target x86_64-pc-windows-gnu
      - run: sudo apt-get update && sudo apt-get install -y gcc-mingw-w64-x86-64
      - run: packaging/release
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist/

  install:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - run: |
          if [ "$RUNNER_OS" = Windows ]; then tag=win_amd64; else tag=manylinux; fi
          pipx install ./dist/*"$tag"*.whl
      - name: Adopt an agent, overwrite it and mend it
        run: |
          mkdir -p .claude/agents
          agent() { printf -- '---\nname: eng\ndescription: An agent\ntools: %s\n---\n' "$1"; }
          agent Read > .claude/agents/eng.md
          agent-doctor adopt --write
          agent Bash > .claude/agents/eng.md
          agent-doctor assign --write
          agent Read | cmp - .claude/agents/eng.md
