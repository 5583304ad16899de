// Bundles the page into dist/, or into the folder that OUT names.
// dist/ is committed and embedded in the binary, so that `cargo install` needs no Node.
import { build } from "esbuild";

const credits =
  "/* Bundles Preact (MIT, Jason Miller), Protobuf-ES (Apache-2.0 and BSD-3-Clause, Buf Technologies and Google) " +
  "and Connect-ES (Apache-2.0, The Connect Authors). */";

await build({
  entryPoints: { app: "src/main.tsx", style: "src/styles/all.css", index: "src/index.html" },
  loader: { ".html": "copy" },
  outdir: process.env.OUT ?? "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  banner: { js: credits },
});
