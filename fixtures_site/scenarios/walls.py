"""Bot checks, paywalls, log-in walls, soft 404s and empty shells, and real pages that look like them."""

import json

from fixtures_site.server import Response, Routes

LEAD = (
    "<p>The water board said on Monday that a new levy would be charged on every household in the valley.</p>"
)
STORY = LEAD + "".join(
    f"<p>In ward {ward}, farmers objected that the levy takes no account of the wells which they have dug "
    "at their own cost, and the board promised to review it within two years.</p>"
    for ward in range(1, 25)
)
MENU = (
    "<ul>"
    + "".join(f'<li><a href="/topic/{n}">Water topic number {n}</a></li>' for n in range(120))
    + "</ul>"
)
TEASERS = "".join(
    f'<h3><a href="/story/{n}">Ward {n} votes on the levy</a></h3>'
    "<p>Councillors met late into the night and could not agree on who should pay for the new mains.</p>"
    for n in range(12)
)
LOGIN_FORM = "<form><label>User <input name=user></label><label>Password <input type=password></label></form>"
CAPTCHA = "<div class=g-recaptcha></div>"


def page(title: str, body: str, status: int = 200, data: object = None) -> Response:
    script = f'<script type="application/ld+json">{json.dumps(data)}</script>' if data else ""
    return Response(f"<!doctype html><head><title>{title}</title>{script}</head><body>{body}</body>", status)


def story(title: str, body: str, around: str = "", data: object = None) -> Response:
    return page(title, f"{around}<main><h1>{title}</h1>{body}</main>", data=data)


_CLOUDFLARE = (
    "<h1>board.example</h1><p>This may take a few seconds.</p><script>window._cf_chl_opt={}</script>"
)
_NOT_FREE = {"@type": "NewsArticle", "isAccessibleForFree": False}

BLOCKED = {
    **{f"/cloudflare-{code}": page("Just a moment...", _CLOUDFLARE, code) for code in (200, 403, 429, 503)},
    "/aws-waf": page("", "<script>window.gokuProps={}</script><div id=challenge-container></div>", 202),
    "/akamai": page("Access Denied", "<h1>Access Denied</h1><p>Reference #18.2f3a.1700000000.9b1c</p>", 403),
    "/datadome": page("board.example", "<p>Please enable JS and disable any ad blocker</p>", 403),
    "/imperva": page("", "<p>Request unsuccessful. Incapsula incident ID: 12-34</p>"),
    "/perimeterx": page("Board", "<div id=px-captcha></div><p>Press &amp; Hold</p>", 403),
    "/anubis": page("Board", "<h1>Making sure you're not a bot!</h1><p>Calculating...</p>"),
    "/captcha-alone": page("Board", f"<form>{CAPTCHA}<button>Go</button></form>"),
    "/captcha-in-words": story("One check", "<p>Please complete the security check to access the site.</p>"),
    "/check-in-german": story("Wasseramt", "<p>Bitte bestätigen Sie, dass Sie kein Roboter sind.</p>"),
    "/check-in-french": story("Agence", "<p>Veuillez confirmer que vous êtes un humain.</p>"),
    "/check-in-japanese": story("水道局", "<p>人間であることを確認してください。</p>"),
}
PAYWALLED = {
    "/teaser-with-notice": story("Levy rises", f"{LEAD}<div>Subscribe to continue reading.</div>"),
    "/teaser-with-aside": story("Levy rises", f"{LEAD}<aside>This article is for subscribers only.</aside>"),
    "/teaser-in-french": story("La taxe", f"{LEAD}<p>La suite est réservée aux abonnés.</p>"),
    "/teaser-marked": story("Levy rises", LEAD, data=_NOT_FREE),
    "/teaser-marked-in-graph": story(
        "Levy rises", LEAD, data={"@graph": [{"@type": "Article", "isAccessibleForFree": "False"}]}
    ),
    "/teaser-marked-in-part": story(
        "Levy rises", LEAD, data={"@type": "Article", "hasPart": [{"isAccessibleForFree": "false"}]}
    ),
}
LOGIN_REQUIRED = {
    "/login": story("Sign in", LOGIN_FORM),
    "/redirect-to-login": Response(status=302, headers={"Location": "/sso/start"}),
    "/login-as-403": page("Log in | Board", LOGIN_FORM, 403),
    "/teaser-with-login": story("Minutes", f"{LEAD}<p>You must be logged in to view this page.</p>"),
}
NOT_FOUND = {
    "/missing-with-echo": story("Board", "<p>Sorry, we couldn't find “water levy reform”.</p>"),
    "/missing-with-echoed-name": story("Board", '<p>The page "water levy reform" does not exist.</p>'),
    "/missing-with-menus": story("Page not found", f"<p>Try one of these.</p>{MENU}", around=MENU),
    "/missing-with-teasers": story("404", TEASERS),
    "/missing-in-german": story("Wasseramt", "<p>Die angeforderte Seite wurde nicht gefunden.</p>"),
}
UNREADABLE = {
    "/shell-needs-scripts": page("Board", "<div>You need to enable JavaScript to run this app.</div>"),
    "/shell-loading": page("Board", f"<nav>{MENU}</nav><main><h1>Board</h1><p>Loading...</p></main>"),
    "/shell-with-noscript": page(
        "Board", f"<nav>{MENU}</nav><div id=app></div><noscript>Turn on JavaScript.</noscript>"
    ),
    "/shell-with-cookie-notice": page("Board", "<p>We use cookies to count your visits.</p>"),
}
REAL = {
    "/about-captchas": story("Are you a robot?", f"{STORY}<p>Verify you are human, the sites say.</p>"),
    "/briefly-about-captchas": story("Checks", f"<p>Sites now say “verify you are human”.</p>{LEAD}"),
    "/about-paywalls": story("Paywalls", f"{LEAD}<p>Readers tire of “subscribe to continue reading”.</p>"),
    "/about-logins": story("How to log in", f"{LEAD}<ol><li>Sign in to continue.<li>Pay the levy.</ol>"),
    "/about-404s": story("Page not found", STORY),
    "/about-cookies": story("Cookies", f"<p>We use cookies to count your visits.</p>{LEAD}"),
    "/newsletter-box": story("Levy", f"{LEAD}<p>Subscribe to read the full story in our newsletter.</p>"),
    "/login-in-header": story("Levy", LEAD, around=f"<header><h2>Log in</h2>{LOGIN_FORM}</header>"),
    "/login-to-comment": story("Levy", f"{LEAD}<p>You must be logged in to post a comment.</p>"),
    "/contact-form": story(
        "Contact", f"{LEAD}<form><textarea></textarea><p>Please verify you are human.</p>{CAPTCHA}</form>"
    ),
    "/comments-loading": story("Levy", f"{LEAD}<p>Loading...</p>"),
    "/marked-free": story("Levy", LEAD, data={"@type": "Article", "isAccessibleForFree": True}),
    "/marked-but-whole": story("Levy", STORY, data=_NOT_FREE),
}
ROUTES: Routes = {
    **(BLOCKED | PAYWALLED | LOGIN_REQUIRED | NOT_FOUND | UNREADABLE | REAL),
    "/sso/start": story("Board accounts", "<form><input type=email><button>Next</button></form>"),
    "/forbidden": page("Forbidden", "<h1>Forbidden</h1>", 403),
    "/maintenance": page("Board", "<p>We will be back at noon.</p>", 503),
}
