// Pan and zoom, by mouse, touch and wheel.

/** @typedef {{x: number, y: number, scale: number}} Shot */

/**
 * The shots that the user chose, which outlast a new drawing of the same thing.
 * @type {Map<string, Shot>}
 */
const chosenShots = new Map();

export class Camera {
  /** @param {HTMLElement} frame @param {string} key what it looks at */
  constructor(frame, key) {
    this.frame = frame;
    this.key = key;
    /** @type {Shot} */
    this.shot = { x: 0, y: 0, scale: 1 };
    /** @type {SVGSVGElement | undefined} */
    this.picture = undefined;
    /** Whether the last press of a pointer became a drag. */
    this.dragged = false;
    new ResizeObserver(() => this.settle()).observe(frame);
    this.followPointers();
    frame.addEventListener("wheel", event => this.wheel(event), { passive: false });
  }

  /** @param {SVGSVGElement | undefined} picture */
  lookAt(picture) {
    this.picture = picture;
    this.settle();
  }

  settle() {
    if (!this.picture) return;
    const margin = 16, largest = 1.35, { width, height } = this.picture.viewBox.baseVal, { clientWidth, clientHeight } = this.frame;
    const scale = Math.max(0.01, Math.min(largest, (clientWidth - 2 * margin) / width, (clientHeight - 2 * margin) / height));
    this.apply(chosenShots.get(this.key) ?? { x: (clientWidth - width * scale) / 2, y: (clientHeight - height * scale) / 2, scale });
  }

  /** @param {Shot} shot */
  apply(shot) {
    this.shot = shot;
    this.picture?.style.setProperty("transform", `translate(${Math.round(shot.x)}px, ${Math.round(shot.y)}px) scale(${shot.scale})`);
  }

  /** @param {Shot} shot */
  choose(shot) {
    chosenShots.set(this.key, shot);
    this.apply(shot);
  }

  fit() {
    chosenShots.delete(this.key);
    this.settle();
  }

  /** @param {number} dx @param {number} dy */
  pan(dx, dy) {
    this.choose({ ...this.shot, x: this.shot.x + dx, y: this.shot.y + dy });
  }

  /**
   * Zooms about a point of the window, by default the middle of the frame.
   * @param {number} factor
   * @param {{x: number, y: number}} [about]
   */
  zoom(factor, about) {
    const box = this.frame.getBoundingClientRect(), { x, y, scale } = this.shot;
    const px = about ? about.x - box.left : box.width / 2, py = about ? about.y - box.top : box.height / 2;
    const ratio = Math.min(8, Math.max(0.01, scale * factor)) / scale;
    this.choose({ x: px - (px - x) * ratio, y: py - (py - y) * ratio, scale: scale * ratio });
  }

  /**
   * Brings an element into sight, at a size that can be read.
   * @param {Element} element
   */
  reveal(element) {
    const readable = 0.45;
    if (this.shot.scale < readable) this.zoom(0.8 / this.shot.scale);
    const box = element.getBoundingClientRect(), frame = this.frame.getBoundingClientRect();
    if (box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom) {
      this.pan((frame.left + frame.right - box.left - box.right) / 2, (frame.top + frame.bottom - box.top - box.bottom) / 2);
    }
  }

  /**
   * In a page that scrolls, the wheel is the page's until the picture has the focus.
   * @param {WheelEvent} event
   */
  wheel(event) {
    const around = this.frame.closest("dialog") ? [] : [this.frame.closest(".scroll"), this.frame.closest(".content"), document.documentElement];
    if (around.some(e => e && e.scrollHeight > e.clientHeight + 1) && !event.ctrlKey && document.activeElement !== this.frame) return;
    event.preventDefault();
    const distance = Math.max(-40, Math.min(40, event.deltaY * (event.deltaMode ? 16 : 1)));
    this.zoom(Math.exp(-distance * (event.ctrlKey ? 0.01 : 0.004)), event);
  }

  followPointers() {
    /** @type {Map<number, {x: number, y: number}>} */
    const down = new Map();
    this.frame.addEventListener("pointerdown", event => {
      if (event.button === 0) down.set(event.pointerId, { x: event.x, y: event.y });
      this.dragged = false;
    });
    this.frame.addEventListener("pointermove", event => {
      const from = down.get(event.pointerId), to = { x: event.x, y: event.y };
      if (!from || !this.dragged && Math.hypot(to.x - from.x, to.y - from.y) < 4) return;
      this.dragged = true;
      this.frame.setPointerCapture(event.pointerId);
      const other = [...down.values()].find(point => point !== from);
      if (other) this.zoom(Math.hypot(to.x - other.x, to.y - other.y) / Math.max(1, Math.hypot(from.x - other.x, from.y - other.y)), other);
      else this.pan(to.x - from.x, to.y - from.y);
      down.set(event.pointerId, to);
    });
    for (const end of /** @type {const} */ (["pointerup", "pointercancel", "pointerleave"])) {
      this.frame.addEventListener(end, event => down.delete(event.pointerId));
    }
  }
}
