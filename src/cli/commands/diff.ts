import { InputError } from '../../model/tree.ts';
import { terminalDiff } from '../../report/terminal.ts';
import { review } from '../../review/review.ts';
import type { Command } from '../arguments.ts';
import { openProject, seenFrom } from '../project.ts';
import { terminalOptions, withProgress } from '../screen.ts';

export const diff: Command = {
  name: 'diff',
  operand: '[DIR]',
  summary: 'Print how a change alters what the operator would create',
  options: { base: { value: 'REF', help: 'Compare with the merge base with REF (required)' } },
  run(args) {
    if (!args.isSet('base')) throw new InputError('diff needs --base REF, such as --base origin/main.');
    const project = openProject(args.operand, args.text('base'));
    const result = withProgress((onProgress) =>
      review({ ...project, now: new Date(), onProgress, wholeObjects: true }),
    );
    process.stdout.write(terminalDiff(seenFrom(project, result), terminalOptions()));
    return 0;
  },
};
