import tseslint from "typescript-eslint";

export default [{ ignores: ["src/gen"] }, ...tseslint.configs.strict];
