import { code } from '../../model/wording.ts';
import { DATA_KEY, DNS_SUBDOMAIN, type Format, patterned } from '../names.ts';
import { findClashes, type Section } from '../section.ts';
import { checkFieldRef, checkResourceFieldRef, VARIABLE_FIELD } from './downward.ts';

const SOURCES = ['fieldRef', 'resourceFieldRef', 'configMapKeyRef', 'secretKeyRef'];
const ANY_NAME = patterned(/^[ -<>-~]+$/, Infinity, 'consist of printable ASCII characters other than `=`');
const PORTABLE_NAME = patterned(
  /^(?!\.$|\.\.)[A-Za-z_.-][\w.-]*$/,
  Infinity,
  'consist of letters, digits, `_`, `-` and `.`, and not start with a digit',
);
/** The API server checks these names as if more were to follow, so a final dash passes. */
const SOURCE_NAME: Format = { ...DNS_SUBDOMAIN, flaw: (text) => DNS_SUBDOMAIN.flaw(text.replace(/.-$/, 'a')) };

function checkName(variable: Section, key: string): void {
  const name = variable.text(key);
  if (!PORTABLE_NAME.flaw(name)) return;
  if (ANY_NAME.flaw(name)) variable.match(key, ANY_NAME);
  else variable.match(key, PORTABLE_NAME, { versions: { before: '1.32' } });
}

function checkKeyRef(reference: Section): void {
  reference.match('name', DNS_SUBDOMAIN);
  reference.match('key', DATA_KEY);
}

function checkSource(source: Section): void {
  if (source.has('fileKeyRef') && !source.atMostOne(SOURCES).length) {
    source.report('refused', 'fileKeyRef', '`fileKeyRef` is switched off', { versions: { before: '1.35' } });
  } else source.exactlyOne(SOURCES);
  if (source.has('fieldRef')) checkFieldRef(source.at('fieldRef'), VARIABLE_FIELD);
  source.ifSet('resourceFieldRef', checkResourceFieldRef);
  source.ifSet('configMapKeyRef', checkKeyRef);
  source.ifSet('secretKeyRef', checkKeyRef);
}

function checkVariable(variable: Section): void {
  checkName(variable, 'name');
  if (!variable.has('valueFrom')) return;
  checkSource(variable.at('valueFrom'));
  if (variable.text('value')) variable.atMostOne(['value', 'valueFrom']);
}

function checkEnvFrom(source: Section): void {
  if (source.text('prefix')) checkName(source, 'prefix');
  const kinds = ['configMapRef', 'secretRef'];
  source.exactlyOne(kinds);
  for (const kind of kinds) source.ifSet(kind, (reference) => reference.match('name', SOURCE_NAME));
}

export function checkEnvironment(container: Section): void {
  const variables = container.items('env');
  for (const variable of variables) checkVariable(variable);
  findClashes(
    variables,
    (variable) => variable.text('name'),
    (later, earlier) => {
      const reason = `the variable ${code(later.text('name'))} is set twice in one container, and only the last counts`;
      later.report('altered', 'name', reason, { related: [earlier.path('name')], advice: 'Set it once' });
    },
  );
  container.each('envFrom', checkEnvFrom);
}
