#!/usr/bin/env bash
# Starts a daemon, runs each kind of job on the examples, fetches the results into out/, and stops the daemon.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PWD/build/bin:$PATH

scratch=$(mktemp -d)
: >"$scratch/log"
kiln serve --data "$scratch/data" --listen 127.0.0.1:0 >>"$scratch/log" 2>&1 &
daemon=$!
trap 'kill "$daemon" 2>/dev/null && wait "$daemon"; rm -rf "$scratch"' EXIT

# Waits for the daemon to log a line that matches.
await() {
  for _ in $(seq 300); do
    grep -q "$1" "$scratch/log" && return
    kill -0 "$daemon" 2>/dev/null || break
    sleep 0.1
  done
  cat "$scratch/log" >&2
  echo "The daemon did not come up. Try build/bin/kiln doctor." >&2
  exit 3
}

show() {
  printf '\n$ %s\n' "$*" >&2
  "$@"
}

await 'worker .* joined'
KILN_SERVER=$(sed -n 's/^listening on //p' "$scratch/log")
export KILN_SERVER
echo "A daemon is listening on $KILN_SERVER."

job=$(show kiln bake assets/bake.json --detach)
show kiln bake assets/models/barrel.glb --frames 4 --projection dimetric --tile 64 -o out/dimetric
show kiln bake assets/models/*.glb --style pixel --colors 24 --frames 8 --shadow --aseprite -o out/pixel
show kiln fetch "$job" -o out/sprites
show kiln check out/sprites out/dimetric out/pixel
show kiln bake assets/wardrobe/bake.json -o out/heroes
show kiln scene assets/wardrobe/scene.json --sprites out/heroes --style pixel --size 400x120 --seconds 3 --record out/heroes.mp4
show kiln run assets/village/batch.json
show kiln init game -o "$scratch/game"
show kiln run "$scratch/game/batch.json"
cp -r "$scratch/game" out/
show kiln terrain assets/worlds/island.json -o out/island --record out/island.mp4
show kiln terrain assets/worlds/brief.json -o out/brief --mesh --record out/brief.mp4 --size 320x180 --seconds 4 --time 16 \
  --eye 0.5,0.9,300 --eye 0.57,0.55,120
for effect in cleave react_electrocute react_freeze react_holy_fire; do
  show kiln vfx "$effect" --size 320x180 --zoom 4 --seconds 3 --record "out/$effect.mp4"
done
show kiln vfx react_holy_fire --size 320x180 --zoom 4 --seconds 3 --time 22 --record out/react_holy_fire_night.mp4
show kiln gallery spell:fire --seconds 6 --zoom 3 --time 22 --record out/fire_spells.mp4
show kiln sheets assets/sheets -o out/vfx
show kiln vfx state_burning --sheet out/baked
show kiln gallery --sheets out/vfx hit --seconds 3 --time 22 --record out/hit_sheets.mp4
show kiln town assets/town/town.json --record out/town.mp4 --seconds 14 --guides out/guides --export out/town.glb
show kiln key out/guides -o out/keyed
show kiln diff assets/examples/diff/{accepted,captured} --max-error 40 -o out/diff
show kiln views assets/meadow/oak/lod0.gltf -o out/views
show kiln lods assets/meadow/oak/lod0.gltf --name oak --foliage -o out/lods
show kiln pack assets/meadow --out out/meadow.dat
show kiln check --stack out/meadow.dat assets/meadow
show kiln survey assets -o out/survey
show kiln jobs

printf '\nOpen these:\n'
printf '  %s\n' out/*.mp4 out/sprites/contact_sheet.png out/{sprites,dimetric,pixel}/*/preview.png out/{island,brief}/preview.png \
  out/heroes/hero/outfits.png out/survey/index.html
printf '\nTo play the game at http://localhost:8000, run:\n  python3 -m http.server -d out/game\n'
