import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { imageFlaw, joinImage, splitImage } from '../../src/kubernetes/image.ts';
import { SCHEDULE } from '../../src/kubernetes/kinds/schedule.ts';
import { ANNOTATION_KEY, DNS_LABEL, isIpAddress, QUALIFIED_NAME } from '../../src/kubernetes/names.ts';
import { compareQuantities, parseQuantity, QUANTITY_UNIT } from '../../src/kubernetes/quantity.ts';
import {
  repairAbsolutePath,
  repairBoolean,
  repairEnum,
  repairHostname,
  repairInteger,
  repairName,
  repairPairs,
  repairQuantity,
  repairTaint,
} from '../../src/kubernetes/repairs.ts';

const seeded = { seed: 1, numRuns: 200 };
const DIGEST = `sha256:${'a'.repeat(64)}`;

describe('quantities', () => {
  test.each([
    ['1.5Gi', 1610612736n * QUANTITY_UNIT],
    ['500m', QUANTITY_UNIT / 2n],
    ['2e3', 2000n * QUANTITY_UNIT],
    ['1E', 10n ** 18n * QUANTITY_UNIT],
    ['-.5', -QUANTITY_UNIT / 2n],
    ['0.1n', 1n],
    [' 1k', 1000n * QUANTITY_UNIT],
    ['Gi', 0n],
    [0.25, QUANTITY_UNIT / 4n],
  ])('reads %j', (text, amount) => expect(parseQuantity(text)).toBe(amount));

  test.each(['', '2GB', '1gi', '1K', '1 Gi', '1Gi\n', '1e', 'Ei', '1,5', true, null])('refuses %j', (text) =>
    expect(parseQuantity(text)).toBeUndefined(),
  );

  test('orders a huge exponent without computing it', () => expect(compareQuantities('1e999999999', '1Ei')).toBe(1));

  test('orders amounts whatever their units', () =>
    fc.assert(
      fc.property(fc.nat(5000), fc.nat(5), (mebi, gibi) => {
        expect(compareQuantities(`${mebi}Mi`, `${gibi}Gi`)).toBe(Math.sign(mebi - gibi * 1024));
      }),
      seeded,
    ));
});

describe('images', () => {
  test('keeps a port in the name', () => {
    expect(splitImage('mirror:5000/awx')).toEqual({ name: 'mirror:5000/awx' });
    expect(splitImage(`mirror:5000/awx:1@${DIGEST}`)).toEqual({ name: 'mirror:5000/awx', tag: '1', digest: DIGEST });
  });

  test.each(['redis', 'Mirror.example.com:5000/a/b__c:V1.2_3', `awx@${DIGEST}`, `awx:1@${DIGEST}`])(
    'accepts %s',
    (image) => {
      expect(imageFlaw(image)).toBeUndefined();
      expect(joinImage(splitImage(image))).toBe(image);
    },
  );

  test.each(['awx:1:1', 'awx:', 'a/AWX:1', 'https://a.io/b', `awx:${DIGEST}`, `awx@${DIGEST}:1`, 'a.io//b', 'a:1+2'])(
    'refuses %s',
    (image) => expect(imageFlaw(image)).toBeDefined(),
  );
});

describe('formats', () => {
  test('lets only annotation keys have capitals before the slash', () => {
    expect(ANNOTATION_KEY.flaw('Example.com/a')).toBeUndefined();
    expect(QUALIFIED_NAME.flaw('Example.com/a')).toMatch(/before the/);
  });

  test('gives the same answer from its cache', () => {
    expect([1, 2].map(() => DNS_LABEL.flaw('a'.repeat(64)))).toEqual(
      Array(2).fill('be at most 63 characters long, not 64'),
    );
  });

  test.each([
    ['010.0.0.1', true],
    ['2001:db8::1', true],
    ['02001:db8::1', true],
    ['192.0.2.256', false],
    ['db.example.com', false],
    ['abc', false],
  ])('knows whether %s is an address', (text, verdict) => expect(isIpAddress(text)).toBe(verdict));

  test.each(['*/15 1-5 1,15 jan-jun MON', '0 2 ? * 0', '@daily', '@every 1h30m'])('accepts the schedule %s', (text) =>
    expect(SCHEDULE.flaw(text)).toBeUndefined(),
  );

  test.each(['', 'hourly', '0 0 * * 7', '0 0 0 * * *', '*/0 * * * *', '5-1 * * * *', '@reboot', 'TZ=UTC 0 0 * * *'])(
    'refuses the schedule %j',
    (text) => expect(SCHEDULE.flaw(text)).toBeDefined(),
  );
});

describe('repairs', () => {
  test.each([
    [repairQuantity, '2GB', ['2G', '2Gi']],
    [repairQuantity, '5gi', ['5Gi']],
    [repairQuantity, '512 MiB', ['512Mi']],
    [repairQuantity, '2 cores', ['2']],
    [repairQuantity, '1,024Mi', []],
    [repairQuantity, 'lots', []],
    [repairHostname, 'https://AWX.example.com:443/', ['awx.example.com']],
    [repairHostname, 'a.example.com b.example.com', []],
    [repairName, 'my_Data', ['my-data']],
    [repairAbsolutePath, 'awx', ['/awx']],
    [repairInteger, '0644', []],
    [repairBoolean, 'Yes', [true]],
    [repairPairs, 'a=b, c=d e\nf="g"', [{ a: 'b', c: 'd e', f: 'g' }]],
    [repairPairs, 'a=b\nnothing', []],
    [repairTaint, 'gpu:NoSchedule', [{ key: 'gpu', operator: 'Exists', effect: 'NoSchedule' }]],
  ])('%o of %j', (repair, text, meant) => expect(repair(text)).toEqual(meant));

  test('expands an abbreviation only to an allowed word', () => {
    expect(repairEnum('RWX', ['ReadWriteOnce', 'ReadWriteMany'])).toEqual(['ReadWriteMany']);
    expect(repairEnum('RWX', ['Always'])).toEqual([]);
  });
});
