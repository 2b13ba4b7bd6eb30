import { describe, expect, it } from 'vitest';
import { UNDEFINED } from '../../src/operators/toolkit/jinja/expression.ts';
import { expandTemplate } from '../../src/operators/toolkit/jinja/template.ts';
import { afterFix, findingsOf, objectOf, reported } from './support.ts';

const scope = (name) => (name === 'meta' ? { name: 'awx' } : name === 'lookup' ? undefined : UNDEFINED);

describe('expandTemplate', () => {
  it.each([
    ['{{ meta.name }}-{{ meta["name"] | upper }}', 'awx-AWX'],
    ['a {{- "x" ~ 1 -}} b', 'ax1b'],
    ['{{ "{{" }} y }}', '{{ y }}'],
    ['{{ "}}" }}', '}}'],
    ['{% raw %}{{ y }}{% endraw %}\n', '{{ y }}\n'],
    ['{% raw %}\nb{% endraw %}\nc', '\nbc'],
    ['a{# note #}b', 'ab'],
    ['{{ a.b | default("c") }}', 'c'],
    ['{{ "a" if true else nope }}', 'a'],
    ['a{{ lookup("env", "X", errors="ignore")[1:] }}', 'a<unknown>'],
    ['{{ nope is defined and nope }}', '<unknown>'],
    ['{{ {"a": {"b": 1}} | to_json }}', '<unknown>'],
    ['{% for x in [1] %}{{ x }}{% endfor %}', '<unknown>'],
  ])('expands %j', (source, text) => {
    expect(expandTemplate(source, scope)).toEqual({ text });
  });

  it.each([
    '{{ nope }}',
    '{{ meta.nope }}',
    '{{ nope | lower }}',
    '{{ with secret }}',
    '{{ .Data }}',
    '{{ $x }}',
    '{{}}',
    '{{ meta',
    '{#a[@]}',
    '{%s}',
    '{% raw %}',
    '{% if a %}',
    '{% endif %}',
  ])('fails at %j', (source) => {
    expect(expandTemplate(`ab ${source}`, scope).failure?.offset).toBe(3);
  });
});

describe('expressions in a spec', () => {
  const annotated = (text) => `service_annotations: |\n  a: "${text}"\n  b: c\n`;

  it('expands metadata, other fields and defaults', () => {
    const spec = `admin_user: root\n${annotated('{{ ansible_operator_meta.namespace }} {{ admin_user }} {{ deployment_type }}')}`;
    expect(objectOf(spec, 'Service', 'awx-service').metadata.annotations.a).toBe('awx root awx');
  });

  it("protects another tool's template", () => {
    expect(reported(annotated('{{ .Data.token }}'))).toEqual(['error ansible-expression']);
    expect(afterFix(annotated('{{ .Data.token }}')).json).toContain('"a":"{{ .Data.token }}","b":"c"');
  });

  it('takes braces for placeholders in a file where a whole value is one', () => {
    expect(reported(`admin_email: "{{ email }}"\n${annotated('{{ site }}')}`)).toEqual([]);
  });

  it('only warns about a field that the operator does not read', () => {
    expect(reported('route_host: "{{ site }}.example.com"')).toContain('warning ansible-expression');
  });

  it('knows that later releases drop extra_settings at an undefined name, and does not repeat the name', () => {
    const spec = `extra_settings:\n  - {setting: A_PASSWORD, value: '"a{{hidden}}"'}\n`;
    expect(reported({ spec, release: '2.6.0' })).toEqual(['error ansible-expression']);
    expect(reported(spec)).toEqual(['warning ansible-expression']);
    expect(
      findingsOf(spec)
        .map(({ message }) => message)
        .join(),
    ).not.toContain('hidden');
  });

  it('ends where fields name each other', () => {
    const spec =
      'ingress_type: ingress\nhostname: "a{{ ingress_class_name }}"\ningress_class_name: "b{{ hostname }}"\n';
    expect(objectOf(spec, 'Ingress').spec.ingressClassName).toContain('<unknown>');
  });
});
