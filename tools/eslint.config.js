// CommonJS, since only `require` looks in NODE_PATH, where ./dev installs these.
const { configs } = require("@eslint/js");
const { browser, node } = require("globals");

module.exports = [
  configs.recommended,
  { languageOptions: { sourceType: "script" },
    rules: { eqeqeq: "error", "max-len": ["error", 120], "no-var": "error", "prefer-const": "error", semi: "error",
      quotes: ["error", "double", { avoidEscape: true }], "no-unused-vars": ["error", { caughtErrors: "none" }] } },
  { files: ["**/*.px.js"],
    languageOptions: { globals: { anim: "readonly", include: "readonly", palette: "readonly" } } },
  { files: ["service/web/dashboard/**", "assets/pages/*", "runtime/web/**", "assets/examples/game/*", "tests/bench/*"],
    languageOptions: { sourceType: "module", globals: browser } },
  // What games take with them keeps to an older edition of the language.
  { files: ["runtime/web/**"], languageOptions: { ecmaVersion: 2020 } },
  { files: ["tests/**", "tools/*"], languageOptions: { globals: node } },
];
