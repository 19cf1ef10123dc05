const KEY = 'dialtap.key';

export class Refused extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const hasKey = () => sessionStorage.getItem(KEY) !== null;

export const useKey = key => sessionStorage.setItem(KEY, key);

export const forgetKey = () => sessionStorage.removeItem(KEY);

export function send(path, options = {}) {
  return fetch(path, {...options, headers: {...options.headers, Authorization: `Bearer ${sessionStorage.getItem(KEY)}`}});
}

export const stateAfter = async number => JSON.parse(await read(`inspector/state?after=${number}`));

export const lineOf = number => read(`inspector/entry?number=${number}`);

async function read(path) {
  const response = await send(path, {signal: AbortSignal.timeout(30_000)});
  if (!response.ok) {
    const body = await response.json().catch(() => ({}));
    throw new Refused(response.status, body.error?.message ?? `The server answered ${response.status}`);
  }
  return response.text();
}
