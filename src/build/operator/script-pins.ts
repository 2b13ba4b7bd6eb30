import type { Operator, Pin } from '../../model/build.ts';
import { type Source, scalarNode } from '../../model/node.ts';
import { PROJECTS } from '../../model/projects.ts';
import { rootOf } from '../../model/ref.ts';
import { lineStart } from '../../yaml/lines.ts';

const ASSIGNED = /["']?[ \t]*(?:[:?]?=|:|\{[^{}]{0,300}?default *=)[ \t]*["']?/.source;
const NUMBER = /(?:\$\{\w+:?[-=])?v?(?<number>\d+\.\d+\.\d+)/.source;
/** As the shell, Make, Terraform, Jinja and Go templates write one. */
const VARIABLE = /(?:\$[({]?(?:(?:var|local)\.)?|(?:var|local)\.|\{\{-? *(?:[\w.]*\.)?)(?<variable>\w+)/.source;

/** Each costs a search of several files. */
const MAX_VARIABLES = 10;

/** Ways to name a release, surest first. Each ends where the number or the variable starts. */
function leads(operator: Operator, text: string): string[] {
  const project = PROJECTS[operator];
  const named = [
    `${project}(?:\\.git)?(?:[/\\w]{0,40}\\?ref=|/releases/download/|/|:)`,
    `helm (?:upgrade|install)(?:[^\\n]|\\\\\\n){0,200}/${project}(?:[^\\n]|\\\\\\n){0,200}?--version[ =]["']?`,
    `\\bname: *["']?[\\w./-]*/${project}["']?\\n(?: *newName:.*\\n)? *newTag${ASSIGNED}`,
    `\\bchart(?:_ref|_name)?${ASSIGNED}(?:[\\w-]+/)?${project}["']?\\n(?:.*\\n){0,6}?[ \\t]*(?:export )?(?:chart_)?version${ASSIGNED}`,
    `\\bversion${ASSIGNED}(?=.*\\n(?:.*\\n){0,2}[ \\t]*(?:export )?chart(?:_ref|_name)?${ASSIGNED}(?:[\\w-]+/)?${project}\\b)`,
    `${operator}[\\w-]{0,10}operator[_-](?:chart_)?(?:version|tag|ref|release)${ASSIGNED}`,
  ];
  // A copy of the chart, whose Deployment may be missing or may not render.
  if (text.includes(`name: ${project}\n`)) named.push(`\\bappVersion${ASSIGNED}`);
  const implied = [
    `\\boperator[_-](?:version|tag|ref)${ASSIGNED}`,
    `git (?:checkout (?:tags/)?|clone[^\\n]{0,200}? (?:-b|--branch)[ =])["']?`,
  ];
  return text.includes(`ansible/${project}`) ? [...named, ...implied] : named;
}

/** The matches that are not commented out. */
function* matchesIn({ text }: Source, pattern: string): Iterable<RegExpExecArray> {
  for (const match of text.matchAll(new RegExp(pattern, 'gi'))) {
    const end = match.index + match[0].length;
    if (!/^\s*#/.test(text.slice(lineStart(text, end), end))) yield match;
  }
}

function pinAt(source: Source, { index, 0: whole, groups }: RegExpExecArray): Pin | undefined {
  const text = groups?.number;
  const end = index + whole.length;
  return text ? { text, at: rootOf(scalarNode(text, { source, start: end - text.length, end })) } : undefined;
}

function assignedTo(variable: string, sources: readonly Source[]): Pin | undefined {
  for (const source of sources) {
    const [match] = matchesIn(source, `(?<![\\w-])${variable}${ASSIGNED}${NUMBER}`);
    if (match) return pinAt(source, match);
  }
  return undefined;
}

/** The operator release that a text names, itself or through a variable that it or one of `others` sets. */
export function pinInScript(source: Source, operator: Operator, others: () => readonly Source[]): Pin | undefined {
  if (!/operator/i.test(source.text)) return undefined;
  const sought = new Set<string>();
  const lookUp = (variable: string): Pin | undefined => {
    if (sought.has(variable) || sought.add(variable).size > MAX_VARIABLES) return undefined;
    return assignedTo(variable, [source]) ?? assignedTo(variable, others());
  };
  for (const lead of leads(operator, source.text)) {
    for (const match of matchesIn(source, `${lead}(?:${NUMBER}|v?${VARIABLE})`)) {
      const variable = match.groups?.variable;
      const pin = variable ? lookUp(variable) : pinAt(source, match);
      if (pin) return pin;
    }
  }
  return undefined;
}
