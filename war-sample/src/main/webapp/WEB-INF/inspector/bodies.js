import {html, note} from './dom.js';
import {indented, number} from './format.js';

// Bodies are shown a page at a time, since laying out megabytes of text freezes the browser for seconds.
const PAGE_CHARACTERS = 20_000;
const MOST_TO_INDENT = 200_000;

const WHY_NO_BODIES = {
  secured: 'The caller is secured, by its key or by analytics.securedRoles, so no output has its bodies.',
  unauthenticated: 'The call was refused and its caller is unknown, so its bodies were left out.',
  disabled: 'analytics.collectBodies is false, or the sample rate of this project or deployment is 0.',
  sampled: 'This trace is not in the sample that keeps its bodies. See analytics.bodySampleRate.',
  filtered: "The application's body filter withheld the bodies.",
  filter_failed: "Masking or the application's body filter failed, so the bodies were left out.",
  budget: 'The writer was behind and the body budget was used up, so the bodies were left out.',
  batch: 'The bodies of a batch and of its results are never kept.',
  unknown_api: 'DialTap does not read this API, so it keeps no bodies of it.',
  recovered: 'The entry came from the journal of a server that died, and a journal holds no bodies.',
};

/** An entry's bodies, or why it has none, and its whole line. */
export function bodiesOf(line, whole, maxBodyBytes) {
  const entry = JSON.parse(line);
  const reason = whyNoBodies(entry, whole);
  const all = fold(whole ? 'The whole entry' : 'The rest of the entry', line, Boolean(reason));
  if (reason) {
    return [note(reason), all];
  }
  const cut = [entry.request.body, entry.response.body, entry.assembled_response].some(body => isCut(body, maxBodyBytes));
  return [
    ...cut ? [note('A body that ends in >> was cut at analytics.maxBodyBytes. Usage is still exact.')] : [],
    ...entry.stream_omitted ? [note('Masking or a filter left the stream out. The assembled response has the answer.')] : [],
    fold('Request body', entry.request.body, true),
    fold('Assembled response', entry.assembled_response, false),
    fold('Response body, as sent', entry.response.body, false),
    all,
  ];
}

/** A truncated body ends in >> and is near the size limit. The margin allows for masking, which can shorten it. */
const isCut = (body, maxBodyBytes) => body.endsWith('>>') && new Blob([body]).size > maxBodyBytes / 2;

function whyNoBodies(entry, whole) {
  if (entry.bodies_omitted) {
    return WHY_NO_BODIES[entry.bodies_omitted] ?? `The bodies were left out: ${entry.bodies_omitted}.`;
  }
  if (!whole) {
    return 'This entry is too large for the inspector to keep. The log file has its bodies, claims and headers.';
  }
  return entry.request.body || entry.response.body ? undefined : 'The bodies are empty: they are captured only on calls to an LLM API.';
}

function fold(title, text, open) {
  const details = html('details', {}, html('summary', {}, title, html('span', {class: 'quiet'}, `${number(text.length)} characters`)));
  details.addEventListener('toggle', () => details.append(...reader(title, text)), {once: true});
  details.open = open;
  return details;
}

/** The text a page at a time, indented or as logged, and its controls. */
function reader(title, logged) {
  const tidy = logged.length > MOST_TO_INDENT ? logged : indented(logged);
  const content = html('pre', {tabindex: 0});
  const asLogged = html('input', {type: 'checkbox', name: 'as-logged'});
  const page = html('input', {type: 'number', name: 'page', min: 1, value: 1});
  const pageCount = html('span', {});
  const paging = html('label', {class: 'check'}, 'Page', page, pageCount);
  const save = html('button', {type: 'button'}, 'Save as logged');

  const show = () => {
    const text = asLogged.checked ? logged : tidy;
    const pages = Math.max(1, Math.ceil(text.length / PAGE_CHARACTERS));
    const shown = Math.min(pages, Math.max(1, Math.floor(page.valueAsNumber) || 1));
    page.max = pages;
    pageCount.textContent = `of ${pages}`;
    paging.hidden = pages === 1;
    content.textContent = text.slice((shown - 1) * PAGE_CHARACTERS, shown * PAGE_CHARACTERS);
  };
  const controls = html('div', {class: 'actions'}, ...tidy === logged ? [] : [html('label', {class: 'check'}, asLogged, 'As logged')], paging, save);
  controls.addEventListener('input', show);
  save.addEventListener('click', () => download(title, logged));
  show();
  return [content, controls];
}

function download(title, text) {
  const href = URL.createObjectURL(new Blob([text], {type: 'text/plain'}));
  html('a', {href, download: `${title}.txt`}).click();
  URL.revokeObjectURL(href);
}
