"""Believing the forwarding headers of the admin's own proxies, and of nobody else."""

import socket
from collections.abc import Iterable
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from waitress.proxy_headers import proxy_headers_middleware

from kcportal.common.errors import Refused


def behind_proxies(application: WSGIApplication, proxies: Iterable[str]) -> WSGIApplication:
    """Wrap the application so that it believes these proxies.

    Waitress by itself compares the peer with one address, as text.
    """
    networks = [network for proxy in proxies for network in _networks(proxy.strip())]
    headers = {"x-forwarded-for", "x-forwarded-proto"}
    believing = proxy_headers_middleware(application, "*", trusted_proxy_headers=headers)
    doubting = proxy_headers_middleware(application)

    def by_peer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        peer = ip_address(environ["REMOTE_ADDR"])
        chosen: WSGIApplication = believing if any(peer in n for n in networks) else doubting
        return chosen(environ, start_response)

    return by_peer


def _networks(proxy: str) -> list[IPv4Network | IPv6Network]:
    try:
        if proxy == "*":
            return [ip_network("0.0.0.0/0")]
        if "/" in proxy:
            return [ip_network(proxy, strict=False)]
        return [ip_network(address[0]) for *_, address in socket.getaddrinfo(proxy, None)]
    except (ValueError, OSError) as error:
        raise Refused(
            f"KCPORTAL_TRUSTED_PROXY: “{proxy}” is no address, network or known host."
        ) from error
