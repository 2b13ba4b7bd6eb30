import type { Rule } from '../../model/rule.ts';
import { ingressMissesService } from './ingress-misses-service.ts';
import { settingNeedsList } from './setting-needs-list.ts';
import { urlWithoutScheme } from './url-without-scheme.ts';

/** Values that deploy, and then fail when they are used. */
export const SETTING_RULES: readonly Rule[] = [urlWithoutScheme, settingNeedsList, ingressMissesService];
