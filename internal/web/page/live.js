// A part of the page that shows the answer to a question, and asks again when a file changes.
import { ask, hostOf } from "./api.js";
import { fill, h, icon } from "./dom.js";
import { onChange, store } from "./store.js";
import { emptyState, failure } from "./widgets.js";

/** @template T */
export class Live {
  /**
   * @param {Scene} scene
   * @param {string} action
   * @param {(result: T, host: Host, signal: AbortSignal) => Child | Promise<Child>} render its signal ends when a newer answer is due
   */
  constructor(scene, action, render) {
    this.scene = scene;
    this.action = action;
    this.render = render;
    this.element = h("div", "live");
    /** @type {Query | undefined} */
    this.query = undefined;
    this.asking = new AbortController();
    /** It ends the layouts of what is shown. */
    this.drawing = new AbortController();
    this.busy = false;
    /** The query and revision of what is shown, and the revisions of the files under the running question. */
    this.shown = this.askedOf = "";
    this.told = h("span", "number");
    const working = h("div", "working", h("span", "spinner"), this.told, this.canceller());
    /**
     * It sees each event, and is called with none when the work starts and ends.
     * @type {(event?: StreamEvent) => void}
     */
    this.watcher = event => {
      if (!event) fill(this.told, "Working…");
      if (!this.busy) working.remove();
      else if (!working.parentNode) this.element.append(working);
    };
    /** @type {() => void} */
    this.drawn = () => {};
    /** @type {() => void} */
    this.cancelled = () => {};
    scene.signal.addEventListener("abort", () => { this.asking.abort(); this.drawing.abort(); });
    onChange("folder", () => this.query && (!this.busy || this.askedOf !== this.revisions()) && this.ask(this.query), scene.signal);
  }

  revisions() {
    return Object.values(this.query ?? {}).flat().map(value => store.files.get(value ?? "")?.revision).join();
  }

  /** @param {Query} query */
  ask(query) {
    this.asking.abort();
    this.query = query;
    this.askedOf = this.revisions();
    this.answer(query, (this.asking = new AbortController()).signal);
    return this.element;
  }

  /** Returns the button that cancels the work. */
  canceller() {
    const onclick = () => {
      const { query } = this, again = h("button", { class: "button", onclick: () => query && this.ask(query) }, icon("play"), "Start again");
      this.cancel(emptyState("stop", "Cancelled", "The work has stopped.", again));
      this.cancelled();
      again.focus();
    };
    return h("button", { type: "button", class: "button", onclick }, icon("stop"), "Cancel");
  }

  /**
   * Ends the work, and stays still until it is asked again.
   * @param {Child} instead
   */
  cancel(instead) {
    this.asking.abort();
    this.drawing.abort();
    this.query = undefined;
    this.shown = "";
    fill(this.element, instead);
    this.setBusy(false);
  }

  /**
   * Shows the first results of the work, unless there is a whole one from before.
   * @param {Element} element
   */
  preview(element) {
    if (this.shown) return;
    this.element.querySelector(":scope > :not(.working)")?.remove();
    this.element.prepend(element);
  }

  /** @param {boolean} busy */
  setBusy(busy) {
    this.element.setAttribute("aria-busy", String(this.busy = busy));
    this.watcher();
  }

  /** @param {Query} query @param {AbortSignal} signal */
  async answer(query, signal) {
    const { version } = store.folder;
    this.setBusy(true);
    const { result, errors, revision } = await ask(this.action, query, signal, event => {
      if (event.command) this.scene.showCommand(event.command);
      this.watcher(event);
    });
    const identity = JSON.stringify([query, revision ?? errors]);
    if (!signal.aborted && identity !== this.shown) {
      const drawing = new AbortController(), giveUp = () => drawing.abort();
      signal.addEventListener("abort", giveUp);
      const content = errors ? h("div", "page scroll", h("div", "card", failure(errors))) : await this.render(result, hostOf(this.action, query, drawing.signal), drawing.signal);
      if (signal.aborted) return;
      signal.removeEventListener("abort", giveUp);
      this.drawing.abort();
      [this.drawing, this.shown] = [drawing, identity];
      fill(this.element, content);
      this.drawn();
    }
    if (signal.aborted) return;
    this.setBusy(false);
    // A long search goes on when some other file changes. If that mattered after all, the server knows.
    if (version !== store.folder.version) this.ask(query);
  }
}
