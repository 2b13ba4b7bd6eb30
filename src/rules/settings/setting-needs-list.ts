import type { Example, Rule } from '../../model/rule.ts';
import { settingPaths } from '../facts/settings.ts';
import { fixSetting, specRef, writtenText } from '../facts/spec.ts';

const LIST_SETTINGS: ReadonlySet<unknown> = new Set([
  'CSRF_TRUSTED_ORIGINS',
  'REMOTE_HOST_HEADERS',
  'PROXY_IP_ALLOWED_LIST',
  'AWX_ISOLATION_SHOW_PATHS',
]);

const ONE_STRING = /^(?:'[^']+'|"[^"]+")$/;

const headers = (value: string): Example => ({
  spec: `extra_settings:\n  - setting: REMOTE_HOST_HEADERS\n    value: "${value}"`,
});

export const settingNeedsList: Rule = {
  id: 'setting-needs-list',
  severity: 'warning',
  summary: 'A setting that AWX reads as a list is given one text.',
  explanation: 'Python accepts the text, and what goes through the list then sees one character at a time.',
  bad: [headers("'HTTP_X_FORWARDED_FOR'")],
  good: [headers("['HTTP_X_FORWARDED_FOR']")],
  check: ({ installation }) =>
    settingPaths(installation, LIST_SETTINGS).flatMap((path) => {
      const value = writtenText(installation, ...path)?.trim() ?? '';
      if (!ONE_STRING.test(value)) return [];
      const at = specRef(installation, ...path);
      const message =
        'This setting takes a list, and one text in its place matches nothing. Put it between `[` and `]`.';
      return [{ at, message, fixes: value.includes(',') ? undefined : fixSetting('Make it a list', at, `[${value}]`) }];
    }),
};
