/** The key, and what it may do. It lasts as long as the tab, unless the user asks to keep it. */

/** @import {KeyScope, ServingModel} from "./api/types.js" */

const ENTRY = "jmars.key";
const SCOPES = ["public", "read", "write", "admin"];

export function currentKey() {
  return sessionStorage.getItem(ENTRY) ?? localStorage.getItem(ENTRY);
}

/** @param {string} key */
export function signIn(key, remember = false) {
  (remember ? localStorage : sessionStorage).setItem(ENTRY, key.trim());
}

export function signOut() {
  sessionStorage.removeItem(ENTRY);
  localStorage.removeItem(ENTRY);
}

/** Signs in from a link that ends in `#key=…`, and takes the key out of the address bar. */
export function adoptLinkedKey() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key === null || !location.hash.startsWith("#key=")) return;
  signIn(key);
  history.replaceState(null, "", "#/");
}

/** @param {ServingModel} model @param {KeyScope} needed */
export function may(model, needed) {
  return SCOPES.indexOf(model.key_scope) >= SCOPES.indexOf(needed);
}
