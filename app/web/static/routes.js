/** Every page's address, and what it needs before it can show. */

/** @import {Client} from "./api/client.js" */
/** @import {KeyScope, Person, Scale, ServingModel} from "./api/types.js" */
/** @import {Content} from "./ui/dom.js" */
import { anomaliesPage } from "./pages/admin/anomalies.js";
import { importPage } from "./pages/admin/import.js";
import { modelsPage } from "./pages/admin/models.js";
import { aspectsPage } from "./pages/aspects/page.js";
import { comparePage } from "./pages/compare.js";
import { forYouPage } from "./pages/for-you/page.js";
import { itemPage } from "./pages/item.js";
import { itemsPage } from "./pages/items.js";
import { readPage } from "./pages/read/page.js";

/**
 * @typedef {object} Visit What a page is given.
 * @property {Client} api its requests end when the user leaves the page
 * @property {ServingModel} model
 * @property {Scale} scale only for pages that need a model
 * @property {string} id the variable part of the address, if it has one
 * @property {URLSearchParams} params
 * @property {Person} person
 * @property {(address: string) => void} amend changes the address, without leaving the page
 * @property {() => Promise<void>} modelChanged updates `model`, and the masthead
 *
 * @typedef {object} Route
 * @property {RegExp} pattern
 * @property {string} section
 * @property {(visit: Visit) => Content | Promise<Content>} page
 * @property {KeyScope} [scope]
 * @property {boolean} [needsModel]
 */

/** @type {Route[]} */
const ROUTES = [
  { pattern: /^\/?$/, section: "For you", page: forYouPage, needsModel: true },
  { pattern: /^\/items$/, section: "Items", page: itemsPage },
  { pattern: /^\/items\/(.+)$/, section: "Items", page: itemPage, needsModel: true },
  { pattern: /^\/compare$/, section: "Items", page: comparePage, needsModel: true },
  { pattern: /^\/read$/, section: "Read a review", page: readPage, needsModel: true },
  { pattern: /^\/aspects$/, section: "Aspects", page: aspectsPage },
  { pattern: /^\/admin\/models$/, section: "Admin", page: modelsPage, scope: "admin" },
  { pattern: /^\/admin\/import$/, section: "Admin", page: importPage, scope: "admin" },
  { pattern: /^\/admin\/anomalies$/, section: "Admin", page: anomaliesPage, scope: "admin" },
];

/** Takes apart an address such as `#/items/a%2Fb?user=ann`. @param {string} hash */
export function resolve(hash) {
  const [, pathname = "", query] = hash.match(/^#([^?]*)(.*)$/) ?? [];
  const route = ROUTES.find(({ pattern }) => pattern.test(pathname));
  const params = new URLSearchParams(query);
  try {
    return { route, params, id: decodeURIComponent(route?.pattern.exec(pathname)?.[1] ?? "") };
  } catch {
    return { route: undefined, params, id: "" }; // a broken percent-escape names no page
  }
}
