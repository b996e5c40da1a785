// Draws the whole portal from JSON, so that the served HTML holds no menu, link or text.
async function draw() {
  const root = document.getElementById("root");
  root.textContent = "Loading…";
  const reply = await fetch("/api/page?" + new URLSearchParams({ path: location.pathname }));
  const page = await reply.json();
  root.innerHTML = `
    <header class="top"><b>${page.name}</b><nav class="menu">${page.menu}</nav></header>
    <div class="columns">
      <main><h1>${page.title}</h1><p class="meta">${page.byline}</p>${page.body}</main>
      <aside><h2>Other business</h2>${page.sidebar}</aside>
    </div>
    <footer class="bottom">${page.footer}</footer>`;
  document.title = `${root.querySelector("h1").textContent} | ${root.querySelector("b").textContent}`;
}

draw();
