name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 20, cache: npm }
      - name: Let Chromium sandbox itself
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
      - run: npm run package -- --installers
      - name: The .deb starts with its sandbox where user namespaces are restricted
        run: |
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=1
          sudo apt-get install --yes ./dist/taskdeck_*.deb
          # Without the profile, Chromium would abort before the app could print this.
          taskdeck-app --version
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: |
            dist/*.tar.gz
            dist/*.deb

  others:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22, cache: npm }
      - run: node scripts/setup.js --window
      - run: npm run typecheck
      - run: npm test
      - run: npm run test:long
      - run: npx vitest run --project window test/window/smoke.test.ts
      - run: node scripts/package.js --installers
        env:
          CSC_IDENTITY_AUTO_DISCOVERY: 'false'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: |
            dist/*.dmg
            dist/*.exe
