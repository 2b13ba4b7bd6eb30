import type { Ref } from '../../model/ref.ts';
import { InputError } from '../../model/tree.ts';
import { code } from '../../model/wording.ts';
import { runPolicyCases } from '../../policy/cases.ts';
import { loadPolicy } from '../../policy/load.ts';
import { reviewExample } from '../../review/example.ts';
import { Workspace } from '../../workspace/workspace.ts';
import { originOf } from '../../yaml/resolve.ts';
import { locationOf } from '../../yaml/source.ts';
import type { Command } from '../arguments.ts';
import { openProject } from '../project.ts';

function placeOf(at: Ref): string {
  const { file, line } = locationOf(originOf(at));
  return code(`${file}:${line}`);
}

export const test: Command = {
  name: 'test',
  operand: '[DIR]',
  summary: "Run the cases of a repository's own policies",
  options: {},
  run({ operand }) {
    const policy = loadPolicy(new Workspace(openProject(operand).head));
    const invalid = policy.problems.map(({ at, message }) => `${placeOf(at)}: ${message}`);
    const results = runPolicyCases(policy, (example) => reviewExample(example, new Date()));
    if (!policy.own.length && !invalid.length) {
      throw new InputError(
        'There are no cases to run. List your policy files under "policies" in .github/awx-policy.yml.',
      );
    }
    const failed = results.flatMap(({ at, rule, name, failure }) =>
      failure ? [`${placeOf(at)}: ${rule}: ${name}: ${failure}`] : [],
    );
    const untested = policy.own
      .filter(({ definition }) => !results.some(({ rule }) => rule === definition.id))
      .map(({ file, definition }) => `${code(file)}: ${definition.id} has no cases`);
    const failures = [...invalid, ...failed];
    process.stdout.write(
      [...untested, ...failures, `${results.length - failed.length} passed, ${failures.length} failed\n`].join('\n'),
    );
    return Number(failures.length > 0);
  },
};
