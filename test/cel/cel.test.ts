import { describe, expect, it } from 'vitest';
import { CelError, compileCel } from '../../src/cel/index.ts';

const spec = { replicas: 2, ratio: 0.5, names: ['a', 'b'], nested: { constructor: 1, empty: null }, text: 'awx-web' };
const run = (source) => compileCel(source, ['spec'])({ spec });

describe('compileCel', () => {
  it.each([
    ['spec.replicas + 1', 3],
    ['spec.ratio * 2.0', 1],
    ['spec.replicas > 1.5', true],
    ['spec.?absent.orValue(7)', 7],
    ['spec.?nested.?constructor.orValue(7)', 1],
    ['has(spec.nested.constructor) && !has(spec.absent)', true],
    ['"replicas" in spec', true],
    ['spec.nested == {"constructor": 2}', false],
    ['spec.names.map(n, {"name": n, "size": size(n)})[1]', { name: 'b', size: 1 }],
    ['spec.nested.filter(key, spec.nested[key] == null)', ['empty']],
    ['spec.names.join("+") + spec.names.join() + [].join("-")', 'a+bab'],
    ['spec.text.matches("^awx-(web|task)$")', true],
    ['spec.names.exists(n, n.matches("(?i)B"))', true],
    ['cel.bind(t, spec.text, t.matches("(?i)WEB"))', true],
    ['spec.?absent.orValue(spec.text.matches("(?i)WEB"))', true],
    ['matches(spec.text, "task")', false],
  ])('evaluates %s', (source, expected) => expect(run(source)).toEqual(expected));

  it.each([
    ['spec.(', /Expected|Unexpected/],
    ['other.x', /Unknown variable: other/],
    ['1 + "a"', /no such overload/],
    ['1.matches("a")', /int\.matches\(string\)|Unexpected|Expected/],
    [`${'('.repeat(200)}1${')'.repeat(200)}`, /maxDepth/],
    [`"${'a'.repeat(20_000)}"`, /characters long/],
  ])('refuses an invalid expression (%#)', (source, message) => {
    expect(() => compileCel(source, ['spec'])).toThrow(CelError);
    expect(() => compileCel(source, ['spec'])).toThrow(message);
  });

  it.each(['spec.absent', 'spec.text.matches("(")', 'spec.?text', 'spec.text.matches("(a)\\\\1")'])(
    'fails clearly on %s',
    (source) => expect(() => run(source)).toThrow(CelError),
  );

  it('reads only the bindings that it reaches, and calls added functions with plain values', () => {
    const functions = { 'half(dyn): double': (n) => n / 2, 'twice(int): int': (n) => n * 2 };
    const bindings = {
      spec,
      get costly() {
        throw new Error('read');
      },
    };
    const program = compileCel(
      'half(spec.replicas) + 0.5 == 1.5 && twice(2) + 1 == 5 || costly',
      ['spec', 'costly'],
      functions,
    );
    expect(program(bindings)).toBe(true);
  });

  it('matches without backtracking', () => {
    expect(run(`"${'a'.repeat(200)}!".matches("^(a+)+$")`)).toBe(false);
  });

  const ten = '[0,1,2,3,4,5,6,7,8,9]';
  const loops = (body) => Array.from('abcdefghij').reduce((inner, name) => `${ten}.all(${name}, ${inner})`, body);
  const doubled = (twice, last) => `cel.bind(x, "x", ${`cel.bind(x, ${twice}, `.repeat(40)}${last}${')'.repeat(41)}`;

  it.each([
    ['nested loops', loops('true')],
    ['an overrun that `||` absorbs', `${loops('true')} || true`],
    ['a doubling string', doubled('x + x', 'size(x)')],
    ['a comparison of doubling lists', doubled('[x, x]', 'x == [x[0], x[1]]')],
    ['a doubling result', doubled('[x, x]', 'x')],
    ['a long separator', `cel.bind(x, "${'x'.repeat(9000)}", x.split("").join(x))`],
  ])('stops %s', (_, source) => {
    expect(() => run(source)).toThrow(/runs too long/);
    expect(run('spec.names.all(n, n != "")')).toBe(true);
  });
});
