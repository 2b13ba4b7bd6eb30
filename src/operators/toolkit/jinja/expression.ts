import { lazy } from '../../../model/lazy.ts';
import { isMap, isTruthy, type Value, valueAt } from '../../../model/value.ts';
import { printed } from '../python-text.ts';

/** A name with no value. It fails only once something uses it. */
export const UNDEFINED = Symbol('undefined name');

/** `undefined` stands for a value that cannot be worked out here. */
export type Result = Value | typeof UNDEFINED | undefined;
export type Scope = (name: string) => Result;

export class JinjaSyntaxError extends Error {}

/** Made on first use, because a Unicode class is slow to set up and few specs hold an expression. */
const tokenPattern = lazy(
  () =>
    /\s*("(?:[^"\\]|\\[\s\S])*"|'(?:[^'\\]|\\[\s\S])*'|\d[\d_]*(?:\.\d+)?(?:[eE][-+]?\d+)?\w*|[\p{L}_][\p{L}\d_]*|\*\*|\/\/|[=!<>]=|\S)/uy,
);
const CONSTANTS = new Map<string, Value>(
  Object.entries({ true: true, True: true, false: false, False: false, none: null, None: null }),
);
const BINARY = /^(?:[-+*/%~<>]|\*\*|\/\/|[=!<>]=|and|or|in)$/;
const isName = (token: string): boolean => /^[\p{L}_]/u.test(token);
const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };
const MAX_DEPTH = 50;

const TEXT_FILTERS = new Map<string, (text: string) => string>([
  ['lower', (text) => text.toLowerCase()],
  ['upper', (text) => text.toUpperCase()],
  ['trim', (text) => text.trim()],
  ['string', (text) => text],
]);

const isKnown = (result: Result): result is Value => result !== undefined && result !== UNDEFINED;

/** Checks the syntax of one expression, and evaluates as much of it as is certain. */
export class Expression {
  /** The offset after the last token taken. */
  end: number;
  private next = '';
  private afterNext = 0;
  private depth = 0;

  constructor(
    private readonly text: string,
    start: number,
    private readonly scope: Scope,
  ) {
    this.end = start;
    this.afterNext = start;
    this.take();
  }

  /** Reads up to, and not including, the closing `}}`. */
  evaluate(): Result {
    let result = this.conditional();
    while (this.accept(',')) result = this.atClose() ? undefined : void this.conditional();
    if (!this.atClose()) throw new JinjaSyntaxError();
    return result;
  }

  private atClose(): boolean {
    return /^\s*-?\}\}/.test(this.text.slice(this.end, this.afterNext + 2));
  }

  private take(): string {
    const taken = this.next;
    this.end = this.afterNext;
    const pattern = tokenPattern();
    pattern.lastIndex = this.end;
    const match = pattern.exec(this.text);
    [this.next, this.afterNext] = match ? [match[1] ?? '', pattern.lastIndex] : ['', this.end];
    return taken;
  }

  private accept(token: string): boolean {
    return this.next === token && this.take() === token;
  }

  private name(): string {
    if (!isName(this.next)) throw new JinjaSyntaxError();
    return this.take();
  }

  private conditional(): Result {
    let result = this.operation();
    while (this.accept('if')) {
      const condition = this.operation();
      const otherwise = this.accept('else') ? this.operation() : '';
      result = isKnown(condition) && this.next !== 'if' ? (isTruthy(condition) ? result : otherwise) : undefined;
    }
    return result;
  }

  /** Only joining text is evaluated, so the precedence of the other operators does not matter. */
  private operation(): Result {
    let left = this.operand();
    let mayBeSkipped = false;
    while ((BINARY.test(this.next) || this.next === 'not') && !this.atClose()) {
      const operator = this.take();
      if (operator === 'not' && !this.accept('in')) throw new JinjaSyntaxError();
      const right = this.operand();
      const joins = operator === '~' || (operator === '+' && typeof left === 'string' && typeof right === 'string');
      mayBeSkipped ||= operator === 'and' || operator === 'or';
      if (left === UNDEFINED) continue;
      if (right === UNDEFINED && !mayBeSkipped) left = right;
      else left = joins && isKnown(left) && isKnown(right) ? printed(left) + printed(right) : undefined;
    }
    return left;
  }

  private operand(): Result {
    let negated = false;
    while (this.accept('not') || this.accept('-') || this.accept('+')) negated = true;
    let result = this.primary();
    for (;;) {
      if (this.accept('.')) result = this.member(result, /^\d+$/.test(this.next) ? Number(this.take()) : this.name());
      else if (this.next === '[') result = this.member(result, this.sole(this.bracketed()));
      else if (this.next === '(') result = this.bracketed() && result === UNDEFINED ? result : undefined;
      else if (this.accept('|')) result = this.filter(result);
      else if (this.accept('is')) result = this.test();
      else return negated && isKnown(result) ? undefined : result;
    }
  }

  private primary(): Result {
    if (this.next === '(') return this.sole(this.bracketed());
    if (this.next === '[' || this.next === '{') return void this.bracketed();
    const token = this.take();
    if (isName(token)) return CONSTANTS.has(token) ? CONSTANTS.get(token) : this.scope(token);
    if (/^\d/.test(token)) return /^\d+$/.test(token) ? Number(token) : undefined;
    if (!/^["']./s.test(token)) throw new JinjaSyntaxError();
    let text = token.slice(1, -1);
    while (/^["']./s.test(this.next)) text += this.take().slice(1, -1);
    return text.includes('\\') ? undefined : text;
  }

  /** The parts between a pair of brackets. Slices, keys and named arguments leave an unknown part behind. */
  private bracketed(): Result[] {
    const closer = CLOSERS[this.take()] ?? '';
    if (++this.depth > MAX_DEPTH) throw new JinjaSyntaxError();
    const parts: Result[] = [];
    while (!this.accept(closer)) {
      if (/^(?:[:=*]|\*\*)$/.test(this.next)) parts.push(void this.take());
      else {
        parts.push(this.conditional());
        if (!this.accept(',') && !/^[:=]$/.test(this.next) && this.next !== closer) throw new JinjaSyntaxError();
      }
    }
    this.depth -= 1;
    return parts;
  }

  private sole(parts: readonly Result[]): Result {
    return parts.length === 1 ? parts[0] : undefined;
  }

  private member(owner: Result, key: Result): Result {
    if (!isKnown(owner)) return owner;
    if (typeof key !== 'string' && typeof key !== 'number') return undefined;
    const value = valueAt(owner, [key]);
    const mayBeMethod = !isMap(owner) || /^(?:get|items|keys|values|copy|update|pop)$/.test(String(key));
    return value !== undefined || mayBeMethod ? value : UNDEFINED;
  }

  private filter(input: Result): Result {
    let name = this.name();
    while (this.accept('.')) name = this.name();
    const parts = this.next === '(' ? this.bracketed() : [];
    if (name === 'default' || name === 'd') {
      if (parts.length > 1) return undefined;
      return input === UNDEFINED ? (parts.length ? parts[0] : '') : input;
    }
    const change = TEXT_FILTERS.get(name);
    if (input === UNDEFINED) return name === 'ternary' || name === 'type_debug' ? undefined : input;
    return change && isKnown(input) && !parts.length ? change(printed(input)) : undefined;
  }

  private test(): Result {
    this.accept('not');
    do this.name();
    while (this.accept('.'));
    if (this.next === '(') this.bracketed();
    else if (/^[\w"'[{]/.test(this.next) && !/^(?:else|or|and|if)$/.test(this.next)) this.primary();
    return undefined;
  }
}
