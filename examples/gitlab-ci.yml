# Save as .gitlab-ci.yml, and set KILN_DEB_URL below to where you keep Kiln's package.
variables:
  # It stands here, since a fork has none of the project's variables.
  KILN_DEB_URL: https://example.com/kiln.deb

art:
  # The package is for Debian 12, and this also fixes the version of Mesa, and so the pixels.
  image: debian:12
  before_script:
    - apt-get update -qq
    - apt-get install -y -qq --no-install-recommends ca-certificates curl
    - curl -fsSL "$KILN_DEB_URL" -o /tmp/kiln.deb
    - apt-get install -y -qq --no-install-recommends /tmp/kiln.deb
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
