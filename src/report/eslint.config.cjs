// The linter's rules for the page's script. scripts/lint-page sets NODE_PATH.
const { configs } = require("@eslint/js");

module.exports = [
  configs.recommended,
  {
    files: ["**/*.js", "**/*.cjs"],
    rules: {
      // tsc knows the browser's globals, and checks this.
      "no-undef": "off",
      eqeqeq: "error",
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names stay text: use dom.js.",
        })),
      ],
    },
  },
];
