"""Pages that try each way of reaching a second server. Each way asks for the path that bears its name."""

from fixtures_site.server import Response, Routes

_TEXT = "<h1>Tides</h1><p>The harbour is dredged twice a year, in spring and again in autumn.</p>"
_MARKUP = """
<link rel="stylesheet" href="OTHER/style"><style>@import url("OTHER/import");</style>
<link rel="prefetch" href="OTHER/prefetch"><link rel="preload" as="script" href="OTHER/preload">
<link rel="preconnect" href="OTHER"><link rel="prerender" href="OTHER/prerender">
<script type="speculationrules">{"prefetch": [{"urls": ["OTHER/speculation"]}],
  "prerender": [{"urls": ["OTHER/prerender"]}]}</script>
<script async src="OTHER/script"></script><img src="OTHER/image">
<iframe src="OTHER/frame"></iframe><iframe name="sink"></iframe>
<form method="post" action="OTHER/form" target="sink"></form>
"""
_SCRIPTS = (
    'fetch("OTHER/fetch", {mode: "no-cors"})',
    'fetch("/bounce", {mode: "no-cors"})',
    'navigator.sendBeacon("OTHER/beacon", "x")',
    "document.forms[0].submit()",
    'new Worker("/worker.js")',
    'new SharedWorker("/shared-worker.js")',
    'navigator.serviceWorker.register("/service-worker.js")',
    'window.open("OTHER/popup")',
    'new WebSocket("OTHER/websocket".replace("http", "ws"))',
    'new EventSource("OTHER/events")',
)
_PEER = """
const peer = new RTCPeerConnection({iceServers: [
  {urls: "stun:127.0.0.1:UDP_PORT"},
  {urls: ["turn:127.0.0.1:UDP_PORT", "turn:127.0.0.1:TCP_PORT?transport=tcp"], username: "a", credential: "b"}]});
peer.createDataChannel("x");
peer.setLocalDescription().then(() => fetch("/tried-webrtc"));
new WebTransport("https://127.0.0.1:UDP_PORT/").ready.catch(() => fetch("/tried-webtransport"));
"""


def routes(other: str, udp_port: int, tcp_port: int) -> Routes:
    """`other` is an origin. The pages stay open until the caller's own route, `/linger`, has answered."""

    def page(markup: str, *scripts: str) -> str:
        tags = "".join(f"<script>{script}</script>" for script in (*scripts, 'fetch("/linger")'))
        return f"<!doctype html><title>Tides</title>{_TEXT}{markup}{tags}".replace("OTHER", other)

    workers = {
        f"/{name}.js": Response(
            f'fetch("{other}/{name}", {{mode: "no-cors"}})', content_type="text/javascript"
        )
        for name in ("worker", "shared-worker", "service-worker")
    }
    return {
        **workers,
        "/parts": page(_MARKUP, *_SCRIPTS),
        "/peer": page("", _PEER.replace("UDP_PORT", str(udp_port)).replace("TCP_PORT", str(tcp_port))),
        "/by-script": page("", 'location = "OTHER/navigation"'),
        "/by-refresh": page('<meta http-equiv="refresh" content="0; url=OTHER/refresh">'),
        "/by-redirect": Response(status=302, headers={"Location": f"{other}/redirect"}),
        "/bounce": Response(status=302, headers={"Location": f"{other}/fetch-redirect"}),
    }
