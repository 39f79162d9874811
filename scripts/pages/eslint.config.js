import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    // Chromium 85 has all of ES2021's syntax, and the type checker finds undefined names.
    languageOptions: { ecmaVersion: 2021 },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { argsIgnorePattern: "^_" }], eqeqeq: "error", "prefer-const": "error" },
  },
  { files: ["**/old-browser.js"], languageOptions: { ecmaVersion: 5, sourceType: "script" } },
];
