// The page as it is drawn: one tree, in which shadow roots and slots stand where they are shown.

const SHORT_PAGE_CHARS = 200;
const MENUS = "nav, aside, header, footer, [role=navigation], [role=menu], [role=menubar], [role=banner]";
const CONTROLS = "button, a, [role=button], input[type=button], input[type=submit]";
const NO_PROSE = `${MENUS}, ${CONTROLS}, script, style, noscript, select, svg`;

/** Consent dialogs, whose words are never content. */
const dialogs = new Set();
/** Sentences on what had to be left unread. */
const gaps = new Set();

function childrenOf(node) {
  if (node instanceof HTMLSlotElement && node.assignedNodes().length) return node.assignedNodes();
  const children = [];
  for (let child = (node.shadowRoot ?? node).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;

function* ancestry(element) {
  for (let at = element; at; at = parentOf(at)) yield at;
}

function findAll(selector, root = document) {
  const found = [...root.querySelectorAll(selector)];
  if (root.shadowRoot) found.push(...findAll(selector, root.shadowRoot));
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) {
    if (walker.currentNode.shadowRoot) found.push(...findAll(selector, walker.currentNode.shadowRoot));
  }
  return found;
}

const isShown = (element) => element.checkVisibility({ visibilityProperty: true });
const namesOf = (element) => `${element.getAttribute("id") ?? ""} ${element.getAttribute("class") ?? ""}`;
const tidy = (text) => text.replace(/\s+/g, " ").trim();

function labelOf(control) {
  const label = tidy(control.textContent) || control.getAttribute("value") || control.getAttribute("aria-label");
  return (label ?? "").slice(0, 80).toLowerCase().replace(/’/g, "'").replace(/^[^\p{L}×✕✖]+|[^\p{L}×✕✖]+$/gu, "");
}

/** The displayed text under `root`, up to about `limit` characters, less what `skips` names. */
function textOf(root, limit, skips) {
  let text = "";
  for (const stack = root ? [root] : []; stack.length && text.length < limit; ) {
    const node = stack.pop();
    if (node.nodeType === Node.TEXT_NODE) {
      if (node.data.trim()) text += `${tidy(node.data)}\n`;
    } else if (node.nodeType === Node.ELEMENT_NODE && !skips(node) && getComputedStyle(node).display !== "none") {
      for (const child of childrenOf(node).reverse()) stack.push(child);
    }
  }
  return text;
}

/** The start of what the page has to say, without its menus, links and dialogs. */
const prose = (limit) => textOf(document.body, limit, (element) => dialogs.has(element) || element.matches(NO_PROSE));
const isShort = () => prose(SHORT_PAGE_CHARS).length < SHORT_PAGE_CHARS;
