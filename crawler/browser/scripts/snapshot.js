// The page as HTML once it has settled, or else the milliseconds to wait before asking again.
(impatient) => {
  const wait = impatient ? 0 : (window.__citecrawl?.patience() ?? 0);
  if (wait > 0) return wait;
  return { url: location.href, html: document.documentElement.outerHTML.toWellFormed() };
};
