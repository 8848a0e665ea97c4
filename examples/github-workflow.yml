# Save as .github/workflows/art.yml, and set KILN_DEB_URL below to where you keep Kiln's package.
name: Art
on: [push, pull_request]
permissions:
  contents: read
env:
  # It stands here, since a pull request from a fork gets no variables or secrets.
  KILN_DEB_URL: https://example.com/kiln.deb

jobs:
  art:
    runs-on: ubuntu-latest
    # The package is for Debian 12, and this also fixes the version of Mesa, and so the pixels.
    container: debian:12
    steps:
      - name: Install Kiln
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends ca-certificates curl git git-lfs zstd
          curl -fsSL "$KILN_DEB_URL" -o /tmp/kiln.deb
          apt-get install -y -qq --no-install-recommends /tmp/kiln.deb
      - uses: actions/checkout@v4
        with:
          lfs: true
      # A key is written only once, so each run saves its own and starts from the latest.
      - uses: actions/cache/restore@v4
        with:
          path: .kiln-cache
          key: kiln-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: kiln-
      - name: Check and bake
        run: |
          kiln check art --cache-dir .kiln-cache --format github --junit results/check.xml
          kiln bake art/bake.json -o results/captures/sprites --cache-dir .kiln-cache --device software --format github
      - name: Capture
        run: >
          kiln scene art/scene.json --sprites results/captures/sprites --record results/captures/scene.png
          --cache-dir .kiln-cache --device software --format github
      - name: Compare
        run: >
          kiln diff golden results/captures --max-error 2 -o results/diff --sources art/bake.json
          --cache-dir .kiln-cache --format github --junit results/diff.xml
      # The run's summary needs no right to write, which a fork's token lacks.
      - name: Summarise
        if: ${{ !cancelled() && hashFiles('results/diff/summary.md') != '' }}
        run: cat results/diff/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: .kiln-cache
          key: kiln-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results
          path: results
