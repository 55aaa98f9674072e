"""The address by which other phones can reach this server. It is never localhost."""

import re
from ipaddress import IPv4Address, ip_address
from urllib.parse import urlsplit

from flask import request, url_for

from scorekeeper.web.settings import settings

# Adapters of containers, virtual machines and VPNs, which a phone on the Wi-Fi is not on.
_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|vmnet|vbox|lxc|lxd|cni|podman|bridge|tun|tap|utun|wg|zt|ppp)"
    r"|virtual(?! adapter)|vmware|hyper-v|vpn|tailscale|wireguard|zerotier",
    re.IGNORECASE,
)
_WIRELESS = re.compile(r"^(wl|en0$)|wi-?fi|wireless|802\.11", re.IGNORECASE)
_LOCAL_PATH = re.compile(r"/(?![/\\])[^\x00-\x1f\x7f\\]*")


def network_addresses() -> list[str]:
    """List this machine's IPv4 addresses, the likeliest first. Nothing is connected to."""
    import ifaddr  # not at the top, where the pocket edition's start would pay for it

    found = []
    for adapter in ifaddr.get_adapters():
        for ip in adapter.ips:
            address = IPv4Address(ip.ip) if isinstance(ip.ip, str) else None
            if address and not (address.is_loopback or address.is_link_local):
                rank = (
                    bool(_VIRTUAL.search(adapter.nice_name)),
                    not _WIRELESS.search(adapter.nice_name),
                    not str(address).startswith("192.168."),
                )
                found.append((rank, str(address)))
    return list(dict.fromkeys(address for _rank, address in sorted(found)))


def is_only_ours(host: str) -> bool:
    """Whether the name means "this machine", and so on a phone would mean the phone."""
    host = host.lower().rstrip(".")
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def origin(host: str, port: int) -> str:
    host = f"[{host}]" if ":" in host else host
    return f"http://{host}" if port == 80 else f"http://{host}:{port}"


def listening_origins(host: str, port: int) -> list[str]:
    """List where phones find a server that listens on `host`. It is empty if they cannot."""
    if host in ("0.0.0.0", "::"):
        return [origin(address, port) for address in network_addresses()]
    return [] if is_only_ours(host) else [origin(host, port)]


def phone_origins() -> list[str]:
    """List the schemes and hosts that a link for another phone may have, the likeliest first.

    There may be none.
    """
    if public_url := settings().public_url:
        return [public_url.removesuffix(settings().subpath)]
    asked = urlsplit(request.host_url)
    if asked.hostname and not is_only_ours(asked.hostname):
        return [request.host_url.rstrip("/")]
    if request.is_secure:
        # A proxy has kept the real host to itself. Our own addresses would bypass its HTTPS.
        return []
    return listening_origins(settings().host, settings().port)


def likeliest_origin() -> str:
    """Return the scheme and host for a link to pass on, or failing any, this request's own."""
    return next(iter(phone_origins()), request.host_url.rstrip("/"))


def chosen_origin(origins: list[str], picked: str | None) -> str | None:
    """Return the origin that was picked, or else the likeliest."""
    return picked if picked in origins else next(iter(origins), None)


def local_or_home(target: str | None) -> str:
    """Return `target` if it is a page of this site, and otherwise Home."""
    return target if target and _LOCAL_PATH.fullmatch(target) else url_for("site.home")
