import { once } from 'node:events';
import { code } from '../../model/wording.ts';
import { renderedJson, renderedYaml } from '../../report/rendered.ts';
import { renderAll } from '../../review/rendered.ts';
import type { Command } from '../arguments.ts';
import { openProject } from '../project.ts';

export const render: Command = {
  name: 'render',
  operand: '[DIR]',
  summary: 'Print what the operator would create',
  details: 'Credentials are redacted. A faulty resource is rendered as far as it can be; "check" reports the fault.',
  options: { format: { value: ['yaml', 'json'], help: 'How to print the objects' } },
  async run(args) {
    const { installations, incomplete } = renderAll(openProject(args.operand));
    for (const text of (args.text('format') === 'json' ? renderedJson : renderedYaml)(installations)) {
      // A large estate would otherwise pile up in memory behind a slow reader.
      if (!process.stdout.write(text)) await once(process.stdout, 'drain');
    }
    for (const file of incomplete) process.stderr.write(`${code(file)} was not fully rendered. "check" says why.\n`);
    return 0;
  },
};
