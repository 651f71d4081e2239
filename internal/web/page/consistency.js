// An object diagram against its class diagram, under the semantics that the switches choose.
import { ask } from "./api.js";
import { capital, count, fill, h, icon } from "./dom.js";
import { Figure } from "./figure.js";
import { Live } from "./live.js";
import { address, note } from "./route.js";
import { banner, failure, loadingState, problems, section } from "./widgets.js";

/** @type {Record<Consistency["verdict"], Tone>} */
const verdictTones = { consistent: "ok", inconsistent: "error", undecided: "warning" };

/** @param {string[]} keys */
const keyOf = keys => [...keys].sort().join();

/**
 * Turns AllowLinksOmittedOD into "Allow links omitted". The tree tells of which diagram it is.
 * @param {string} name
 */
function inWords(name) {
  const spelled = name.replace(/(OD|CD)$/, "").replace("OM", "Model").replace(/^OD/, "ObjectDiagram").replace(/^CD/, "ClassDiagram");
  return capital(spelled.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase());
}

/** @typedef {{model: FeatureModel, keys: string[], survey?: Survey, choose: (keys: string[]) => void}} Choice */

/** @param {Choice} choice @param {string[]} keys */
const verdictUnder = ({ survey }, keys) => survey?.configurations.find(c => keyOf(c.allows) === keyOf(keys))?.verdict;

/** @param {Feature} feature @param {Choice} choice @returns {Node} */
function featureItem(feature, choice) {
  const { key, children = [] } = feature, { model, keys } = choice;
  if (!key) return h("li", "", h("h3", { title: feature.name }, inWords(feature.name)), h("ul", "", children.map(child => featureItem(child, choice))));
  const on = keys.includes(key), flipped = on ? keys.filter(k => k !== key) : [...keys, key], illegal = model.illegal[keyOf(flipped)];
  const then = verdictUnder(choice, flipped), turns = then && then !== verdictUnder(choice, keys);
  return h("li", "", h("button", {
    class: "switch", role: "switch", "aria-checked": String(on), "aria-disabled": String(!!illegal), "data-key": feature.name,
    title: illegal ?? children.map(child => child.name).join(" or "), onclick: () => illegal || choice.choose(flipped),
  }, h("span", "track"), h("span", "grow", inWords(children[1].name), h("small", "", h("code", "", key),
    illegal && [" · locked: ", model.constraints.find(c => illegal.includes(c.text))?.text],
    turns && h("span", `turns ${verdictTones[then]}`, ` · ${on ? "off" : "on"} makes it ${then}`)))));
}

/** @param {Choice} choice */
function switchboard(choice) {
  const { model, keys, survey } = choice;
  const presets = model.presets.map(({ name, allows }) => {
    const verdict = verdictUnder(choice, allows);
    return h("button", { class: "chip", title: verdict, "aria-pressed": String(keyOf(allows) === keyOf(keys)), "data-key": name, onclick: () => choice.choose(allows) },
      icon(verdict ? verdictTones[verdict] : "pending"), name);
  });
  return [h("h3", "", "Presets"), h("div", "presets", presets),
    h("p", "muted survey", survey ? `${capital(survey.summary)} (${survey.consistent} of ${survey.configurations.length} semantics).` : "Trying every semantics…"),
    h("ul", "features", model.root.children?.map(feature => featureItem(feature, choice)))];
}

/** @param {Consistency} c @param {Host} host @param {Choice} choice */
async function verdictView(c, host, choice) {
  const relaxations = (c.relaxations ?? []).map(r => h("button", { class: "button", "data-key": "relax", onclick: () => choice.choose([...choice.keys.filter(k => !r.drop?.includes(k)), ...r.allow]) }, r.text));
  const remedy = relaxations.length ? "The smallest relaxations that make them consistent:" : c.other_relaxations ? "No relaxation is known to help." : "No relaxation helps.";
  return h("div", "stack",
    banner(verdictTones[c.verdict], `${capital(c.verdict)} under ${c.semantics.name}`, capital(c.witness?.summary ?? c.limit ?? remedy), h("div", "actions", relaxations)),
    c.clashes && section("Clashes", c.more_clashes ? `and ${count(c.more_clashes, "more clash")}` : "", h("div", "card", problems(c.clashes))),
    c.warnings && h("div", "card", problems(c.warnings, "warning")),
    section(c.witness ? "An object model of both diagrams" : "The diagram as it is written", "",
      h("div", "card framed", new Figure({ name: c.witness ? "witness" : "diagram", compact: true }).show(await host.figure(c.figure)))));
}

/** @param {Scene} scene */
export function consistencyTab(scene) {
  const board = h("div", { class: "switchboard scroll", role: "group", "aria-label": "Semantics" }), outcome = h("div", "page scroll", loadingState());
  ask("semantics", {}, scene.signal).then((/** @type {Answer<FeatureModel>} */ { result: model, errors }) => {
    if (!model || scene.signal.aborted) return fill(outcome, failure(errors ?? []));
    /** @type {Live<Consistency>} */
    const verdict = new Live(scene, "consistent", (c, host) => verdictView(c, host, choice));
    /** @type {Choice} */
    const choice = { model, keys: [], choose(keys) {
      const preset = model.presets.find(p => keyOf(p.allows) === keyOf(choice.keys = keys));
      note({ allow: keys });
      fill(board, switchboard(choice));
      verdict.ask({ ...scene.subject, semantics: preset?.name, allow: preset ? undefined : keys.join() });
    } };
    choice.choose(address().getAll("allow"));
    fill(outcome, verdict.element);
    new Live({ ...scene, showCommand() {} }, "consistent", (/** @type {Survey} */ survey) => {
      choice.survey = survey;
      fill(board, switchboard(choice));
      return null;
    }).ask({ ...scene.subject, all: "" });
  });
  return h("div", "consistency", board, outcome);
}
