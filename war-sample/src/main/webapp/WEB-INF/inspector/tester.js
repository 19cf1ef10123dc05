import {find, offer} from './dom.js';
import {indented} from './format.js';
import {reasonOf, send} from './server.js';

const APIS = {
  chat: {
    path: 'openai/v1/chat/completions',
    body: (content, stream) => ({messages: [{role: 'user', content}], stream}),
    textIn: event => event.choices?.[0]?.delta?.content,
  },
  responses: {
    path: 'openai/v1/responses',
    body: (input, stream) => ({input, stream}),
    textIn: event => event.type === 'response.output_text.delta' ? event.delta : undefined,
  },
  embeddings: {
    path: 'openai/v1/embeddings',
    body: input => ({input}),
  },
  messages: {
    path: 'anthropic/v1/messages',
    headers: {'anthropic-version': '2023-06-01'},
    body: (content, stream) => ({max_tokens: 1024, messages: [{role: 'user', content}], stream}),
    textIn: event => event.delta?.text,
  },
};

/** Sends a call through the gateway, and shows its answer as it arrives. */
export class Tester {
  #fields = find('#test').elements;
  #chatId;
  #call;
  #seesEntries;
  #answer;
  #outcome;

  constructor() {
    find('#test').addEventListener('submit', event => {
      event.preventDefault();
      if (!this.#call) {
        this.#run();
      }
    });
    find('#leave').addEventListener('click', () => {
      this.#fields.send.focus();
      this.#call?.abort();
    });
  }

  /** Lists the deployments. Only echo is ever preselected, because a call to any other may cost money. */
  offer({deployments, collects}) {
    this.#seesEntries = collects;
    const {deployment} = this.#fields;
    const first = !deployment.options.length;
    offer(deployment, 'Choose', deployments);
    if (first && deployments.includes('echo')) {
      deployment.value = 'echo';
    }
  }

  /** Whether this is the entry of the last test call itself. */
  made(entry) {
    return entry.chat.id === this.#chatId && entry.parent_deployment === undefined;
  }

  /** Shows the entry's outcome, which decides whether the call failed: DialTap detects failures even behind a 200. */
  showOutcome(outcome) {
    this.#outcome = outcome;
    this.#show(this.#answer);
  }

  /** Shows the status from the answer and the entry's outcome. Either can arrive first, so both are kept. */
  #show(answer) {
    this.#answer = answer;
    const {text, status, cause} = answer;
    const type = this.#outcome?.status === 'failed' ? this.#outcome.error_type : undefined;
    const causes = [cause?.includes(type) ? undefined : type, cause].filter(Boolean).join('. ');
    const failed = causes || status >= 400;
    find('#test-status').textContent = failed ? `Failed${status ? ` with status ${status}` : ''}: ${causes || 'no cause given'}` : text;
    find('#test-status').className = failed ? 'bad' : 'quiet';
  }

  async #run() {
    const {api, deployment, session, message, stream} = this.#fields;
    const {path, headers, body, textIn} = APIS[api.value];
    this.#chatId = `inspector-${Math.random().toString(36).slice(2)}`;
    this.#call = new AbortController();
    find('#leave').disabled = false;
    find('#answer').replaceChildren();
    this.#outcome = undefined;
    this.#show({text: 'Waiting…'});
    try {
      const response = await send(path, {
        method: 'POST',
        headers: {...headers, 'Content-Type': 'application/json', 'X-CONVERSATION-ID': this.#chatId, 'x-session-id': session.value},
        body: JSON.stringify({model: deployment.value, ...body(message.value, stream.checked)}),
        signal: this.#call.signal,
      });
      this.#show({text: 'Receiving…'});
      const streamed = response.headers.get('Content-Type')?.startsWith('text/event-stream');
      const {events, cause} = streamed ? await showEvents(response, textIn) : await showBody(response);
      const unjudged = this.#seesEntries ? '' : '. Only the log has the outcome';
      this.#show({text: `Status ${response.status}${streamed ? `, ${events} events` : ''}${unjudged}`, status: response.status, cause});
    } catch (error) {
      this.#show(error.name === 'AbortError' ? {text: 'Hung up'} : {cause: reasonOf(error)});
    } finally {
      this.#call = undefined;
      find('#leave').disabled = true;
    }
  }
}

async function showBody(response) {
  const text = await response.text();
  find('#answer').textContent = indented(text);
  return {cause: causeIn(jsonOf(text))};
}

/** Gives the number of events, and the first error that one of them reported. */
async function showEvents(response, textIn) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let count = 0;
  let rest = '';
  let cause;
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (rest + piece.value).split(/[\r\n]/);
    rest = lines.pop();
    for (const line of lines.filter(line => line.startsWith('data:'))) {
      count++;
      const event = jsonOf(line.slice('data:'.length));
      cause ??= causeIn(event);
      find('#answer').append(textIn?.(event) ?? '');
    }
  }
  return {events: count, cause};
}

/** The error that a body or an event reports. Each API puts it in a different member. */
function causeIn(answer) {
  const error = answer.error ?? answer.response?.error ?? (answer.type === 'error' ? answer : undefined);
  return error ? `${error.message ?? JSON.stringify(error)} (${error.code ?? error.type ?? 'no code'})` : undefined;
}

/** Parses an event or a body. Gives {} for [DONE] and anything else that is not JSON. */
function jsonOf(text) {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}
