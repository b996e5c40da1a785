// Decides what a person could see of an element, at once or by opening or scrolling to it.

const FAR_PX = 500;
const FOLD_NAME = /tab-?(pane|content)|tabs?__panel|accordion|collaps|expand(able|er)|fold-?out|faq|read-?more|spoiler/i;
const FADE_NAME = /fade|reveal|animat|\bwow\b|\baos\b|scroll/i;
const MENU_NAME = /menu|\bnav|dropdown/i;
const WHITE = [255, 255, 255, 1];

let controlled = new Set();

/** Notes which elements a button or a tab opens. */
function findPanels() {
  controlled = new Set();
  const openers = "[aria-controls], [data-target], [data-bs-target], [data-toggle], [role=tab], [class*=tab] a[href^='#']";
  for (const opener of findAll(openers)) {
    for (const name of ["aria-controls", "data-target", "data-bs-target", "href"]) {
      for (const id of opener.getAttribute(name)?.split(/\s+/) ?? []) {
        controlled.add(opener.getRootNode().getElementById(id.replace(/^#/, "")));
      }
    }
  }
}

const inMenu = (element) =>
  !!element.closest(MENUS) || [element, element.parentElement].some((at) => at && MENU_NAME.test(namesOf(at)));

function isFolded(element) {
  if (isDialog(element) || /modal/i.test(namesOf(element)) || inMenu(element)) return false;
  if (controlled.has(element) || element.matches("[hidden=until-found], [role=tabpanel]")) return true;
  const opener = element.previousElementSibling;
  if (opener?.matches("[aria-expanded=false], :has(> [aria-expanded=false])")) return true;
  const isButton = opener?.matches("button, label, dt, h2, h3, h4");
  const named = [element, ...(isButton ? [opener, element.parentElement] : [])];
  return named.some((at) => at && FOLD_NAME.test(namesOf(at)));
}

function fadesIn(element, style) {
  if (/absolute|fixed/.test(style.position)) return false;
  if (element.hasAttribute("data-aos") || FADE_NAME.test(namesOf(element)) || style.animationName !== "none") return true;
  const eases = /opacity|all/.test(style.transitionProperty) && /[1-9]/.test(style.transitionDuration);
  return eases || (style.opacity === "0" && style.transform !== "none");
}

function isOutOfSight(element, style) {
  if (/^inset\((50|100)%/.test(style.clipPath) || style.transform.startsWith("matrix(0, 0, 0, 0")) return true;
  if (style.overflow !== "visible" && !/^(inline|contents)$/.test(style.display)) {
    const box = element.getBoundingClientRect();
    if ((box.width <= 1 && style.overflowX !== "visible") || (box.height <= 1 && style.overflowY !== "visible")) return true;
  }
  if (parseFloat(style.textIndent) < -FAR_PX || parseFloat(style.marginLeft) < -FAR_PX * 4) return true;
  if (style.position === "static") return false;
  if (/^rect\([01]px,? [01]px,? [01]px/.test(style.clip)) return true;
  const [left, top] = [parseFloat(style.left), parseFloat(style.top)];
  if (!(left < -FAR_PX || top < -FAR_PX || left > FAR_PX * 10)) return false;
  const box = element.getBoundingClientRect();
  return box.right + scrollX <= 0 || (top < 0 && box.bottom + scrollY <= 0) || box.left > FAR_PX * 10;
}

/** Whether it hides itself and all that it holds. Inside a closed panel, nothing has a size or a place. */
function isConcealed(element, style, laidOut) {
  if (style.display === "none" || style.contentVisibility === "hidden") return true;
  if (parseFloat(style.opacity) < 0.05 && !fadesIn(element, style)) return true;
  return laidOut && isOutOfSight(element, style);
}

function colourOf(value) {
  const [red, green, blue, alpha = 1] = value.startsWith("rgb") ? value.match(/[\d.]+/g).map(Number) : [];
  return red === undefined ? null : [red, green, blue, alpha];
}

/** The plain colour behind an element's text, or null if there is no telling. */
function backdropOf(style, outer) {
  if (style.backgroundImage !== "none") return null;
  if (style.backgroundColor === "rgba(0, 0, 0, 0)") return outer;
  const colour = colourOf(style.backgroundColor);
  return colour?.[3] === 1 ? colour : null;
}

function isPainted(element) {
  const media = "img, picture, video, canvas, svg";
  return element.matches(media) || !!element.querySelector(media) || backdropOf(getComputedStyle(element), WHITE) !== WHITE;
}

/** Whether a picture or a panel that is not an ancestor may lie behind it, as with a headline on a photograph. */
function isOverSomething(element) {
  const box = element.getBoundingClientRect();
  const overlaps = (other) => {
    const { left, right, top, bottom } = other.getBoundingClientRect();
    return left < box.right && right > box.left && top < box.bottom - 1 && bottom > box.top + 1;
  };
  for (const at of ancestry(element)) {
    const painted = (part) => getComputedStyle(at, part).content !== "none" && getComputedStyle(at, part).position === "absolute";
    const style = getComputedStyle(at);
    if (painted("::before") || painted("::after") || /absolute|fixed/.test(style.position)) return true;
    if (style.backgroundColor !== "rgba(0, 0, 0, 0)") return false;
    const beneath = (other) => other !== at && isPainted(other) && overlaps(other);
    if ([...(at.parentElement?.querySelectorAll(":scope > *") ?? [])].slice(0, 20).some(beneath)) return true;
  }
  return false;
}

function isLegible(element, style, backdrop) {
  if (parseFloat(style.fontSize) < 2) return false;
  const ink = colourOf(style.color);
  if (!ink || !backdrop) return true;
  if (ink[3] < 0.05) return style.textShadow !== "none";
  const blends = [0, 1, 2].every((channel) => Math.abs(ink[channel] - backdrop[channel]) < 8);
  return !blends || style.textShadow !== "none" || isOverSomething(element);
}
