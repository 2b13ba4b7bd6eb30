// Builds dist/: the CLI with its code cache, and the App's entry points.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type BuildOptions, build, type Plugin } from 'esbuild';

/** Most reviews need these, so they are bundled. They are still set up only on first use. */
const bundleOnDemand: Plugin = {
  name: 'bundle-on-demand',
  setup({ onLoad }) {
    const call = /lazyLibrary<[^>]+>\(('@marcbachmann\/cel-js'|'diff')\)/g;
    onLoad({ filter: /src.(?:cel|review).*\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(call, '() => require($1)'),
      loader: 'ts',
    }));
  },
};

const common: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  outdir: 'dist',
  logLevel: 'warning',
  // The same library as an ES module. Its Node build reads process.env at every token, which is slow, and would print
  // every manifest if LOG_TOKENS were set.
  alias: { yaml: './node_modules/yaml/browser/index.js' },
};

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  build({
    ...common,
    entryPoints: { cli: 'src/cli/main.ts', 'awx-policy-bot': 'src/cli/bin.ts', 'warm-up': 'scripts/warm-up.ts' },
    format: 'cjs',
    plugins: [bundleOnDemand],
    outExtension: { '.js': '.cjs' },
    define: { 'import.meta.url': '__filename' },
    minify: true,
    lineLimit: 200,
  }),
  build({
    ...common,
    entryPoints: ['serve', 'register', 'review-command', 'evaluation/worker'].map((name) => `src/app/${name}.ts`),
    entryNames: '[name]',
    format: 'esm',
    splitting: true,
    external: ['probot', '@octokit/*', 'bullmq', 'ioredis', 'prom-client'],
    // Bundled CommonJS libraries call `require` for Node's own modules.
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  }),
]);
// The loader reads the CLI as ASCII, which is quickest. The bundler escapes other characters except in patterns.
const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
const cli = readFileSync('dist/cli.cjs', 'utf8').replace(/[\u0080-\uffff]/g, escaped);
writeFileSync('dist/cli.cjs', `(function (module, require, __filename) {${cli}\n})`);
execFileSync(process.execPath, ['dist/warm-up.cjs'], { stdio: ['ignore', 'ignore', 'inherit'] });
rmSync('dist/warm-up.cjs');
