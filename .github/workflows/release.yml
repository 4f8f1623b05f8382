# Pushing a tag such as v0.1.0 builds the archive and the Debian package for both architectures, and drafts a release.
name: release
on:
  push:
    tags: ['v*']
jobs:
  package:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: debian:12 # the oldest glibc that we support
    steps:
      - uses: actions/checkout@v4
      - run: ./dev package
      - name: The archive has the tag's version, and draws the goldens
        run: |
          tar -xzf build/tilewave-"${GITHUB_REF_NAME#v}"-linux-*.tar.gz -C /opt
          /opt/tilewave-*/bin/tilewave test demo/examples
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: |
            build/tilewave-*.tar.gz
            build/tilewave_*.deb
  publish:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum tilewave* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --notes 'See CHANGELOG.md.' ./*
