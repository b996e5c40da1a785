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
    return list(_FLAGS)


def proxy(guard: Guard) -> ProxySettings:
    """Given this way, and not as a flag, it covers loopback addresses too."""
    return {"server": guard.url}
