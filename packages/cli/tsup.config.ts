import { readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Options } from 'tsup';
import { packageBuild } from '../../tsup.base';

type Plugin = NonNullable<Options['esbuildPlugins']>[number];

/** esbuild keeps all of zod, with its fifty locales, unless it is imported as a namespace. */
const shakeZod: Plugin = {
  name: 'shake-zod',
  setup: (build) =>
    build.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replace("import { z } from 'zod'", "import * as z from 'zod'"),
      loader: 'ts',
    })),
};

/** The licences of the bundled packages ask to be shipped with their code. */
const licences: Plugin = {
  name: 'licences',
  setup: (build) => {
    build.initialOptions.metafile = true;
    build.onEnd(({ metafile, outputFiles }) => {
      const folderOf = (input: string) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [];
      const notices = [...new Set(Object.keys(metafile?.inputs ?? {}).flatMap(folderOf))].map((folder) => {
        const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
        const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
        return `${name} ${version} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8') : ''}`;
      });
      const text = notices.sort().join('\n\n');
      outputFiles?.push({ path: resolve('dist/NOTICES.txt'), contents: Buffer.from(text), text, hash: '' });
    });
  },
};

// Finding and compiling hundreds of small modules would take most of a short job's time, so everything is
// bundled but the `dependencies` of package.json. Nodes, dialects and drivers are chunks that load on first use.
export default packageBuild({
  entry: ['src/main.ts'],
  format: ['esm'],
  dts: false,
  tsconfig: '../../tsconfig.json',
  external: ['pg-native'],
  esbuildPlugins: [shakeZod, licences],
  esbuildOptions: (options) => {
    options.minifyWhitespace = true;
    options.minifySyntax = true;
  },
  // The CommonJS packages in the bundle require Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
});
