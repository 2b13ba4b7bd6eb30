import type { Rule } from '../../model/rule.ts';
import { appliedTwice } from './applied-twice.ts';
import { installationsClash } from './installations-clash.ts';
import { nodePortTaken } from './node-port-taken.ts';

/** Installations that are deployed together and get in each other's way. */
export const CLASH_RULES: readonly Rule[] = [nodePortTaken, installationsClash, appliedTwice];
