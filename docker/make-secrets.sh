#!/usr/bin/env bash
# Writes what compose.yaml needs into secrets/, beside this script: a certificate that signs itself, and passwords.
# Any arguments are further names by which clients will reach the daemon. Jobs' links use the first.
set -euo pipefail
cd "$(dirname "$0")"

# The folder keeps other users out. The files must be open to the containers' own.
mkdir -m 700 secrets
cd secrets
umask 022
names=DNS:daemon,DNS:localhost,IP:127.0.0.1
for name in "$@"; do names+=",DNS:$name"; done
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 825 -subj /CN=kiln \
  -addext "subjectAltName=$names" -keyout tls.key -out tls.crt
chmod 644 tls.key

database=$(openssl rand -hex 24)
s3=$(openssl rand -hex 24)
echo "$database" >database_password
printf 'PGPASSWORD=%s\nAWS_ACCESS_KEY_ID=kiln\nAWS_SECRET_ACCESS_KEY=%s\n' "$database" "$s3" >daemon.env
printf '{"identities": [{"name": "kiln", "credentials": [{"accessKey": "kiln", "secretKey": "%s"}], "actions": %s}]}\n' \
  "$s3" '["Admin", "Read", "Write", "List"]' >s3.json
: >worker_token
echo "PUBLIC_HOST=${1:-localhost}" >>../.env
