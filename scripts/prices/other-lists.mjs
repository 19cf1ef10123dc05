// Reads the lists that the catalogue is checked against, each as quotes: { provider, name, rates }.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const PI_AI_FILES = {
  anthropic: 'anthropic', openai: 'openai', azure: 'azure', google: 'google', 'google-vertex': 'google',
  'amazon-bedrock': 'aws', xai: 'x-ai', mistral: 'mistral', deepseek: 'deepseek', groq: 'groq', cerebras: 'cerebras',
  fireworks: 'fireworks', together: 'together', moonshotai: 'moonshotai', minimax: 'minimax', zai: 'zai',
  baseten: 'baseten', meta: 'meta', 'cloudflare-workers-ai': 'cloudflare', openrouter: 'openrouter',
};
const LITELLM_PROVIDERS = {
  anthropic: 'anthropic', openai: 'openai', azure: 'azure', azure_ai: 'azure', gemini: 'google',
  'vertex_ai-language-models': 'google', bedrock: 'aws', bedrock_converse: 'aws', xai: 'x-ai', mistral: 'mistral',
  deepseek: 'deepseek', groq: 'groq', cerebras: 'cerebras', fireworks_ai: 'fireworks', together_ai: 'together',
  moonshot: 'moonshotai', minimax: 'minimax', zai: 'zai', cohere_chat: 'cohere', perplexity: 'perplexity',
};
// LiteLLM lists these sellers' regions and plans as paths before the name.
const WITHOUT_PATHS = new Set(['azure', 'aws', 'openai', 'google']);

const read = file => JSON.parse(readFileSync(file, 'utf8'));
const rounded = amount => Number(amount.toPrecision(10));

function ratesOf(entries) {
  return Object.fromEntries(Object.entries(entries).filter(([, rate]) => (rate?.base ?? rate) > 0));
}

export function piAi(packageFolder) {
  return Object.entries(PI_AI_FILES).flatMap(([file, provider]) =>
    Object.values(read(join(packageFolder, 'dist/providers/data', `${file}.json`))).flatMap(Object.values)
      .filter(model => model.type === 'chat' && model.cost?.input > 0)
      .map(({ id, cost }) => {
        const rate = key => cost.tiers?.length
          ? { base: cost[key], tiers: cost.tiers.map(tier => ({ start: tier.inputTokensAbove, price: tier[key] })) }
          : cost[key];
        return { provider, name: id.toLowerCase(), rates: ratesOf({
          input_mtok: rate('input'), cache_write_mtok: rate('cacheWrite'),
          cache_read_mtok: rate('cacheRead'), output_mtok: rate('output'),
        }) };
      }));
}

export function liteLlm(file) {
  return Object.entries(read(file)).flatMap(([key, model]) => {
    const provider = LITELLM_PROVIDERS[model.litellm_provider];
    const name = key.toLowerCase().replace(`${model.litellm_provider}/`, '');
    const usable = provider && ['chat', 'responses'].includes(model.mode) && model.input_cost_per_token > 0
      && !(WITHOUT_PATHS.has(provider) && name.includes('/'));
    const rate = member => rounded((model[member] ?? 0) * 1e6);
    // LiteLLM repeats the input rate where it lacks a cache rate.
    const cacheRead = rate('cache_read_input_token_cost') === rate('input_cost_per_token') ? 0 : rate('cache_read_input_token_cost');
    return !usable ? [] : [{ provider, name, rates: ratesOf({
      input_mtok: rate('input_cost_per_token'), cache_write_mtok: rate('cache_creation_input_token_cost'),
      cache_read_mtok: cacheRead, output_mtok: rate('output_cost_per_token'),
    }) }];
  });
}
