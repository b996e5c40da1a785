// Brings out what a page shows only on demand: lazy sections, endless lists, "load more" and virtual lists.

const MAX_BATCHES = 12;
const MAX_SECTIONS = 40;
const MAX_SCREENS = 100;
const MAX_SCROLLERS = 3;
const MORE = whole(
  "(load|show|view|see|read)( \\d+)? more( (?!comments|replies|about|options|filters)\\p{L}+)?|more results|load older( \\p{L}+)?|continue reading",
  "(mehr|weitere)( \\p{L}+)? (laden|anzeigen)|(voir|afficher|charger) plus( de résultats)?|(cargar|ver|mostrar) más( resultados)?",
  "(carica|mostra) (altro|altri)|(carregar|ver|mostrar) mais|meer (laden|tonen)|(laad|toon) meer|(pokaż|załaduj) więcej",
  "visa (fler|mer)|(показать|загрузить) ещ[её]|もっと見る|さらに表示|加载更多|더 ?보기",
);

/** The element that holds a virtual list's rows -> every row that it has shown, by its text. */
const virtualRows = new Map();
const spent = new Set();

function moreButton() {
  return findAll(CONTROLS).find((control) => {
    if (spent.has(control) || !MORE.test(labelOf(control)) || control.disabled || !isShown(control)) return false;
    const submits = control.form && control.type === "submit";
    const leads = !/^(#?$|javascript:)/.test(control.getAttribute("href") ?? "");
    return !submits && !leads && !control.closest(`${MENUS}, dialog, [role=dialog], [id*=comments]`);
  });
}

function scrollers() {
  if (!ask().hearsScroll && !document.querySelector("[onscroll]")) return [];
  const overflows = (element) => element.scrollHeight > element.clientHeight + 20 && element.clientHeight > 100;
  const inner = findAll("body, div, main, section, article, ul, ol, tbody, [role], :not(:defined)").filter(
    (element) => overflows(element) && /auto|scroll/.test(getComputedStyle(element).overflowY) && !element.closest(MENUS),
  );
  inner.sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight);
  const page = document.scrollingElement;
  return [...new Set([...(page && overflows(page) ? [page] : []), ...inner.slice(0, MAX_SCROLLERS)])];
}

const moveTo = (scroller, top) => scroller.scrollTo({ top, behavior: "instant" });
const rowsOf = (holder) => [...holder.querySelectorAll(":scope > *")].filter((row) => row.textContent.trim());

/** Notes the first rows of every list, and gives a function that finds the lists that have since lost them. */
function watchRows(scroller) {
  const holders = findAll(":has(> :nth-child(4))", scroller).filter((holder) => !holder.closest(`head, ${MENUS}`));
  const second = (holder) => holder.querySelector(":scope > :nth-child(2)");
  const before = holders.map((holder) => [holder, second(holder), second(holder).textContent]);
  return () =>
    before
      .filter(([holder, row, text]) => holder.isConnected && text.trim() && (!row.isConnected || row.textContent !== text))
      .filter(([holder, , text]) => rowsOf(holder).length > 2 && !holder.textContent.includes(text))
      .map(([holder]) => holder)
      .filter((holder, _, all) => !all.some((inner) => inner !== holder && holder.contains(inner)));
}

function* sweep(scroller, holder) {
  const rows = new Map();
  virtualRows.set(holder, rows);
  moveTo(scroller, 0);
  for (let screen = 0; screen < MAX_SCREENS; screen++) {
    yield* react(0);
    for (const row of rowsOf(holder)) {
      const top = row.getBoundingClientRect().top + scroller.scrollTop;
      if (!rows.has(row.textContent)) rows.set(row.textContent, { top, html: markupOf(row) });
    }
    const top = scroller.scrollTop;
    moveTo(scroller, top + scroller.clientHeight * 0.9);
    if (scroller.scrollTop <= top) return;
  }
  gaps.add(`A long list was read for its first ${MAX_SCREENS} screens only.`);
}

function* visitSections() {
  let visits = 0;
  for (; visits < MAX_SECTIONS && ask("visit").done; visits++) {
    for (ask("acted"); ask().painting; ) yield POLL_MS / 2;
  }
  if (visits) yield* settle();
  if (visits === MAX_SECTIONS && ask("visit").done) {
    gaps.add(`Only the first ${MAX_SECTIONS} parts that load when scrolled to were opened.`);
  }
}

function* scrollToEnd(scroller) {
  const emptied = watchRows(scroller);
  const top = scroller.scrollTop;
  moveTo(scroller, scroller.scrollHeight);
  if (scroller.scrollTop === top) return;
  yield* react();
  const [holder] = emptied();
  if (!holder) return;
  spent.add(scroller);
  if (!virtualRows.has(holder)) yield* sweep(scroller, holder);
}

function* unfold() {
  const size = () => textOf(document.body, Infinity, (element) => element.matches("script, style")).length;
  for (let batch = 0; batch < MAX_BATCHES; batch++) {
    const [areas, button] = [scrollers().filter((area) => !spent.has(area)), moreButton()];
    if (!areas.length && !button) return;
    const before = size();
    // Inner lists first, so that a virtual one is swept with its own scroll bar.
    for (const area of areas.reverse()) yield* scrollToEnd(area);
    if (!virtualRows.size) yield* visitSections();
    if (button?.isConnected) {
      button.click();
      yield* react();
    }
    if (size() > before + 10) ask("revisit");
    else if (button) spent.add(button);
    else return;
  }
  gaps.add(`The page loads more as it is read; only the first ${MAX_BATCHES} further batches were asked for.`);
}
