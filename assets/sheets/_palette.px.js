// The elements' colours, each from its core to its rim. A ramp's tones are its name and their number: fire0 to fire4.
// Every colour on a line that ends with the comment "glow" gives light.
palette({
  fire: ["#fff4d0", "#ffd27a", "#ec8a3a", "#b04a2c", "#6e2a26"], // glow
  smoke: ["#a89ca4", "#7a6e80", "#4e4658", "#322c3a"],
  cold: [
    "#f2fbff", "#b6e2f0", // glow
    "#78afd6", "#4a6ea6", "#2e4470",
  ],
  lightning: ["#fdfcff", "#dfe6ff", "#9cb0ff", "#6464c8"], // glow
  poison: ["#e6f2a0", "#a8cc58", "#6c963c", "#3e5e34"],
  holy: ["#fffbe8", "#ffeaa0", "#f0c460", "#b8883c"], // glow
  arcane: ["#f4e4ff", "#cfa0f0", "#9a66d2", "#5c3c94"], // glow
  steel: ["#f4f0e6", "#c8c2b8", "#8c8680", "#4e4a4c"],
  // Steel's sparks are the first two tones of fire.
  spark: ["#fff4d0", "#ffd27a"],
  earth: ["#e2cc9e", "#b8946a", "#86684a", "#584232"],
  blood: ["#d65040", "#94282c", "#5a1a22"],
  water: ["#e4f4fc", "#a6d4ec", "#5e9cc4", "#36648a"],
  nature: ["#a6c66a", "#6a9444", "#3e6234"],
  dark: ["#3c2e52", "#241c32"],
});
