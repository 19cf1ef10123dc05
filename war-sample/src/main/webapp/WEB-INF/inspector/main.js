import {Detail} from './detail.js';
import {find} from './dom.js';
import {EntryList} from './list.js';
import {drawPlots} from './plots.js';
import {forgetKey, hasKey, stateAfter, useKey} from './server.js';
import {showStatus} from './status.js';
import {Tester} from './tester.js';

const POLL_MS = 1000;

const detail = new Detail(number => list.choose(number));
const list = new EntryList(row => detail.show(row, list.rows()), drawPlots);
const tester = new Tester();

async function poll() {
  try {
    show(await stateAfter(list.newest()));
  } catch (error) {
    if (error.status === 401 || error.status === 403) {
      signOut(error.status === 401 ? 'The gateway does not know this key or token.' : error.message);
      return;
    }
    find('#connection').textContent = `No news from the server: ${error.message}`;
  }
  setTimeout(poll, POLL_MS);
}

function show(state) {
  const opening = find('main').hidden;
  showSignedIn(true);
  find('#connection').textContent = '';
  tester.offer(state.deployments);
  showStatus(state);
  list.take(state.entries, state.oldest);
  detail.refreshTree(list.rows());
  const tested = state.entries.find(row => tester.made(row.entry));
  if (tested) {
    list.choose(tested.number);
  }
  if (opening) {
    find('#test').elements.api.focus();
  }
}

function showSignedIn(signedIn) {
  find('main').hidden = find('#sign-out').hidden = !signedIn;
  find('#sign-in').hidden = signedIn;
}

function signOut(reason) {
  forgetKey();
  showSignedIn(false);
  find('#refusal').textContent = reason;
  find('#key').focus();
}

find('#sign-in').addEventListener('submit', event => {
  event.preventDefault();
  const polling = hasKey();
  const key = find('#key').value.trim().replace(/^bearer\s+/i, '');
  find('#key').value = '';
  if (!/^[ -~]+$/.test(key)) {
    find('#refusal').textContent = 'A key or token has only printable ASCII characters.';
    return;
  }
  useKey(key);
  if (!polling) {
    poll();
  }
});

find('#sign-out').addEventListener('click', () => {
  forgetKey();
  location.reload();
});

if (hasKey()) {
  poll();
}
