// Files to start from, for the formats that can be made on the workbench from nothing.
import { button } from "../dom.js";
import { bench } from "./bench.js";

const WORLD = `{
  "vertices_per_side": 2041,
  "quad_cm": 400,
  "source": {"seed": 1},
  "features": [
    {"kind": "range", "path": [[0.25, 0.25], [0.75, 0.3]], "height_m": 900, "width_m": 2000}
  ],
  "paint": [{"name": "Snow", "color": "#f4f6ff", "above_m": 700}]
}
`;

const EFFECTS = `{
  "effects": {
    // A palette runs from the core to the rim. Lengths are in tiles, and times in seconds.
    "my_strike": {
      "palette": ["#ffffff", "#c8f4ff", "#58b8f0", "#2c50b8"],
      "layers": [
        {"shape": {"kind": "arc", "radius": 1.8, "width": 0.8, "span": 180}, "height": 1.2, "life": 0.4},
        {"shape": {"kind": "star", "radius": 1.1}, "at": "target", "start": 0.05, "life": 0.25}
      ]
    }
  }
}
`;

/** A world starts from the heightmap that has been dropped, if one has. */
function worldText() {
  const path = bench.things.find(({ format }) => format === "heightmap")?.path;
  return path ? `{\n  "source": {"kind": "file", "path": ${JSON.stringify(path)}}\n}\n` : WORLD;
}

const STARTERS = [{ format: "world", label: "Start a world", path: "World.json", textOf: worldText },
  { format: "effects", label: "Start an effect", path: "effects.json", textOf: () => EFFECTS }];

/** @param {string[]} [formats] The default is all. */
export const starterButtons = (formats) => STARTERS.filter(({ format }) => formats?.includes(format) ?? true).map(
  ({ label, path, textOf }) =>
    button(label, () => bench.receive([{ path, file: new File([textOf()], path) }]), "link"));
