/** The bar at the top: the sections, the version that serves, and signing out. */

/** @import {ServingModel} from "./api/types.js" */
import { search } from "./api/client.js";
import { personQuery, readPerson } from "./person.js";
import { resolve } from "./routes.js";
import { may } from "./session.js";
import { byId, fill, h } from "./ui/dom.js";
import { tabs } from "./ui/structure.js";

/** @param {{model?: ServingModel, leave?: () => void}} session empty when signed out */
export function showMasthead({ model, leave }) {
  const { route, params } = resolve(location.hash);
  const whom = search(personQuery(readPerson(params)));
  const sections = {
    "For you": `#/${whom}`,
    Items: `#/items${whom}`,
    "Read a review": "#/read",
    Aspects: "#/aspects",
    ...(model && may(model, "admin") && { Admin: "#/admin/models" }),
  };
  const version = model?.model_version ? `Model ${model.model_version}` : "No model";
  fill(byId("sections"), leave && tabs(sections, route?.section));
  fill(byId("account"), [
    model && h("span", { class: "tag" }, `${version} · ${model.key_scope} key`),
    h("a", { href: "docs" }, "API"),
    leave && h("button", { class: "plain", onclick: leave }, "Sign out"),
  ]);
}
