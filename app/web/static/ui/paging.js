/** Lists that grow a page at a time, by the API's cursors. */

import { h, moveFocus } from "./dom.js";
import { actionButton } from "./forms.js";

/**
 * Returns the list, followed by a button that extends it for as long as there is more.
 * @template {{next_cursor: string | null}} Page
 * @param {HTMLElement} list
 * @param {Page} first
 * @param {(cursor: string | null) => Promise<Page>} fetchPage
 * @param {(page: Page) => HTMLElement[]} entriesOf
 */
export function pagedList(list, first, fetchPage, entriesOf) {
  let cursor = first.next_cursor;
  const more = h("div", { class: "more", hidden: !cursor }, actionButton("Show more", extend));

  async function extend() {
    const page = await fetchPage(cursor);
    const entries = entriesOf(page);
    list.append(...entries);
    cursor = page.next_cursor;
    more.hidden = !cursor;
    moveFocus(entries[0] ?? list);
  }

  list.append(...entriesOf(first));
  return [list, more];
}
