import type { Example, Rule } from '../../model/rule.ts';
import { checkPython, checkSettingCase } from './check.ts';

const setting = (name: string, value: string): Example => ({
  spec: `extra_settings:\n  - setting: ${name}\n    value: ${value}`,
});

export const PYTHON_RULES: readonly Rule[] = [
  {
    id: 'invalid-python',
    severity: 'error',
    summary: "A value breaks the Python files that hold AWX's settings.",
    explanation:
      'The AWX operator pastes each `extra_settings` value into settings.py as Python code, and database credentials ' +
      "into credentials.py between quotes. It escapes neither. YAML's own quotes are gone by then, so text needs a " +
      'second pair. A syntax error or an undefined name crashes every AWX process as it starts. The code is parsed ' +
      'and never run.',
    bad: [
      setting('TOWER_URL_BASE', 'https://awx.example.com'),
      setting('USE_X_FORWARDED_HOST', '"true"'),
      { ...setting('AUTH_LDAP_GROUP_TYPE', 'PosixGroupType()'), release: '0.27.0' },
    ],
    good: [
      setting('TOWER_URL_BASE', `'"https://awx.example.com"'`),
      setting('USE_X_FORWARDED_HOST', 'true'),
      setting('AUTH_LDAP_GROUP_TYPE', 'PosixGroupType()'),
    ],
    check: checkPython,
  },
  {
    id: 'setting-name-case',
    severity: 'warning',
    summary: 'An AWX setting is not named in capitals, so it has no effect.',
    explanation:
      'AWX is a Django application, and Django takes only upper-case names from a settings file. Any other name ' +
      'becomes a variable that nothing reads.',
    bad: [setting('max_page_size', '500')],
    good: [setting('MAX_PAGE_SIZE', '500')],
    check: checkSettingCase,
  },
];
