import { OPERATOR_RULES } from '../../src/rules/operator/index.ts';
import { exampleFiles, fixFiles, renderFiles, reviewFiles } from '../support/repository.ts';

const OWN_RULES = new Set(OPERATOR_RULES.map(({ id }) => id));

const filesOf = (example) => exampleFiles(typeof example === 'string' ? { spec: example } : example);

export const findingsOf = (example) => reviewFiles(filesOf(example)).findings;

/** What rendering reports, as `severity rule`. An example may be just its spec. */
export const reported = (example) =>
  findingsOf(example)
    .filter(({ rule }) => OWN_RULES.has(rule))
    .map(({ severity, rule }) => `${severity} ${rule}`);

export const errorsOf = (example) => findingsOf(example).filter(({ severity }) => severity === 'error');

const objectsIn = (files) => renderFiles(files).flatMap(({ resources }) => resources);

export const objectsOf = (example) => objectsIn(filesOf(example));

export const objectOf = (example, kind, name?) =>
  objectsOf(example).find((object) => object.kind === kind && (!name || object.metadata.name === name));

/** Whether anything blocks after `check --fix`, and all that is then rendered as JSON. */
export function afterFix(example) {
  const files = fixFiles(filesOf(example));
  return { blocks: reviewFiles(files).blocks, json: JSON.stringify(objectsIn(files)) };
}

export function secretFile(name, data) {
  return { 'secret.yaml': JSON.stringify({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData: data }) };
}

export const DATABASE = { host: 'db.example.com', port: '5432', database: 'app', username: 'app', password: 'made-up' };
