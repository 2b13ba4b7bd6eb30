import { DATA_KEY } from '../../kubernetes/names.ts';
import { fix, setTo } from '../../model/fix.ts';
import { mapAt, stringAt } from '../../model/value.ts';
import { indented } from '../../yaml/format.ts';
import type { Field } from './field.ts';
import { readYaml } from './read-yaml.ts';
import { STOPS } from './scalars.ts';

function withoutOutdentedComments(text: string, width: number): string {
  const lines = text.split('\n');
  const isOutside = (line: string): boolean => !line.trim() || (/^ *#/.test(line) && line.indexOf('#') < width);
  return lines.slice(0, lines.findLastIndex((line, index) => index === 0 || !isOutside(line)) + 1).join('\n');
}

/** Whether the first line is complete, and the later ones happen to be valid as keys beside the block. */
function becomesKeys(body: string, margin: string): boolean {
  if (/^.*[[{(]/.test(body)) return false;
  const { key: _block, ...added } = mapAt(readYaml(`outer:\n  key: |\n${margin}=${body}\n`).value, ['outer']);
  const entries = Object.entries(added);
  return entries.length > 0 && entries.every(([key, value]) => !DATA_KEY.flaw(key) && typeof value === 'string');
}

/**
 * `{{ x }}` on a line of a `|` block whose lines are indented by `width`, with no `indent` filter.
 * Returns the text as it stands in the block, or undefined if a later line breaks out of it.
 */
export function withinLiteral(field: Field, width: number, endsBlock = false): string | undefined {
  const { run, text } = field;
  // Where nothing follows in the block, comments that fall out of it do no harm.
  const body = endsBlock ? withoutOutdentedComments(text.trimEnd(), width) : text.trimEnd();
  if (!/[\n\r]/.test(body)) return body;
  const margin = ' '.repeat(width);
  const reading = readYaml(`outer:\n  key: |\n${margin}=${body}\n${margin}next line\n`);
  const kept = stringAt(reading.value, ['outer', 'key']);
  if (kept?.endsWith('\nnext line\n')) return kept.slice(1, -'\nnext line\n'.length);
  if (field.unknown) return undefined;
  if (endsBlock && becomesKeys(body, margin)) {
    const message = (object: string): string =>
      `Operator ${run.release} pastes this value into a block of text in ${object} and indents only its first line. The others fall out of the block and become keys of their own, so they have no effect. Write the value on one line.`;
    run.reportInObject('altered-value', field, message);
    return body.slice(0, body.indexOf('\n'));
  }
  const message = (object: string): string =>
    `Operator ${run.release} pastes this value into a block of text in ${object} and indents only its first line, so the others fall out of the block. ${STOPS} Write the value on one line, or indent its later lines by ${width} more spaces.`;
  const oneLine = fix('Write the value on one line', setTo(field.ref, body.replace(/\s*\n\s*/g, ' ')));
  const deeper = fix('Indent the later lines', setTo(field.ref, `${indented(body, width).trimStart()}\n`));
  const lineBreaksMatter = /#|'''|"""|\\\n/.test(body) || !/^[[{(]|^[\w.]+\(/.test(body);
  const written = field.node?.value;
  const trimmed =
    typeof written === 'string' ? [fix('Remove the final newline', setTo(field.ref, written.trim()))] : [];
  // Where the template adds to the value, a final newline is enough to push the addition out of the block.
  const fixes = written !== text ? trimmed : lineBreaksMatter ? [deeper] : [oneLine, deeper];
  run.reportInObject('pasted-yaml', field, message, { fixes: () => fixes });
  return undefined;
}
