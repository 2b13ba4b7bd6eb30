import type { Installation } from '../../model/installation.ts';
import type { Rule } from '../../model/rule.ts';
import { isList, type Path } from '../../model/value.ts';
import { settingPaths } from '../facts/settings.ts';
import { specRef, written } from '../facts/spec.ts';

const URL_SETTINGS: ReadonlySet<unknown> = new Set(['TOWER_URL_BASE', 'CSRF_TRUSTED_ORIGINS']);

/** A host name that starts the value, or a string within it. */
const BARE_HOST = /(?:^|["'])[\w*-]+(?:\.[\w-]+)*(?::\d+)?\/?(?:["']|$)/;

function urlFields(installation: Installation): Path[] {
  if (installation.resource.kind === 'EDA') return [['automation_server_url'], ['public_base_url']];
  return settingPaths(installation, URL_SETTINGS);
}

export const urlWithoutScheme: Rule = {
  id: 'url-without-scheme',
  severity: 'warning',
  summary: 'A URL lacks `https://` or `http://`.',
  explanation:
    'EDA cannot reach an `automation_server_url` without a scheme. In AWX, such a `TOWER_URL_BASE` gives broken links and sign-on redirects, and such an entry of `CSRF_TRUSTED_ORIGINS` matches no request, so logging in fails.',
  link: 'https://github.com/ansible/awx/issues/14024',
  bad: [
    { kind: 'EDA', spec: 'automation_server_url: awx.example.com' },
    { spec: 'extra_settings:\n  - setting: CSRF_TRUSTED_ORIGINS\n    value:\n      - awx.example.com' },
  ],
  good: [
    { kind: 'EDA', spec: 'automation_server_url: https://awx.example.com' },
    { spec: `extra_settings:\n  - setting: TOWER_URL_BASE\n    value: '"https://awx.example.com"'` },
  ],
  check: ({ installation }) =>
    urlFields(installation)
      .filter((path) => {
        const value = written(installation, ...path);
        // In AWX a value without quotes is Python, which has its own rule.
        const isText = isList(value) || installation.operator === 'eda' || /^\s*["'[]/.test(String(value));
        return isText && [value].flat().some((each) => typeof each === 'string' && BARE_HOST.test(each));
      })
      .map((path) => ({
        at: specRef(installation, ...path),
        message:
          'This must be a URL with a scheme. A bare host name is accepted here, but fails when it is used. Start it with `https://` or `http://`.',
      })),
};
