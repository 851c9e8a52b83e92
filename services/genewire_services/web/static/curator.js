// The curator's token, and the calls that carry it. It is kept for this site alone, and never in a cookie.
const TOKEN = "genewire-token";

export class SignedOut extends Error {}

export const hasToken = () => localStorage.getItem(TOKEN) !== null;
export const keepToken = token => localStorage.setItem(TOKEN, token.trim().replace(/[^!-~]/g, "?"));
export const forgetToken = () => localStorage.removeItem(TOKEN);

export async function ask(address, options) {
  try {
    return await fetch(address, {cache: "no-store", ...options});
  } catch {
    throw new Error("The server does not answer. Try again when it is back.");
  }
}

// Posts if there is a body.
export async function call(route, body) {
  const headers = {Authorization: `Bearer ${localStorage.getItem(TOKEN)}`, "Content-Type": "application/json"};
  const answer = await ask(`/api/curation/${route}`, {headers, method: body ? "POST" : "GET", body: JSON.stringify(body)});
  if (answer.ok) return answer.json();
  const {detail} = await answer.json().catch(() => ({detail: `The server answered ${answer.status}.`}));
  throw answer.status === 401 ? new SignedOut(detail) : new Error(detail);
}
