import { imageFlaw, splitImage } from '../../kubernetes/image.ts';
import type { Fix } from '../../model/fix.ts';
import { setTo } from '../../model/fix.ts';
import { isPlaceholder } from '../../model/placeholder.ts';
import type { Problem } from '../../model/problem.ts';
import type { Ref } from '../../model/ref.ts';
import type { Evaluation } from '../../model/rule.ts';
import { startsWith, stringAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { resolve } from '../../yaml/resolve.ts';
import { describeObjects } from './wording.ts';

interface Part {
  readonly at: Ref;
  readonly text: string;
}

function setting(title: string, ...values: readonly [Part, string][]): Fix[] {
  return [{ title, changes: values.map(([{ at }, value]) => setTo(at, value)) }];
}

/** The operator joins the two fields with `:`, which also serves for a digest that is split after `@sha256`. */
function imageFixes(name: Part | undefined, version: Part | undefined): Fix[] {
  const padded = [name, version].find((part) => part && part.text !== part.text.trim());
  if (padded) return setting('Remove the surrounding white space', [padded, padded.text.trim()]);
  if (version?.text.startsWith(':')) return setting('Remove the `:`', [version, version.text.slice(1)]);
  if (!name) return [];
  if (name.text.includes('://')) return setting('Remove the scheme', [name, name.text.replace(/^.*?:\/\//, '')]);
  const written = splitImage(name.text);
  if (version && written.tag === version.text && !written.digest) {
    return setting('Remove the tag from the image', [name, written.name]);
  }
  const [, algorithm, hash] = /^@?(sha\d+):([\da-f]+)$/.exec(written.digest ?? version?.text ?? '') ?? [];
  if (version && hash) {
    return setting('Split the digest between the two fields', [name, `${written.name}@${algorithm}`], [version, hash]);
  }
  const lower = name.text.toLowerCase();
  return written.tag || lower === name.text ? [] : setting('Write the name in lower case', [name, lower]);
}

/** Image references, built from the user's fields, that no node can pull. */
export function imageProblems({ rendering, installation }: Evaluation): Problem[] {
  const problems: Problem[] = [];
  const seen = new Set<string>();
  for (const object of rendering?.objects ?? []) {
    for (const { path } of object.links) {
      const image = path.at(-1) === 'image' && typeof path.at(-2) === 'number' && stringAt(object.value, path);
      if (!image || seen.has(image)) continue;
      seen.add(image);
      const flaw = imageFlaw(image);
      if (!flaw || isPlaceholder(image)) continue;
      const parts = object.links
        .filter((link) => startsWith(link.path, path))
        .map(({ from }) => ({ at: from, text: String(resolve(from).node.value) }));
      const version = parts.find(({ at }) => String(at.path.at(-1)).endsWith('version'));
      const name = parts.find((part) => part !== version);
      const nameIsPlain = name && !imageFlaw(name.text) && splitImage(name.text).name === name.text;
      const culprit = (nameIsPlain ? version : name) ?? parts[0];
      if (!culprit) continue;
      const fixes = imageFixes(name, version);
      const advice = fixes[0]?.title ?? (culprit === version ? 'Give only the tag here' : 'Give only the name here');
      problems.push({
        message: `Operator ${installation.release.version} gives ${describeObjects([object])} the image ${code(image)}, which is not a valid reference: ${flaw}. The pods stay in \`InvalidImageName\`. ${advice}.`,
        at: culprit.at,
        restsOn: parts.map(({ at }) => at),
        fixes: () => fixes,
      });
    }
  }
  return problems;
}
