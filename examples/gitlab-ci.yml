# Save as .gitlab-ci.yml, and set the project variable KILN_DEB_URL to where you keep Kiln's package.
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
    - kiln bake art/bake.json -o results/sprites --cache-dir .kiln-cache --device software
    - kiln scene art/scene.json --sprites results/sprites --record results/captures/scene.png
      --cache-dir .kiln-cache --device software
    - kiln diff golden results/captures --max-error 2 -o results/diff --cache-dir .kiln-cache --junit results/diff.xml
  cache:
    key: kiln
    paths: [.kiln-cache]
    when: always
  artifacts:
    when: always
    paths: [results]
    reports:
      junit: results/*.xml
