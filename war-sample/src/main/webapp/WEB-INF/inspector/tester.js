import {find, html, update} from './dom.js';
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

  offer(deployments) {
    update(this.#fields.deployment, ...deployments.map(name => html('option', {value: name}, name)));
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
        find('#answer').textContent = indented(await response.text());
        say(`Status ${response.status}`);
      }
    } catch (error) {
      say(error.name === 'AbortError' ? 'Hung up' : `The call broke off: ${error.message}`);
    } finally {
      this.#call = undefined;
      find('#leave').disabled = true;
    }
  }
}

function say(text) {
  find('#test-status').textContent = text;
}

async function showEvents(response, textIn) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let count = 0;
  let rest = '';
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (rest + piece.value).split(/[\r\n]/);
    rest = lines.pop();
    for (const line of lines.filter(line => line.startsWith('data:'))) {
      count++;
      find('#answer').append(textOf(line.slice('data:'.length), textIn));
    }
  }
  return count;
}

function textOf(data, textIn) {
  try {
    const event = JSON.parse(data);
    return event.error ? `\n${data}` : textIn(event) ?? '';
  } catch {
    // [DONE], or an event that is not JSON.
    return '';
  }
}
