import { spawnSync } from 'node:child_process';
import v8 from 'node:v8';
import { expect, test, vi } from 'vitest';
import { tuneFor } from '../../src/cli/tuning.ts';

test('only a large repository limits the growth of the heap, by a flag that this Node knows', () => {
  const setFlags = vi.spyOn(v8, 'setFlagsFromString').mockImplementation(() => {});
  tuneFor(10);
  expect(setFlags).not.toHaveBeenCalled();
  tuneFor(4000);
  const [[flag]] = setFlags.mock.calls;
  expect(flag).toMatch(/^--heap-growing-percent=/);
  expect(spawnSync(process.execPath, [flag, '--eval', '0'], { encoding: 'utf8' })).toMatchObject({
    status: 0,
    stderr: '',
  });
});
