import { newestNumbered, operatorOfKind } from '../model/releases.ts';
import type { Example, Rule } from '../model/rule.ts';
import { code, fenceFor } from '../model/wording.ts';
import { packRules } from '../policy/built-in.ts';
import { specText } from '../rules/examples/repository.ts';

/** An example's files as YAML documents. What the repository before the change had too is not repeated. */
function documentsOf({ kind = 'AWX', release, spec, files = {} }: Example, shown?: Example): string[] {
  const version = release ?? newestNumbered(operatorOfKind(kind));
  const isSpelledOut = spec === undefined || 'awx.yaml' in files || 'eda.yaml' in files;
  const others = Object.entries(files).filter(([path, text]) => shown?.files?.[path] !== text);
  return [
    ...(isSpelledOut ? [] : [`# ${kind} on operator ${version}\n${specText(spec)}`]),
    ...others.map(([path, text]) => `# ${path}\n${text.trimEnd()}`),
  ];
}

function block(label: string, documents: readonly string[]): string[] {
  const text = documents.join('\n---\n') || '# nothing';
  const fence = fenceFor(text, 3);
  return [`${label}:`, `${fence}yaml\n${text}\n${fence}`];
}

function illustrate(label: string, example: Example | undefined): string[] {
  if (!example?.before) return example ? block(label, documentsOf(example)) : [];
  return [
    ...block(`${label}, a change from`, documentsOf(example.before)),
    ...block('to', documentsOf(example, example.before)),
  ];
}

/** A rule's page, in Markdown. */
export function explainRule(rule: Rule): string {
  const inProduction = packRules().production.some(({ id }) => id === rule.id);
  return [
    `## ${code(rule.id)}`,
    `${rule.summary} Severity: ${rule.severity}${inProduction ? ', in the `production` pack' : ''}.`,
    rule.explanation.trim(),
    ...(rule.link ? [`See <${rule.link}>.`] : []),
    ...illustrate('Bad', rule.bad[0]),
    ...illustrate('Good', rule.good[0]),
  ].join('\n\n');
}
