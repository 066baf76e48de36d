import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", ".venv/", "runs/"] },
  js.configs.recommended,
  { files: ["crates/view/web/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**", "bench/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
