import {find, offer} from './dom.js';
import {indented} from './format.js';
import {send} from './server.js';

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

  /** Only the free mock is chosen unasked. */
  offer(deployments) {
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

  async #run() {
    const {api, deployment, session, message, stream} = this.#fields;
    const {path, headers, body, textIn} = APIS[api.value];
    this.#chatId = `inspector-${Math.random().toString(36).slice(2)}`;
    this.#call = new AbortController();
    find('#leave').disabled = false;
    find('#answer').replaceChildren();
    say('Waiting…');
    try {
      const response = await send(path, {
        method: 'POST',
        headers: {...headers, 'Content-Type': 'application/json', 'X-CONVERSATION-ID': this.#chatId, 'x-session-id': session.value},
        body: JSON.stringify({model: deployment.value, ...body(message.value, stream.checked)}),
        signal: this.#call.signal,
      });
      if (response.headers.get('Content-Type')?.startsWith('text/event-stream')) {
        say('Streaming…');
        say(`Status ${response.status}, ${await showEvents(response, textIn)} events`);
      } else {
        const text = await response.text();
        const cause = causeIn(jsonOf(text));
        find('#answer').textContent = indented(text);
        say(response.ok && !cause ? `Status ${response.status}` : `Failed with status ${response.status}: ${cause ?? 'no cause given'}`, !response.ok || cause);
      }
    } catch (error) {
      const hungUp = error.name === 'AbortError';
      say(hungUp ? 'Hung up' : `Failed: ${error.message}`, !hungUp);
    } finally {
      this.#call = undefined;
      find('#leave').disabled = true;
    }
  }
}

function say(text, failed) {
  find('#test-status').textContent = text;
  find('#test-status').className = failed ? 'bad' : 'quiet';
}

/** Gives the number of events, or throws if one of them reported an error. */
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
  if (cause) {
    throw new Error(`the stream ended in an error. ${cause}`);
  }
  return count;
}

/** Each API has its error in another place. */
function causeIn(answer) {
  const error = answer.error ?? answer.response?.error ?? (answer.type === 'error' ? answer : undefined);
  return error ? `${error.message ?? JSON.stringify(error)} (${error.code ?? error.type ?? 'no code'})` : undefined;
}

/** Empty for [DONE], and whatever else is no JSON. */
function jsonOf(text) {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}
