// What genai-prices lacks.
import { known, rateSets } from './names.mjs';

// Provider, model ids, modifier, the factor on every token rate, and its first day.
// For one modifier and day the first line that matches counts.
// A model without a line has no price for that modifier, so its calls are flagged.
const CLAUDE_FROM_4_5 = /^claude-(haiku|sonnet|opus|fable)-(4-[5-9]|[5-9])/;
const CLAUDE_FROM_4_6 = /^claude-(haiku|sonnet|opus|fable)-(4-[6-9]|[5-9])/;
const GPT_FROM_5_4 = /^gpt-(5\.[4-9]|[6-9])/;
const GPT_BEFORE_5_4 = /^(gpt-(3|4|5($|-|\.[1-3]))|o[134]|text-embedding)/;
const GEMINI_FROM_2_5 = /^gemini-(2\.5|[3-9])(?!.*(live|tts))/;
const MULTIPLIERS = [
  ['anthropic', CLAUDE_FROM_4_6, { inference_geo: 'us' }, 1.1],
  ['anthropic', /^claude-opus-4-[67]$/, { speed: 'fast' }, 6],
  ['anthropic', /^claude-opus-4-8$/, { speed: 'fast' }, 2],
  ['anthropic', /^claude-/, { processing: 'batch' }, 0.5],
  ['google', GEMINI_FROM_2_5, { service_tier: 'flex' }, 0.5],
  ['google', GEMINI_FROM_2_5, { service_tier: 'priority' }, 1.8],
  ['google', GEMINI_FROM_2_5, { processing: 'batch' }, 0.5],
  ['google', CLAUDE_FROM_4_5, { endpoint: 'regional' }, 1.1],
  ['google', /^gemini-[3-9]/, { endpoint: 'regional' }, 1.1, '2026-07-01'],
  ['google', /^(claude|gemini)-/, { endpoint: 'regional' }, 1],
  ['aws', /^global\.anthropic\./, { endpoint: 'us-gov' }, 1.2],
  ['openai', GPT_FROM_5_4, { endpoint: 'us' }, 1.1],
  ['openai', GPT_FROM_5_4, { endpoint: 'eu' }, 1.1],
  ['openai', GPT_BEFORE_5_4, { endpoint: 'us' }, 1],
  ['openai', GPT_BEFORE_5_4, { endpoint: 'eu' }, 1],
  ['x-ai', /^grok-/, { endpoint: 'us' }, 1.1],
];
// For one rate the first line that matches counts.
const RATES = [
  ['x-ai', /^grok-(4|build)/, { web_searches_kcount: 5, code_executions_kcount: 5 }],
  ['google', /^gemini-2\.[05]-(flash|pro)(-lite)?$/, { maps_searches_kcount: 25 }],
  ['openai', /^gpt-4o-audio-preview$/, { input_audio_mtok: 40, output_audio_mtok: 80 }],
  ['openai', /^gpt-4o-mini-audio-preview$/, { input_audio_mtok: 10, output_audio_mtok: 20 }],
  ['openai', /^gpt-4(o|\.1)(-mini)?$/, { web_preview_searches_kcount: 25 }],
  ['openai', /^(gpt-[5-9](?!.*image)|o[34])/, { web_preview_searches_kcount: 10 }],
];
// The input above which a call costs more, and the factors on its rates.
const SONNET_4_LONG = { input_mtok: 2, cache_write_mtok: 2, cache_write_1h_mtok: 2, cache_read_mtok: 2, output_mtok: 1.5 };
const LONG_CONTEXT = [
  ['anthropic', /^claude-sonnet-4-0$/, 200_000, SONNET_4_LONG],
  ['google', /^claude-4-sonnet$/, 200_000, SONNET_4_LONG],
  ['x-ai', /^grok-4-(0709|(1-)?fast)/, 128_000, { input_mtok: 2, output_mtok: 2 }],
];
const HOSTS = {
  azure: '(https?://)?([^/]+\\.)?((openai|cognitiveservices|(services|models|inference)\\.ai)\\.azure\\.(com|us|cn)'
    + '|api\\.cognitive\\.microsoft\\.com|azure-api\\.net)(:|/|$)',
  aws: 'https://([^/]+\\.)?bedrock-(runtime|mantle)(-fips)?\\.[a-z0-9-]+\\.(api\\.aws|(vpce\\.)?amazonaws\\.com)(/|$)',
  openai: 'https://([a-z]+\\.)?api\\.openai\\.com',
  'x-ai': 'https://([a-z0-9-]+\\.)?api\\.x\\.ai',
  together: 'https://api\\.together\\.(xyz|ai)',
  moonshotai: 'https://api\\.moonshot\\.(ai|cn)',
  google: 'https://([^/]+\\.)?googleapis\\.com',
};
const MODELS = {
  azure: [{ id: 'model-router', match: { equals: 'model-router' }, prices: { input_mtok: 0.14 } }],
  openai: [
    // The package lists it as gpt-4o-mini, whose search tool has a lower fee.
    { id: 'gpt-4o-mini-search-preview', match: { starts_with: 'gpt-4o-mini-search-preview' }, disputed: 'its search fee varies',
      prices: { input_mtok: 0.15, output_mtok: 0.6, web_searches_kcount: 27.5 } },
    { id: 'omni-moderation', match: { or: [{ starts_with: 'omni-moderation' }, { starts_with: 'text-moderation' }] }, prices: {} },
  ],
};
// The fee depends on the size of the search, and the package has the highest. An answer that states its cost is exact.
const DISPUTED = [['perplexity', /^sonar/, 'its request fee varies']];
// DeepSeek's peak hours are on weekdays only. They fall on the same day in Beijing as in UTC.
const WEEKDAY_PEAKS = /^deepseek-(flash|v4)/;
const WEEKDAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday'];

