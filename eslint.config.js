import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", ".venv/", "runs/", "crates/view/web/vendor/"] },
  js.configs.recommended,
  { files: ["crates/view/web/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**", "bench/**", "bindings/**", "examples/**", "python/tests/**", "editors/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
