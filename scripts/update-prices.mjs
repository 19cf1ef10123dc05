#!/usr/bin/env node
// Makes the module's built-in price catalogue from Pydantic's genai-prices package.
// Usage: node scripts/update-prices.mjs <package version> <its release date>
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const PACKAGE = '@pydantic/genai-prices';
const RESOURCES = new URL('../ejb-interceptors/src/main/resources/', import.meta.url);
const OUTPUT = new URL('dev/dialtap/internal/catalog/builtin.json', RESOURCES);
const LICENCE = new URL('META-INF/licenses/genai-prices-MIT.txt', RESOURCES);

// What the package lacks: provider, model ids, modifier and the factor on every token rate. For one modifier the first
// line that matches counts. A model without a line has no price for that modifier, so its calls are flagged.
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
  ['google', /^claude-/, { endpoint: 'regional' }, 1],
  ['openai', GPT_FROM_5_4, { endpoint: 'us' }, 1.1],
  ['openai', GPT_FROM_5_4, { endpoint: 'eu' }, 1.1],
  ['openai', GPT_BEFORE_5_4, { endpoint: 'us' }, 1],
  ['openai', GPT_BEFORE_5_4, { endpoint: 'eu' }, 1],
  ['x-ai', /^grok-/, { endpoint: 'us' }, 1.1],
];
const TOOL_RATES = [['x-ai', /^grok-(4|build)/, { web_searches_kcount: 5, code_executions_kcount: 5 }]];
// DeepSeek's peak hours are on weekdays only. They fall on the same day in Beijing as in UTC.
const WEEKDAY_PEAKS = /^deepseek-(flash|v4)/;
const WEEKDAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday'];

async function download(version) {
  const folder = mkdtempSync(join(tmpdir(), 'genai-prices-'));
  try {
    const run = (program, ...args) => execFileSync(program, args, { cwd: folder, encoding: 'utf8' }).trim();
    run('tar', 'xzf', run('npm', 'pack', '--silent', `${PACKAGE}@${version}`));
    copyFileSync(join(folder, 'package/LICENSE'), LICENCE);
    const library = await import(pathToFileURL(join(folder, 'package/dist/index.js')));
    return await library.waitForUpdate();
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function linesFor(table, provider, model) {
  return table.filter(([id, models]) => id === provider.id && models.test(model.id));
}

function multipliers(provider, model) {
  const byModifier = new Map();
  for (const [, , when, factor] of linesFor(MULTIPLIERS, provider, model)) {
    const key = JSON.stringify(when);
    if (!byModifier.has(key)) byModifier.set(key, { when, factor });
  }
  return byModifier.size ? [...byModifier.values()] : undefined;
}

function prices(provider, model) {
  const tools = Object.assign({}, ...linesFor(TOOL_RATES, provider, model).map(([, , rates]) => rates));
  if (!Array.isArray(model.prices)) return { ...tools, ...model.prices };
  const weekdaysOnly = provider.id === 'deepseek' && WEEKDAY_PEAKS.test(model.id);
  return model.prices.map(({ constraint, prices }) => ({
    constraint: weekdaysOnly && constraint?.start_time ? { ...constraint, days: WEEKDAYS } : constraint,
    prices: { ...tools, ...prices },
  }));
}

// One model a line, so that an update reads well as a diff.
function providerText(provider) {
  const { id, api_pattern, provider_match, model_match, fallback_model_providers } = provider;
  const head = JSON.stringify({ id, api_pattern, provider_match, model_match, fallback_model_providers });
  const models = provider.models.map(model => JSON.stringify({
    id: model.id,
    match: model.match,
    prices: prices(provider, model),
    price_variants: model.price_variants,
    price_multipliers: multipliers(provider, model),
  }));
  return `${head.slice(0, -1)},"models":[\n${models.join(',\n')}\n]}`;
}

const [version, date] = process.argv.slice(2);
if (!/^\d+\.\d+\.\d+$/.test(version) || !/^\d{4}-\d\d-\d\d$/.test(date)) {
  console.error('Give the version of genai-prices and its release date, such as: 0.1.13 2026-10-15');
  process.exit(2);
}
const providers = await download(version);
for (const [id, models] of [...MULTIPLIERS, ...TOOL_RATES]) {
  if (!providers.find(provider => provider.id === id)?.models.some(model => models.test(model.id))) {
    throw new Error(`${PACKAGE} ${version} has no model of ${id} that matches ${models}`);
  }
}
const credit = `${PACKAGE} ${version}, MIT licence, copyright Pydantic Services Inc. Made by scripts/update-prices.mjs.`;
writeFileSync(OUTPUT,
  `{"date":"${date}",\n"credit":"${credit}",\n"providers":[\n${providers.map(providerText).join(',\n')}\n]}\n`);
console.log(`Wrote ${providers.flatMap(provider => provider.models).length} models of ${providers.length} providers`);