function linesFor(table, provider, model) {
  return table.filter(([id, models]) => id === provider.id && models.test(model.id));
}

/** A pattern matches the start of a URL, so without a boundary api.z.ai would also match api.z.airline.example. */
function endingAtBoundary(pattern) {
  return pattern.endsWith('$)') ? pattern : `${pattern}(?:[:/]|$)`;
}

function multipliers(provider, model) {
  const byModifier = new Map();
  for (const [, , when, factor, start_date] of linesFor(MULTIPLIERS, provider, model)) {
    const key = JSON.stringify([when, start_date]);
    if (!byModifier.has(key)) byModifier.set(key, { when, constraint: start_date && { start_date }, factor });
  }
  return byModifier.size ? [...byModifier.values()] : undefined;
}

function prices(provider, model) {
  const added = Object.assign({}, ...linesFor(RATES, provider, model).map(([, , rates]) => rates).reverse());
  if (!Array.isArray(model.prices)) return { ...added, ...model.prices };
  const weekdaysOnly = provider.id === 'deepseek' && WEEKDAY_PEAKS.test(model.id);
  return model.prices.map(({ constraint, prices }) => ({
    constraint: weekdaysOnly && constraint?.start_time ? { ...constraint, days: WEEKDAYS } : constraint,
    prices: { ...added, ...prices },
  }));
}

function addListedLongContext(provider, model) {
  for (const [, , start, factors] of linesFor(LONG_CONTEXT, provider, model)) {
    for (const rates of rateSets(model)) {
      for (const [key, factor] of Object.entries(factors).filter(([key]) => typeof rates[key] === 'number')) {
        rates[key] = { base: rates[key], tiers: [{ start, price: Number((rates[key] * factor).toPrecision(10)) }] };
      }
    }
  }
}

/** Vertex sells Claude at Anthropic's price. Only a model that is listed under Google gets its regional multiplier. */
function addClaudeOnVertex(providers) {
  const [anthropic, google] = ['anthropic', 'google'].map(id => providers.find(provider => provider.id === id));
  const lacking = anthropic.models.filter(model => CLAUDE_FROM_4_5.test(model.id) && !known(google, model.id));
  google.models.push(...lacking.map(({ id, match, prices, disputed }) => structuredClone({ id, match, prices, disputed })));
}

/** Bedrock raises a long call's rates as the maker does. */
function addLongContext(model, makers) {
  const name = /(?:anthropic|openai)\.(.*?)(?:-v\d(?::\d)?)?$/.exec(model.id)?.[1];
  const maker = name && makers.map(provider => known(provider, name)).find(Boolean);
  if (!maker || Array.isArray(model.prices) || model.prices.input_mtok?.tiers) return;
  const steps = rateSets(maker).at(-1);
  for (const [key, base] of Object.entries(model.prices).filter(([key]) => steps[key]?.tiers)) {
    const scaled = price => Number((price * base / steps[key].base).toPrecision(10));
    model.prices[key] = { base, tiers: steps[key].tiers.map(({ start, price }) => ({ start, price: scaled(price) })) };
  }
}

/** Changes the providers in place. */
export function addWhatIsLacking(providers) {
  for (const [id, models] of [...MULTIPLIERS, ...RATES, ...LONG_CONTEXT, ...DISPUTED]) {
    if (!providers.find(provider => provider.id === id)?.models.some(model => models.test(model.id))) {
      throw new Error(`genai-prices has no model of ${id} that matches ${models}`);
    }
  }
  addClaudeOnVertex(providers);
  const makers = providers.filter(provider => ['anthropic', 'openai'].includes(provider.id));
  for (const provider of providers) {
    provider.api_pattern = endingAtBoundary(HOSTS[provider.id] ?? provider.api_pattern);
    provider.models.unshift(...MODELS[provider.id] ?? []);
    for (const model of provider.models) {
      model.prices = prices(provider, model);
      model.price_multipliers = multipliers(provider, model);
      model.disputed ??= linesFor(DISPUTED, provider, model)[0]?.[2];
      addListedLongContext(provider, model);
      if (provider.id === 'aws') addLongContext(model, makers);
    }
  }
}
