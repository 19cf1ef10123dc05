import {badge, find, html} from './dom.js';
import {clock, nameOf, number} from './format.js';

const FILTERS = {
  session: entry => [entry.session?.id],
  project: entry => [entry.project.id],
  deployment: entry => [entry.deployment],
  outcome: entry => [entry.outcome.status],
  trace: entry => [entry.trace.trace_id, entry.trace.root_trace_id],
};

/** The table of recent entries, newest first. It is one stop for Tab, and the arrow keys move within it. */
export class EntryList {
  #lines = new Map();
  #chosen;
  #onChosen;
  #onShown;

  constructor(onChosen, onShown) {
    this.#onChosen = onChosen;
    this.#onShown = onShown;
    find('#filters').addEventListener('input', () => this.#filter());
    find('#filters').addEventListener('submit', event => event.preventDefault());
    find('#rows').addEventListener('keydown', event => this.#move(event));
  }

  rows() {
    return [...this.#lines.values()].map(line => line.row);
  }

  newest() {
    return this.rows().at(-1)?.number ?? 0;
  }

  take(rows, oldest) {
    for (const [key, line] of this.#lines) {
      if (key < oldest) {
        line.element.remove();
        this.#lines.delete(key);
      }
    }
    for (const row of rows) {
      const element = tableRow(row.entry);
      element.addEventListener('click', () => this.choose(row.number));
      this.#lines.set(row.number, {row, element});
      find('#rows').prepend(element);
    }
    this.#filter();
  }

  choose(key) {
    const line = this.#lines.get(key);
    if (line && line !== this.#chosen) {
      this.#chosen?.element.removeAttribute('aria-current');
      this.#chosen = line;
      line.element.setAttribute('aria-current', 'true');
      this.#placeTabStop();
      this.#onChosen(line.row);
    }
  }

  #shown() {
    return [...this.#lines.values()].filter(line => !line.element.hidden);
  }

  #filter() {
    const wanted = [...new FormData(find('#filters'))]
      .map(([name, text]) => [FILTERS[name], text.trim().toLowerCase()])
      .filter(([, text]) => text);
    for (const {row, element} of this.#lines.values()) {
      element.hidden = !wanted.every(([values, text]) => values(row.entry).some(value => value?.toLowerCase().includes(text)));
    }
    const shown = this.#shown();
    find('#count').textContent = wanted.length ? `${shown.length} of ${this.#lines.size}` : shown.length;
    this.#placeTabStop();
    this.#onShown(shown.map(line => line.row.entry));
  }

  #placeTabStop() {
    const shown = this.#shown();
    const stop = shown.includes(this.#chosen) ? this.#chosen : shown.at(-1);
    this.#lines.forEach(line => line.element.querySelector('button').tabIndex = line === stop ? 0 : -1);
  }

  #move(event) {
    const shown = this.#shown().reverse();
    const at = shown.findIndex(line => line.element.contains(event.target));
    const line = shown[{ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: shown.length - 1}[event.key]];
    if (line) {
      event.preventDefault();
      line.element.querySelector('button').focus();
      this.choose(line.row.number);
    }
  }
}

function tableRow(entry) {
  const text = value => html('td', {class: 'text', title: value}, value);
  const figure = value => html('td', {class: 'number'}, number(value));
  return html('tr', {},
    html('td', {}, html('button', {type: 'button', class: 'plain'}, clock(entry))),
    text((entry.parent_deployment === undefined ? '' : '↳ ') + nameOf(entry)),
    text(entry.project.id),
    text(entry.session?.id ?? ''),
    html('td', {}, badge(entry.outcome.status, entry.outcome.status)),
    figure(entry.token_usage?.total_tokens),
    figure(entry.token_usage?.price),
    figure(entry.operation_duration_ms));
}
