import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { AWX_VERSIONS } from '../../src/operators/awx/releases.ts';
import { afterFix, errorsOf, objectOf, objectsOf, reported } from './support.ts';

const field = (name, text) => `${name}: ${JSON.stringify(text)}\n`;
const INGRESS = 'ingress_type: ingress\n';
const MOUNT = field('web_extra_volume_mounts', '- name: data\n  mountPath: /data/more\n');
const setting = (value) => `extra_settings:\n  - ${JSON.stringify({ setting: 'SITE', value })}\n`;

describe('text that breaks where it is pasted', () => {
  it.each([
    ['a map of variables', field('web_extra_env', 'A: 1\n'), '{"name":"A","value":"1"}'],
    ['assignments', field('ee_extra_env', 'A=b\nC=d\n'), '{"name":"C","value":"d"}'],
    ['a repeated parent key', field('task_extra_env', 'env:\n- name: A\n  value: b\n'), '{"name":"A","value":"b"}'],
    ['flow style below own items', field('web_extra_env', '[{name: A, value: b}]'), '{"name":"A","value":"b"}'],
    ['a key level with its dash', field('web_extra_env', '- name: A\nvalue: b\n'), '{"name":"A","value":"b"}'],
    ['a dash without its space', field('web_extra_env', '-name: A\n value: b\n'), '{"name":"A","value":"b"}'],
    ['a tab', field('web_extra_env', '- name: A\n\tvalue: b\n'), '{"name":"A","value":"b"}'],
    ['a bare star', field('service_annotations', 'a: *\n'), '"a":"*"'],
    ['a document marker', field('service_annotations', '---\na: b\n'), '"a":"b"'],
    ['a folded block', 'service_annotations: >\n  a: b\n  c: d\n', '"a":"b","c":"d"'],
    ['a list for a map', field('service_labels', '- a: b\n- c: d\n'), '"a":"b","c":"d"'],
    ['a wildcard host', INGRESS + field('hostname', '*.example.com'), '"host":"*.example.com"'],
    ['a path that ends in a newline', `${INGRESS}ingress_path: |\n  /awx\n`, '"path":"/awx"'],
    ['a setting of several lines', setting('{\n  "a": 1\n}\n'), 'SITE = { \\"a\\": 1 }'],
    ['a setting with a comment', setting('[\n  1,  # one\n]\n'), 'SITE = [\\n  1,  # one\\n]'],
    [
      'volumes without a dash',
      field('extra_volumes', 'name: data\nemptyDir: {}\n') + MOUNT,
      '"name":"data","emptyDir"',
    ],
  ])('reports %s once, and fixes it', (_, spec, meant) => {
    expect(errorsOf(spec).map(({ rule }) => rule)).toEqual(['pasted-yaml']);
    expect(afterFix(spec)).toEqual({ blocks: false, json: expect.stringContaining(meant) });
  });

  it('points at the line within a block', () => {
    expect(errorsOf('web_extra_env: |\n  - name: A\n    value: b\n  - name: C\n    value: *\n')[0].line).toBe(10);
  });

  it('does not blame a mount when the API server refuses the volumes', () => {
    const errors = errorsOf(`extra_volumes:\n  - {name: data, emptyDir: {}}\n${MOUNT}`);
    expect(errors.map(({ line }) => line)).toEqual([6]);
  });

  it("refuses an argument with both kinds of quote, and warns of Python's escapes", () => {
    expect(reported(`task_args: ${JSON.stringify([`"a" 'b'`])}`)).toEqual(['error pasted-yaml']);
    expect(reported(`task_args: ${JSON.stringify(['a\\b'])}`)).toEqual(['warning altered-value']);
  });
});

describe('text that works', () => {
  it.each([
    ['flow style as a whole value', field('service_annotations', '{a: b}'), { a: 'b' }],
    ['an indented text', field('service_annotations', '  a: b\n'), { a: 'b' }],
    ['an inner block with no final newline', field('service_annotations', 'a: |\n  b'), { a: 'b\n' }],
    ['Windows line ends', field('service_annotations', 'a: b\r\nc: d\r\n'), { a: 'b', c: 'd' }],
    ['only a comment', field('service_annotations', '# none\n'), undefined],
  ])('reads %s', (_, spec, annotations) => {
    expect(reported(spec)).toEqual([]);
    expect(objectOf(spec, 'Service', 'awx-service').metadata.annotations).toEqual(annotations);
  });

  it.each([
    [{ b: [true, 1.5], a: "it's" }, `SITE = {'a': "it's", 'b': [True, 1.5]}`],
    ['[\n      1,\n    ]\n', 'SITE = [\n  1,\n]'],
    ['1\n# the last setting may end the block\n', 'SITE = 1\n'],
  ])('prints the setting %j as Jinja does', (value, line) => {
    expect(reported(setting(value))).toEqual([]);
    expect(objectOf(setting(value), 'ConfigMap').data.settings).toContain(line);
  });

  it('lets placeholders through', () => {
    const spec = `${INGRESS}hostname: \${HOST}\ntolerations: \${TOLERATIONS}\nextra_volumes: \${VOLUMES}\n${MOUNT}`;
    expect(errorsOf({ spec, release: '2.0.0' })).toEqual([]);
    expect(objectOf(spec, 'Ingress').spec.rules[0].host).toBe('${HOST}');
  });
});

it('renders on every release whatever text the fields hold', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab1 \n\t:-#\'"\\{}[]%*&|>', '{{', '{%', '- '), maxLength: 14 });
  const names = [
    'hostname',
    'ingress_path',
    'ingress_annotations',
    'annotations',
    'tolerations',
    'ee_extra_env',
    'image',
  ];
  const fields = fc.dictionary(fc.constantFrom(...names), text);
  const property = fc.property(fc.constantFrom(...Object.keys(AWX_VERSIONS)), fields, (release, values) => {
    const spec =
      INGRESS +
      Object.entries(values)
        .map(([name, value]) => field(name, value))
        .join('');
    expect(objectsOf({ release, spec }).map(({ kind }) => kind)).toEqual(
      expect.arrayContaining(['Deployment', 'Ingress']),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 80 });
});
