// Writes src/glsl.js from the runtime's shaders and those of Kiln's that it uses, and copies the licence for npm to
// pack. npm runs this in the package's folder.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

const KILN_SHADERS = "../../shaders";

const sources = {};

function gather(folder, name) {
  sources[name] = readFileSync(`${folder}/${name}`, "utf8");
  for (const [, included] of sources[name].matchAll(/^#include "(.+)"/gm)) gather(KILN_SHADERS, included);
}

for (const name of readdirSync("shaders")) gather("shaders", name);
for (const name of readdirSync(KILN_SHADERS).filter((each) => each.startsWith("shadow_"))) gather(KILN_SHADERS, name);
writeFileSync("src/glsl.js", `// Written by build.js.\nexport const GLSL = ${JSON.stringify(sources, null, 1)};\n`);
copyFileSync("../../LICENSE", "LICENSE");
