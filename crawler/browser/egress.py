"""The launch options that keep all of Chromium's traffic on the guard."""

from playwright.async_api import ProxySettings

from crawler.net.proxy import Guard

_FLAGS = (
    # Nothing may leave except through the proxy: no look-ups of Chromium's own, and no UDP.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--block-new-web-contents",
)


def flags(guard: Guard) -> list[str]:
    return [*_FLAGS, f"--ignore-certificate-errors-spki-list={guard.voucher.stand_in.fingerprint}"]


def proxy(guard: Guard) -> ProxySettings:
    """Without that rule, Chromium would go straight to loopback and link-local addresses."""
    return {"server": guard.browser_url, "bypass": "<-loopback>"}
