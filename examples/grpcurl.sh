#!/usr/bin/env bash
# Records an effect with grpcurl alone, which learns the API by reflection: grpcurl.sh HOST:PORT KEY
set -euo pipefail

job=$(grpcurl -plaintext -d @ "$1" kiln.v1.Jobs/SubmitJob <<JSON
{"title": "$2", "spec": {"@type": "type.googleapis.com/kiln.v1.VfxJob", "key": "$2", "recording": {"name": "$2.mp4", "seconds": 1}}}
JSON
)
id=$(sed -n 's/^  "id": "\(.*\)",$/\1/p' <<<"$job")
while [[ $job =~ JOB_STATE_(QUEUED|RUNNING) ]]; do
  sleep 0.2
  job=$(grpcurl -plaintext -d "{\"id\": \"$id\"}" "$1" kiln.v1.Jobs/GetJob)
done
grpcurl -plaintext -d "{\"id\": \"$id\"}" "$1" kiln.v1.Jobs/ListResults
[[ $job == *JOB_STATE_SUCCEEDED* ]]
