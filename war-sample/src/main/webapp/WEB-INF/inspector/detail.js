import {badge, described, find, html, update} from './dom.js';
import {indented, millis, nameOf, number} from './format.js';
import {lineOf} from './server.js';
import {callTree} from './tree.js';

const WHY_NO_BODIES = {
  secured: 'The caller is secured, by its key or by analytics.securedRoles, so no output has its bodies.',
  unauthenticated: 'The call was refused and its caller is unknown, so its bodies were left out.',
  disabled: 'analytics.collectBodies is false, so no entry has bodies.',
  budget: 'The writer was behind and the body budget was used up, so the bodies were left out.',
};

/** One entry, whole, with the call tree of its trace. */
export class Detail {
  #row;
  #tree = html('ul', {id: 'tree'});

  constructor(choose) {
    this.#tree.addEventListener('click', event => choose(Number(event.target.closest('button')?.dataset.number)));
  }

  async show(row, rows) {
    const {entry} = row;
    const fromTree = this.#tree.contains(document.activeElement);
    const bodies = html('div', {id: 'bodies'});
    this.#row = row;
    this.refreshTree(rows);
    find('#detail').replaceChildren(
      html('h2', {}, nameOf(entry), badge(entry.outcome.status, entry.outcome.status)),
      html('p', {class: 'route'}, `${entry.request.method} ${entry.request.uri} → ${entry.response.status}`),
      html('dl', {class: 'facts'}, ...described(facts(entry))),
      html('h3', {}, 'Trace ', html('code', {}, entry.trace.root_trace_id ?? entry.trace.trace_id)),
      this.#tree,
      bodies);
    if (fromTree) {
      this.#focusTree(row.number);
    }
    bodies.append(...await lineOf(row.number).then(line => parts(line, row.whole), error => [note(error.message)]));
  }

  /** A parent's entry is written after its children's, so a tree can grow while it is shown. */
  refreshTree(rows) {
    if (this.#row) {
      const focused = this.#tree.contains(document.activeElement) && document.activeElement.dataset.number;
      update(this.#tree, ...callTree(this.#row, rows));
      this.#focusTree(focused);
    }
  }

  #focusTree(key) {
    this.#tree.querySelector(`[data-number="${key}"]`)?.focus({preventScroll: true});
  }
}

function facts(entry) {
  const usage = entry.token_usage;
  const known = value => value === undefined ? undefined : number(value);
  return {
    'Project': entry.project.id,
    'User': entry.user.id,
    'Session': entry.session?.id,
    'Error': entry.outcome.error_type,
    'Own tokens': usage ? `${number(usage.prompt_tokens)} in, ${number(usage.completion_tokens)} out` : 'none reported',
    'Own cost': known(usage?.deployment_price),
    'Total cost': known(usage?.price)?.concat(entry.usage_partial ? ' or more' : ''),
    'First chunk': millis(entry.time_to_first_chunk_ms),
    'Duration': millis(entry.operation_duration_ms),
    'Upstream': entry.response.upstream_uri,
  };
}

function parts(line, whole) {
  const entry = JSON.parse(line);
  const reason = whyNoBodies(entry, whole);
  const all = fold(whole ? 'The whole entry' : 'The rest of the entry', line, Boolean(reason));
  if (reason) {
    return [note(reason), all];
  }
  const cut = [entry.request.body, entry.response.body, entry.assembled_response].some(body => body.endsWith('>>'));
  return [
    ...cut ? [note('A body that ends in >> was cut at analytics.maxBodyBytes. Usage is still exact.')] : [],
    fold('Request body', entry.request.body, true),
    fold('Assembled response', entry.assembled_response, false),
    fold('Response body, as sent', entry.response.body, false),
    all,
  ];
}

function whyNoBodies(entry, whole) {
  if (entry.bodies_omitted) {
    return WHY_NO_BODIES[entry.bodies_omitted] ?? `The bodies were left out: ${entry.bodies_omitted}.`;
  }
  if (!whole) {
    return 'This entry is too large for the inspector to keep. The log file has its bodies, claims and headers.';
  }
  return entry.request.body || entry.response.body ? undefined : 'The bodies are empty: they are captured only on calls to an LLM API.';
}

const note = text => html('p', {class: 'note'}, text);

/** A body can have megabytes, so it is laid out only when opened. */
function fold(title, text, open) {
  const content = html('pre', {tabindex: 0});
  const details = html('details', {}, html('summary', {}, title, html('span', {class: 'quiet'}, `${number(text.length)} characters`)), content);
  details.addEventListener('toggle', () => content.textContent = indented(text), {once: true});
  details.open = open;
  return details;
}
