/** Shows the page that the address names. */

/** @import {ServingModel} from "./api/types.js" */
/** @import {Visit} from "./routes.js" */
import { Client, Problem } from "./api/client.js";
import { showMasthead } from "./masthead.js";
import { noModelYet, noSuchPage, tooNarrowKey } from "./pages/obstacles.js";
import { signInPage } from "./pages/sign-in.js";
import { readPerson } from "./person.js";
import { resolve } from "./routes.js";
import { adoptLinkedKey, currentKey, may, signOut } from "./session.js";
import { byId, fill, moveFocus } from "./ui/dom.js";
import { failure, loading } from "./ui/notices.js";

const ROOT = new URL("..", import.meta.url);
const main = byId("page");
let visiting = new AbortController();

async function show() {
  visiting.abort();
  const { signal } = (visiting = new AbortController());
  adoptLinkedKey();
  main.ariaBusy = "true";
  const content = await enter(signal).catch((error) => !signal.aborted && obstacle(error));
  if (signal.aborted) return;
  fill(main, content);
  main.ariaBusy = null;
  document.title = `${main.querySelector("h1")?.textContent} · jmars`;
}

/** @param {AbortSignal} signal */
async function enter(signal) {
  const key = currentKey();
  if (!key) return signedOut();
  const api = new Client(ROOT, key, signal);
  const { route, id, params } = resolve(location.hash);
  /** @type {ServingModel} */
  const model = await api.get("model");
  const updateMasthead = () => showMasthead({ model, leave });
  updateMasthead();

  if (!route) return noSuchPage();
  if (route.scope && !may(model, route.scope)) return tooNarrowKey(model, route.scope);
  if (route.needsModel && !model.model_version) return noModelYet(model, "h1");
  return route.page({
    api,
    model,
    scale: /** @type {Visit["scale"]} */ (model.scale),
    id,
    params,
    person: readPerson(params),
    amend(address) {
      if (signal.aborted) return;
      history.replaceState(null, "", address);
      updateMasthead();
    },
    async modelChanged() {
      Object.assign(model, await api.get("model"));
      updateMasthead();
    },
  });
}

/** @param {Error} error */
function obstacle(error) {
  const refused = error instanceof Problem && error.type === "unauthorized";
  if (refused) return signedOut(error.message);
  showMasthead({ leave });
  return failure(error, navigate, "h1");
}

/** @param {string} [refusal] why the last key did not work */
function signedOut(refusal) {
  signOut();
  showMasthead({});
  return signInPage(navigate, refusal);
}

function leave() {
  signOut();
  navigate();
}

/** Keyboards and screen readers start a new page at its heading, as after a page load. */
async function navigate() {
  await show();
  scrollTo(0, 0);
  focusPage();
}

function focusPage() {
  moveFocus(main.querySelector("h1"));
}

byId("skip").addEventListener("click", focusPage);
addEventListener("hashchange", navigate);
fill(main, loading());
show();
