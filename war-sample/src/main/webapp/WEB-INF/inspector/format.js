const numbers = new Intl.NumberFormat('en', {maximumSignificantDigits: 12});

/** Shows an unknown value as a dash, never as 0. */
export const number = value => value === undefined ? '–' : numbers.format(value);

const amounts = new Intl.NumberFormat('en', {maximumFractionDigits: 20});
const MONEY = new Set(['deployment_price', 'price', 'rate', 'amount']);

/** Formats an amount, which parsed() has kept as a string of digits. */
export const money = digits => digits === undefined ? '–' : amounts.format(digits);

/** Reads JSON and leaves money as text, since a price must not pass through a double. */
export const parsed = json => JSON.parse(json, (name, value, context) => MONEY.has(name) && typeof value === 'number' ? context?.source ?? value : value);

export const millis = value => value === undefined ? undefined : `${number(value)} ms`;

export const size = bytes => bytes < 2 ** 20 ? `${(bytes / 2 ** 10).toFixed(1)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;

/** An entry's time is UTC, without a zone. */
export const began = entry => new Date(`${entry.request.time}Z`);

export const dayAndTime = date => date.toISOString().slice(0, 19).replace('T', ' ');

export const moment = date => `${dayAndTime(date)} UTC`;

export const nameOf = entry => entry.deployment || entry.request.uri;

/** The entry's token usage. Undefined if it only relays its children's tokens, which count on their own entries. */
export const ownUsage = entry => entry.billing?.source === 'children' ? undefined : entry.token_usage;

/** Whether the inspector's queue has overflowed, so that the page lacks some of the log's entries. */
export const missedEntries = metrics => Object.entries(metrics).some(([name, count]) => count > 0 && /sink_entries_dropped_total.*InspectorSink/.test(name));

/** Indents JSON and keeps each number's digits. Other text stays as it is. */
export function indented(text) {
  try {
    const exact = (name, value, context) => typeof value === 'number' ? JSON.rawJSON(context.source) : value;
    return JSON.stringify(JSON.parse(text, exact), null, 2);
  } catch {
    return text;
  }
}
