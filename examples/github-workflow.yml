# Save as .github/workflows/art.yml, and set KILN_ARCHIVE_URL below to where you keep Kiln's archive.
name: Art
on: [push, pull_request]
permissions:
  contents: read
env:
  # It stands here, since a pull request from a fork gets no variables or secrets.
  KILN_ARCHIVE_URL: https://example.com/kiln.tar.gz

jobs:
  art:
    runs-on: ubuntu-latest
    steps:
      # The archive has its own Mesa, so the pixels do not change with the runner.
      - name: Install Kiln
        run: |
          curl -fsSL "$KILN_ARCHIVE_URL" -o "$RUNNER_TEMP/kiln.tar.gz"
          tar -xzf "$RUNNER_TEMP/kiln.tar.gz" -C "$RUNNER_TEMP"
          echo "$RUNNER_TEMP/kiln/bin" >> "$GITHUB_PATH"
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
