// Checks genai-prices' data against a second list, and lets a third break ties. Two lists that agree make a price sure.
import { base, known, rateSets } from './names.mjs';

const TOLERANCE = 0.02;
// The module takes these makers' prices as sure at a cloud that resells them. See Makers.java.
const RESOLD_AT_LIST_PRICE = ['openai', 'anthropic'];
const CLOSED = ['anthropic', 'openai', 'google', 'x-ai'];
const CLOUDS = ['aws', 'azure'];
const MAIN_RATES = ['input_mtok', 'output_mtok'];
const CACHE_RATES = ['cache_read_mtok', 'cache_write_mtok'];

const first = rate => rate?.base ?? rate;
const near = (one, other) => Math.abs(one - other) <= TOLERANCE * Math.max(one, other);
const longContext = rate => rate?.tiers?.[0]?.price;
const shown = rates => `${first(rates.input_mtok)} and ${first(rates.output_mtok)}`;

/** Cache and long-context rates are compared only if both lists have them. */
function agree(one, other, factor = 1) {
  const same = (own, others) => near(own * factor, others);
  const sameIfListed = (own, others) => own === undefined || others === undefined || same(own, others);
  return MAIN_RATES.every(key => same(first(one[key]), first(other[key])))
    && [...MAIN_RATES, ...CACHE_RATES].every(key => [first, longContext].every(part => sameIfListed(part(one[key]), part(other[key]))));
}

/** Any of the model's dated prices will do, since the lists are of different days. */
const has = (model, rates, factor) => model !== undefined && rateSets(model).some(own => agree(own, rates, factor));

/** Shows all the rates if input and output do not differ from the model's. */
const shownBeside = (model, rates) => rateSets(model).some(own => shown(own) === shown(rates)) ? JSON.stringify(rates) : shown(rates);

const key = quote => `${quote.provider}/${quote.name}`;
const hasTiers = quote => quote.rates.input_mtok?.tiers !== undefined;
// A list may have a model twice, as for Vertex and the Gemini API, and only once with its long-context rates.
const byKey = quotes => new Map([...quotes, ...quotes.filter(hasTiers)].map(quote => [key(quote), quote]));

/**
 * Changes the providers in place, and returns a line for each change.
 * Each list is of quotes. A router's are named maker/model, and it charges the maker's list price.
 */
export function crossCheck(providers, { second, third, router }) {
  const byId = Object.fromEntries(providers.map(provider => [provider.id, provider]));
  const [inSecond, inThird, atRouter] = [second, third, router].map(byKey);

  function makersModel(quote, makers) {
    const name = quote.provider === 'aws' ? quote.name.replace(/^([a-z-]+\.)?(anthropic|openai|xai)\.|-v\d(:\d)?$/g, '') : quote.name;
    return makers.map(id => known(byId[id], name)).find(Boolean);
  }

  function isConfirmed(quote) {
    // A router spells Claude's versions with a dot.
    const routed = atRouter.get(`openrouter/${key(quote).replace(/(claude-.*\d)-(\d)$/, '$1.$2')}`);
    const others = [inSecond.has(key(quote)) && inThird.get(key(quote)), CLOSED.includes(quote.provider) && routed];
    const makers = CLOUDS.includes(quote.provider) ? makersModel(quote, CLOSED) : undefined;
    // Bedrock's regional profiles cost a tenth more.
    const factors = quote.provider === 'aws' ? [1, 1.1] : [1];
    return others.some(other => other && agree(other.rates, quote.rates))
      || (!makers?.disputed && factors.some(factor => has(makers, quote.rates, factor)));
  }

  function check(provider) {
    const fallbacks = provider.fallback_model_providers ?? [];
    // Where the second list lacks a model, the third stands in for it, with nothing to break a tie.
    const checks = [...new Map([...inThird, ...inSecond]).values()].filter(quote => quote.provider === provider.id).map(quote => {
      const own = known(provider, quote.name);
      const model = own ?? makersModel(quote, fallbacks.filter(id => RESOLD_AT_LIST_PRICE.includes(id)));
      const stands = [quote, inThird.get(key(quote))].some(each => each && has(model, each.rates));
      return { quote, own, model, stands, sure: isConfirmed(quote) };
    });
    const standing = new Set(checks.filter(each => each.stands).map(each => each.model));
    return checks.flatMap(({ quote, own, model, stands, sure }) => {
      const worthAdding = sure || [...CLOSED, ...CLOUDS].includes(provider.id);
      const matters = inSecond.has(key(quote)) ? model || worthAdding : model ? !standing.has(model) : makersModel(quote, fallbacks);
      if (stands || !matters) return [];
      const disputed = sure ? undefined : model ? `another list has ${shownBeside(model, quote.rates)}` : 'only one list has it';
      if (own && disputed && !standing.has(own) && base(own.id) === base(quote.name)) {
        own.disputed = disputed;
      } else {
        // Under this name alone, since the model's other names may be right as they are.
        provider.models.unshift({ id: quote.name, match: { equals: quote.name }, prices: quote.rates, disputed: disputed && (model ? `genai-prices has ${shown(rateSets(model).at(-1))}` : disputed) });
      }
      return `${disputed ? 'flagged' : model ? 'corrected' : 'added'} ${key(quote)}: ${disputed ?? shown(quote.rates)}`;
    });
  }

  // The clouds last, since their prices are checked against the makers'.
  return providers.toSorted((one, other) => CLOUDS.includes(one.id) - CLOUDS.includes(other.id)).flatMap(check);
}
