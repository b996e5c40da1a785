"""What a page's markup shows of a wall, apart from its words."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

# Each service's marks on its challenge page, not the scripts that it adds to every page that it guards.
_CHALLENGES = {
    "Cloudflare": ("#challenge-running, #cf-challenge-running, .cf-browser-verification", "_cf_chl_opt"),
    "AWS WAF": ("script[src*='awswaf.com'] ~ #challenge-container", "window.gokuProps"),
    "Akamai": ("#sec-if-cpt-container, #sec-cpt-if", "bm-verify"),
    "DataDome": ("iframe[src*='captcha-delivery.com']", "geo.captcha-delivery.com"),
    "Imperva": ("iframe[src*='_Incapsula_Resource']", None),
    "PerimeterX": ("#px-captcha", None),
    "Anubis": ("#anubis_challenge", None),
}
_CAPTCHAS = ".g-recaptcha, .h-captcha, .cf-turnstile, img[src*=captcha i], input[name*=captcha i]"
_MESSAGE_FIELDS = "textarea:not([name*=captcha i]), input[type=email], input[name*=mail i]"
_ACCOUNT_FIELDS = (
    "input[type=password], input[type=email], input[autocomplete~=username], input[name*=user i]"
)
_ASIDE = ":is(header, nav, aside, footer, dialog, [hidden])"


@dataclass(frozen=True, slots=True)
class Signs:
    challenger: str | None
    """The service whose bot check the page carries."""
    captcha: bool
    message_form: bool
    """A contact, comment or newsletter form, which a CAPTCHA may guard without guarding the page."""
    account_form: bool
    password_form: bool
    """Outside the page's header, menus and sidebars."""
    asks_for_scripts: bool
    """It has a notice for visitors without scripts, or an application's box with nothing in it."""


def signs_in(tree: LexborHTMLParser) -> Signs:
    """Call it before scripts and controls are removed."""
    scripts = " ".join(node.text()[:5000] for node in tree.css("script:not([src], [type*=json])"))
    challengers = (
        name
        for name, (selector, code) in _CHALLENGES.items()
        if tree.css_first(selector) or (code and code in scripts)
    )
    return Signs(
        challenger=next(challengers, None),
        captcha=tree.css_first(_CAPTCHAS) is not None,
        message_form=tree.css_first(f":is({_MESSAGE_FIELDS}):not({_ASIDE} *)") is not None,
        account_form=tree.css_first(_ACCOUNT_FIELDS) is not None,
        password_form=tree.css_first(f"input[type=password]:not({_ASIDE} *)") is not None,
        asks_for_scripts=any(re.search("(?i)javascript", node.text()) for node in tree.css("noscript"))
        or any(not node.text().strip() for node in tree.css("#app, #root, #__next, #__nuxt, app-root")),
    )
