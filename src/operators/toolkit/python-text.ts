import { isList, isMap, type Value } from '../../model/value.ts';

const ESCAPES: Readonly<Record<string, string>> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Python's `repr`, which is how Jinja prints a list or a map. */
export function pythonRepr(value: Value | undefined): string {
  if (typeof value === 'string') {
    const escaped = value.replace(/[\\\n\r\t]/g, (character) => ESCAPES[character] ?? character);
    return value.includes("'") && !value.includes('"') ? `"${escaped}"` : `'${escaped.replaceAll("'", "\\'")}'`;
  }
  if (isList(value)) return `[${value.map(pythonRepr).join(', ')}]`;
  if (isMap(value)) {
    // The API server hands the keys over in order.
    const entries = Object.keys(value)
      .sort()
      .map((key) => `${pythonRepr(key)}: ${pythonRepr(value[key])}`);
    return `{${entries.join(', ')}}`;
  }
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  return typeof value === 'number' ? String(value) : 'None';
}

/** What `{{ value }}` prints. Ansible prints nothing for null. */
export function printed(value: Value | undefined): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value : pythonRepr(value);
}
