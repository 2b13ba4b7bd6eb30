import type * as Sarif from 'sarif';
import { digestOf } from '../model/digest.ts';
import { groupBy } from '../model/groups.ts';
import type { Finding, Patch, Review } from '../model/review.ts';
import type { Rule } from '../model/rule.ts';

const LEVELS = { error: 'error', warning: 'warning', notice: 'note' } as const;

const artifactOf = (file: string): Sarif.ArtifactLocation => ({
  uri: file.split('/').map(encodeURIComponent).join('/'),
});

/** SARIF reads brackets in a message as links, and braces as placeholders. */
const messageOf = (text: string): Sarif.Message => ({ text: text.replace(/[[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') });

function replacementOf({ line, endLine, added }: Patch): Sarif.Replacement {
  if (!added.length) return { deletedRegion: { startLine: line, endLine: endLine + 1, endColumn: 1 } };
  return { deletedRegion: { startLine: line, endLine }, insertedContent: { text: added.join('\n') } };
}

function fixesOf({ fix }: Finding): Sarif.Fix[] | undefined {
  if (!fix?.patches.length) return undefined;
  const artifactChanges = Array.from(
    groupBy(fix.patches, ({ file }) => file),
    ([file, patches]) => ({
      artifactLocation: artifactOf(file),
      replacements: patches.map(replacementOf),
    }),
  );
  return [{ description: messageOf(fix.title), artifactChanges }];
}

function resultOf(finding: Finding): Sarif.Result {
  const { rule, severity, message, file, line, column, endLine, endColumn, fingerprint } = finding;
  const region = { startLine: line, startColumn: column, endLine, endColumn };
  return {
    ruleId: rule,
    level: LEVELS[severity],
    message: messageOf(message),
    locations: [{ physicalLocation: { artifactLocation: artifactOf(file), region } }],
    partialFingerprints: { 'awxPolicy/v1': digestOf('sha256', fingerprint) },
    fixes: fixesOf(finding),
  };
}

function descriptorOf({ id, severity, summary, explanation, link }: Rule): Sarif.ReportingDescriptor {
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: { text: explanation },
    helpUri: link,
    defaultConfiguration: { level: LEVELS[severity] },
  };
}

export function sarifReport(review: Review, rules: readonly Rule[], version: string): string {
  const results = [
    ...review.findings.map(resultOf),
    ...review.waived.map(
      (finding): Sarif.Result => ({
        ...resultOf(finding),
        suppressions: [{ kind: 'external', justification: finding.reason }],
      }),
    ),
  ];
  const used = new Set(results.map(({ ruleId }) => ruleId));
  const toolExecutionNotifications = review.notChecked.map(
    ({ file, reason }): Sarif.Notification => ({
      level: 'warning',
      message: messageOf(`Not checked. ${reason}`),
      locations: [{ physicalLocation: { artifactLocation: artifactOf(file) } }],
    }),
  );
  const log: Sarif.Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: {
          driver: { name: 'awx-policy-bot', version, rules: rules.filter(({ id }) => used.has(id)).map(descriptorOf) },
        },
        columnKind: 'utf16CodeUnits',
        invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
        results,
      },
    ],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}
