// The page's calls to the service, and the key that they carry.

const SAVED = "paraph-key"; // For this tab alone, until it closes.

export const hasKey = () => Boolean(sessionStorage.getItem(SAVED));
export const useKey = (key) => sessionStorage.setItem(SAVED, key.replace(/[^\w]/g, ""));

/** Take a key from the link, and out of the address bar. */
export function takeKeyFromLink() {
  if (!location.hash.startsWith("#paraph_")) return;
  useKey(location.hash);
  history.replaceState(null, "", location.pathname);
}

/** Get a route, or post signatures to it. Throws the service's problem document. */
export async function call(route, query = {}, signatures = []) {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem(SAVED)}` };
  const body = new FormData();
  for (const signature of signatures) body.append("signature", signature);
  const request = signatures.length ? { method: "POST", headers, body } : { headers };
  let response, answer;
  try {
    response = await fetch(`v1/${route}?${new URLSearchParams(query)}`, request);
    answer = await response.json();
  } catch {
    throw { code: "offline", detail: "the service does not answer; is it still running?" };
  }
  if (!response.ok) throw answer;
  return answer;
}
