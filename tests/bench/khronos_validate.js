// Validates every model in a folder with Khronos's validator, in one process, and prints how many have no error.
const fs = require("fs");
const path = require("path");
const validator = require("gltf-validator");

const bytesOf = file => new Uint8Array(fs.readFileSync(file));

async function main(folder) {
  let passed = 0;
  for (const name of fs.readdirSync(folder, {recursive: true}).filter(name => /\.(gltf|glb)$/.test(name))) {
    const file = path.join(folder, name);
    const read = async uri => bytesOf(path.resolve(path.dirname(file), decodeURIComponent(uri)));
    const report = await validator.validateBytes(bytesOf(file), {externalResourceFunction: read});
    passed += report.issues.numErrors === 0;
  }
  console.log(passed);
}

main(process.argv[2]);
