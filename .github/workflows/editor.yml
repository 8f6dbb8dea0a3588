# Runs the editor suite in desktop VS Code on Linux, Windows and macOS.
name: Editor

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      DRAFTLINE_EDITOR: desktop
      # The same place on every system, so that one step can cache it.
      DRAFTLINE_HOME: ${{ github.workspace }}/.draftline-home
    steps:
      - name: Keep line ends as committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - name: Keep the starter models between runs
        uses: actions/cache@v4
        with:
          path: ${{ env.DRAFTLINE_HOME }}
          key: models-${{ runner.os }}-${{ hashFiles('src/storage/**') }}
      - run: npm ci --no-audit --no-fund
      - name: Run the suite on a virtual screen
        if: runner.os == 'Linux'
        run: xvfb-run --auto-servernum --server-args="-screen 0 1920x1080x24" npm run test:editor
      - name: Run the suite
        if: runner.os != 'Linux'
        run: npm run test:editor
      - name: Keep the screenshots and logs of failures
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: failures-${{ matrix.os }}
          path: .vscode-test/
          include-hidden-files: true
