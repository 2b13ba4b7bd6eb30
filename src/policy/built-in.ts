import { lazy } from '../model/lazy.ts';
import type { Pack } from '../model/policy.ts';
import type { Rule } from '../model/rule.ts';
import { RULES } from '../rules/index.ts';
import { PRODUCTION_RULES } from '../rules/production/index.ts';
import { declarativeRule } from './declarative.ts';
import { GUARDS } from './guards.ts';
import { PACK_POLICIES } from './packs.generated.ts';

/** What each pack adds. `production` is on top of `recommended`. */
export const packRules = lazy((): Readonly<Record<Pack, readonly Rule[]>> => {
  const declared = (pack: Pack): Rule[] => PACK_POLICIES[pack].map((definition) => declarativeRule(definition, pack));
  return {
    recommended: [...RULES, ...declared('recommended')],
    production: [...PRODUCTION_RULES, ...declared('production')],
  };
});

export function builtInRules(): readonly Rule[] {
  const { recommended, production } = packRules();
  return [...GUARDS, ...recommended, ...production];
}
