import js from "@eslint/js";
import { createNodeResolver, importX } from "eslint-plugin-import-x";
import globals from "globals";

const POCKET = "scorekeeper/pocket/scripts";
const inPocket = (...names) => names.map((name) => `${POCKET}/${name}.js`);
const WORKERS = [
  "static/js/service-worker.js",
  ...inPocket("amd", "download", "engine", "progress", "python", "versions", "wasm_gc", "worker"),
];
const IN_PAGES_AND_THE_WORKER = inPocket("drawn", "home", "storage");
// Only the pocket edition's build has these beside its scripts.
const FROM_THE_BUILD = ["/(pages|release|xz-decompress)\\.js$", "^\\.\\./\\.\\./static/"];

// Without names such as `name`, `status` and `open`, which would hide a missing declaration.
const EASILY_MISTAKEN = [
  "blur", "close", "closed", "event", "find", "focus", "length", "name", "open", "origin",
  "parent", "print", "screen", "scroll", "status", "stop", "top",
];
const only = (names) => Object.fromEntries(Object.entries(names).filter(([name]) => !EASILY_MISTAKEN.includes(name)));

export default [
  js.configs.recommended,
  {
    plugins: { "import-x": importX },
    settings: { "import-x/resolver-next": [createNodeResolver()] },
    // The oldest browsers in docs/development.md know this much.
    languageOptions: { ecmaVersion: 2022 },
    rules: {
      "eqeqeq": "error",
      "no-implicit-globals": "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      "import-x/no-unresolved": ["error", { ignore: FROM_THE_BUILD }],
      "import-x/named": "error",
      "import-x/namespace": "error",
      // In a circle, what a module finds would depend on which one was loaded first.
      "import-x/no-cycle": "error",
      "no-restricted-syntax": [
        "error",
        { selector: "TemplateLiteral TemplateLiteral", message: "The minifier misreads a nested template literal." },
        { selector: "AssignmentExpression > MemberExpression.left[object.name='window']", message: "Export it instead." },
      ],
    },
  },
  {
    files: ["static/js/*.js", `${POCKET}/*.js`],
    ignores: [...WORKERS, ...IN_PAGES_AND_THE_WORKER],
    languageOptions: { globals: only(globals.browser) },
  },
  { files: [...WORKERS, ...IN_PAGES_AND_THE_WORKER], languageOptions: { globals: only(globals.serviceworker) } },
  // These run as plain scripts, and cannot import.
  { files: ["static/js/{answer,taps}.js"], languageOptions: { sourceType: "script" } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.nodeBuiltin } },
];
