import { hasTemplateMarks } from '../../model/placeholder.ts';
import { inRange } from '../../model/releases.ts';
import type { PythonStatement } from '../../model/rendering.ts';
import type { Evaluation } from '../../model/rule.ts';
import { listAt, stringAt } from '../../model/value.ts';

/** What the operator writes into Python files. A release that is not rendered pastes `extra_settings` all the same. */
export function statementsOf({ installation, admission, rendering }: Evaluation): readonly PythonStatement[] {
  const { resource, release } = installation;
  if (rendering) return rendering.python;
  if (resource.kind !== 'AWX' || !inRange(release.version, { since: '0.10.0' })) return [];
  return listAt(admission.spec, ['extra_settings']).flatMap((item, index) => {
    const [setting, pasted] = [stringAt(item, ['setting']), stringAt(item, ['value'])];
    if (setting === undefined || pasted === undefined || hasTemplateMarks(pasted)) return [];
    const from = { root: resource.node, path: ['spec', 'extra_settings', index, 'value'] };
    return [{ file: 'settings.py', before: `${setting} = `, pasted, after: '', from }];
  });
}
