#!/usr/bin/env python3
"""Writes the village's models: village.py [FOLDER], by default into assets/village/models."""

import sys
from pathlib import Path

import buildings
import folk
import props
import tiles

BUILDERS = (tiles.grass, tiles.dirt, tiles.soil, tiles.water, buildings.cottage, buildings.townhouse,
            buildings.tavern, buildings.windmill, buildings.well, buildings.stall,
            props.maple, props.pine, props.bush, props.flowers, props.tuft, props.reeds, props.wheat, props.pumpkins,
            props.lilies, props.rocks, props.fence, props.crate, props.bench, props.cart, props.lamp, props.campfire,
            props.smoke, folk.farmer, folk.maid, folk.guard, folk.sheep)


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1] / "village/models"
    folder.mkdir(parents=True, exist_ok=True)
    for build in BUILDERS:
        (folder / f"{build.__name__}.glb").write_bytes(build())


if __name__ == "__main__":
    main()
