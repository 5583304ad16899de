import tseslint from "typescript-eslint";

export default [{ ignores: ["src/gen", "dist"] }, ...tseslint.configs.strict];
