"""The addresses of this machine at which students may be able to reach it."""

import ipaddress
import re
import socket

import psutil

# Containers, virtual machines and VPNs, under the names that Linux, macOS and Windows give their adapters.
_VIRTUAL_NAME = re.compile(
    r"(?i)^(docker|br-|veth|virbr|lx[cd]|cni|podman|vmnet|vmware|u?tun|tap|wg|ppp|ipsec|zt)"
    r"|vbox|virtualbox|vpn|wireguard|tailscale|zerotier"
)


def list_adapter_addresses() -> dict[str, str]:
    """Map each IPv4 address that is up, other than loopback, to its adapter's name. Physical networks come first."""
    statuses = psutil.net_if_stats()
    candidates = []
    for name, addresses in psutil.net_if_addrs().items():
        status = statuses.get(name) or statuses.get(name.partition(":")[0])  # an alias such as eth0:1 has no status
        if status is None or not status.isup:
            continue
        is_virtual = bool(_VIRTUAL_NAME.search(name)) or "pointopoint" in status.flags
        hosts = (ipaddress.ip_address(each.address) for each in addresses if each.family == socket.AF_INET)
        candidates += [(is_virtual or host.is_link_local, str(host), name) for host in hosts if not host.is_loopback]
    return {host: name for _, host, name in sorted(candidates, key=lambda candidate: candidate[0])}
