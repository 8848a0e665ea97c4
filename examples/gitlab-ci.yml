# Save as .gitlab-ci.yml, and set KILN_ARCHIVE_URL below to where you keep Kiln's archive.
variables:
  # It stands here, since a fork has none of the project's variables.
  KILN_ARCHIVE_URL: https://example.com/kiln.tar.gz

art:
  # The archive has its own Mesa, so the pixels do not change with the runner. It needs glibc, so not Alpine.
  before_script:
    - tools=$(mktemp -d)
    - curl -fsSL "$KILN_ARCHIVE_URL" | tar -xz -C "$tools"
    - export PATH="$tools/kiln/bin:$PATH"
  script:
    - kiln check art --cache-dir .kiln-cache --junit results/check.xml
    - kiln bake art/bake.json -o results/captures/sprites --cache-dir .kiln-cache --device software
    - kiln scene art/scene.json --sprites results/captures/sprites --record results/captures/scene.png
      --cache-dir .kiln-cache --device software
    - kiln diff golden results/captures --max-error 2 -o results/diff --sources art/bake.json
      --cache-dir .kiln-cache --junit results/diff.xml
  cache:
    key: kiln
    paths: [.kiln-cache]
    when: always
  artifacts:
    when: always
    # The merge request links to these, of which diff/summary.md and diff/index.html say what changed.
    expose_as: Art review
    paths: [results/]
    reports:
      junit: results/*.xml
