import {badge} from './dom.js';
import {money} from './format.js';

/**
 * An amount with its warning badges. A missing or zero amount is hidden if it is unpriced, or it would read as free.
 */
export function marked(amount, unpriced, partial = false) {
  return [
    ...unpriced && !Number(amount) ? [] : [money(amount)],
    ...unpriced ? [badge('unpriced', 'incomplete')] : [],
    ...partial ? [badge('partial', 'incomplete')] : [],
  ];
}

export const hasChildren = entry => Boolean(entry.usage_per_model || entry.unpriced_descendants || entry.usage_partial);

export const ownCost = entry => marked(entry.token_usage?.deployment_price, entry.billing?.unpriced);

export const costWithChildren = entry => marked(entry.token_usage?.price, entry.billing?.unpriced || entry.unpriced_descendants, entry.usage_partial);
