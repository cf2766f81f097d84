// `npm run check` runs ESLint from the project's root, so these paths start there.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["browser/**/*.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["benches/baselines/**/*.{js,mjs}"],
    languageOptions: { globals: { ...globals.nodeBuiltin, Bun: "readonly" } },
  },
];
