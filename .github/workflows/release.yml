# With changesets on main, this keeps a release pull request current. Merging that publishes.
name: Release

on:
  push:
    branches: [main]

permissions:
  contents: read

concurrency: release

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  plan:
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pull-requests: write
    outputs:
      version: ${{ steps.plan.outputs.version }}
    steps:
      - uses: actions/checkout@v5
        with: { fetch-depth: 0 }
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - id: plan
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          if [ -n "$(git ls-files '.changeset/*.md' ':!.changeset/README.md')" ]; then
            cargo fetch
            version=$(cargo xtask version)
            git switch --create release
            git add --all
            git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' commit --message "Release $version"
            git push --force origin release
            if [ "$(gh pr list --head release --json number --jq length)" = 0 ]; then
              gh pr create --head release --title "Release $version" --body "Merging this publishes the crates and the npm packages."
            else
              gh pr edit release --title "Release $version"
            fi
          elif [ -f CHANGELOG.md ]; then
            version=$(awk '/^## / { print $2; exit }' CHANGELOG.md)
            if [ -z "$(git tag --list "v$version")" ]; then echo "version=$version" >> "$GITHUB_OUTPUT"; fi
          fi

  build:
    needs: plan
    if: needs.plan.outputs.version
    strategy:
      matrix:
        include:
          # Static on Linux, so that one binary runs on every distribution.
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
          - { runner: windows-11-arm, target: aarch64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      CARGO_BUILD_TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$CARGO_BUILD_TARGET"
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - uses: actions/setup-node@v5
        with: { node-version: 24 }
      - run: cargo xtask dist
      - run: cargo xtask rehearse npm
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: target/dist/*.tgz

  publish:
    needs: [plan, build]
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write
      id-token: write
    env:
      VERSION: ${{ needs.plan.outputs.version }}
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: actions/setup-node@v5
        with: { node-version: 24, registry-url: "https://registry.npmjs.org" }
      - uses: actions/download-artifact@v5
        with: { path: target/built }
      - name: Publish to npm, the binaries before the package that needs them
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          for tarball in target/built/*/storybook-mcp-rs-*-*-"$VERSION".tgz target/built/x86_64-unknown-linux-musl/storybook-mcp-rs-"$VERSION".tgz; do
            name=$(basename "$tarball" "-$VERSION.tgz")
            # A run that failed halfway can be repeated.
            if [ -z "$(npm view "$name@$VERSION" version 2>/dev/null)" ]; then npm publish --provenance --access public "./$tarball"; fi
          done
      - run: cargo publish --locked --workspace
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}
      - name: Tag the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          awk '/^## / { section++; next } section == 1' CHANGELOG.md > target/notes.md
          gh release create "v$VERSION" --target "$GITHUB_SHA" --notes-file target/notes.md target/built/*/storybook-mcp-rs-*-*-"$VERSION".tgz
