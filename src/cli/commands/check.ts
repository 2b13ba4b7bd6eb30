import { version } from '../../../package.json';
import type { Finding, Review } from '../../model/review.ts';
import { builtInRules } from '../../policy/built-in.ts';
import { jsonReport } from '../../report/json.ts';
import { markdownReport } from '../../report/markdown.ts';
import { sarifReport } from '../../report/sarif.ts';
import { terminalReport } from '../../report/terminal.ts';
import { workflowAnnotations } from '../../report/workflow.ts';
import { type Fixed, fixAll } from '../../review/fix-all.ts';
import { review } from '../../review/review.ts';
import { replaceFiles } from '../../tree/write.ts';
import type { Command } from '../arguments.ts';
import { openProject, seenFrom } from '../project.ts';
import { terminalOptions, withProgress } from '../screen.ts';

/** GitHub's limit on a job summary. */
const MAX_MARKDOWN_BYTES = 1024 * 1024;

const FORMATS: Readonly<Record<string, (review: Review, applied: readonly Finding[]) => string>> = {
  text: (result, applied) => terminalReport(result, terminalOptions(), applied),
  json: jsonReport,
  markdown: (result) => markdownReport(result, { maxBytes: MAX_MARKDOWN_BYTES }),
  sarif: (result) => sarifReport(result, builtInRules(), version),
  github: workflowAnnotations,
};

export const check: Command = {
  name: 'check',
  operand: '[DIR]',
  summary: 'Review a checkout',
  options: {
    base: { value: 'REF', help: 'Review only the change since the merge base with REF, as the App would' },
    fix: { help: 'Write the fixes, each of which is proved by rebuilding, and review the result' },
    format: { value: Object.keys(FORMATS), help: 'How to print the review; github gives workflow annotations' },
  },
  run(args) {
    const project = openProject(args.operand, args.text('base'));
    const outcome = withProgress((onProgress): Fixed => {
      const input = { ...project, now: new Date(), onProgress };
      if (args.isSet('fix')) return fixAll(input);
      return { review: review({ ...input, fixesForErrorsOnly: !project.base }), texts: new Map(), applied: [] };
    });
    replaceFiles(project.root, project.head, outcome.texts);
    const report = FORMATS[args.text('format') ?? '']?.(
      seenFrom(project, outcome.review),
      seenFrom(project, outcome.applied),
    );
    process.stdout.write(report ?? '');
    return Number(outcome.review.blocks);
  },
};
