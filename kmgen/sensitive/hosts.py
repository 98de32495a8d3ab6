"""Finds the addresses and names of machines on private networks."""

from collections.abc import Iterator

from kmgen.sensitive.emails import EXAMPLE_DOMAIN
from kmgen.sensitive.text import ALPHANUMERIC, Hit, Text, compiled, tail, words

# Addresses and host names are both matched from a dot, so the regex engine can skip to it.
_AFTER_DOT = (
    r"\.(?:(?P<octets>\d{1,3}\.\d{1,3}\.\d{1,3})(?:/(?P<bits>\d\d?))?"
    r"|(?P<zone>internal|intranet|intra|corp|lan|local|home\.arpa)"
    r"(?P<domain>\.[a-z0-9-]{1,63}\.(?:com|net|org|io|dev|cloud|co\.uk|de|fr))?)(?!\w|\.\w|-[a-z])"
)
_IPV6 = r"(?i)(?<![\w:])fd[0-9a-f]{2}(?::[0-9a-f]{0,4}){1,6}:[0-9a-f]{1,4}(?![\w:])"
_VERSION = (
    r"(?i)(?:\b(?:versions?|ver|release|build|section|chapter|clause|oracle|sdk|driver|firmware"
    r"|windows|upgraded?|bump(?:ed)?|patch)\b(?:[^\w\n]{1,4}(?:to|from|is|\d[\d.]*)\b){0,3}[^\w\n]{0,4}"
    r"|\b(?:update|upgrade|bump|patch)e?[sd]? \S+ (?:to|from) |[=<>~]=|§ ?|\^|[a-z]-)$"
)
_COMMON_ADDRESS = (
    # Routers' defaults, and the examples that every manual uses.
    r"(?:192\.168\.[01]|10\.0\.[01]|172\.16\.0)\.(?:1|2|100|254)|10\.1\.2\.3|10\.10\.10\.10"
    # The same on every machine: the Android emulator, VirtualBox, Docker and Kubernetes.
    r"|10\.0\.2\.(?:2|15)|172\.1[78]\.0\.\d|10\.(?:96|43)\.0\.10?"
    r"|192\.168\.(?:49\.[12]|56\.1|65\.[12]|99\.100)"
)
_FIXED_HOSTS = (
    *("docker.internal", "containers.internal", "google.internal", "minikube.internal"),
    *("lima.internal", ".cluster.local", ".clusterset.local", ".svc.local"),
)
_GENERIC_HOSTS = ("cluster.local", "ec2.internal", "compute.internal")
# First words of file names, packages and attributes, such as `env.local` and `com.acme.internal`.
_CODE = words(
    "com org io net java jdk sun kotlin scala android androidx torch this self cls config "
    "options opts settings props ctx env threading asgiref module package pkg foo my"
)
_USED_AS_HOST = r"(?i)(?://|@|\b(?:ssh|ping|curl|dig|host|hostname|server|on|at|to)\W{1,4})$"


def find_hosts(text: Text) -> Iterator[Hit]:
    for match in compiled(_AFTER_DOT).finditer(text.raw):
        before = text.before(match.start(), 160)
        if match["octets"]:
            first = tail(before, ALPHANUMERIC + "._")
            lead = before[: len(before) - len(first)][-40:]
            address = f"{first}.{match['octets']}"
            if _is_private_host(address, match["bits"]) and not compiled(_VERSION).search(lead):
                yield Hit(match.start() - len(first), match.end("octets"), "private address")
        elif name := tail(before, ALPHANUMERIC + ".-_"):
            lead = before[: -len(name)][-16:]
            after = text.raw[match.end() : match.end() + 8]
            if _is_internal_host(name + match[0], lead, after):
                yield Hit(match.start() - len(name), match.end(), "internal host")


def find_ipv6_addresses(text: Text) -> Iterator[Hit]:
    for match in text.matches(("fd",), _IPV6):
        if "::" in match[0] or match[0].count(":") == 7:
            yield Hit(*match.span(), "private address")


def _is_private_host(address: str, bits: str | None) -> bool:
    parts = address.split(".")
    if len(parts) != 4 or not parts[0].isdigit() or compiled(_COMMON_ADDRESS).fullmatch(address):
        return False
    a, b, c, d = map(int, parts)
    if max(b, c) > 255 or not 0 < d < 255:
        return False
    if bits and 24 < int(bits) < 32 and d % 2 ** (32 - int(bits)) == 0:
        return False
    return (
        a == 10
        or (a == 172 and 16 <= b < 32)
        or (a == 192 and b == 168)
        or (a == 100 and 64 <= b < 128)
    )


def _is_internal_host(host: str, lead: str, after: str) -> bool:
    if (
        not compiled(r"[a-z0-9][a-z0-9.-]*").fullmatch(host)
        or host.endswith(_FIXED_HOSTS)
        or host in _GENERIC_HOSTS
        or host.endswith(".company.com")
        or host.startswith(("my-", "myapp.", "example."))
        or lead.endswith(("$", "{", "<"))
        or compiled(EXAMPLE_DOMAIN).search(host)
    ):
        return False
    if lead.endswith(("//", "@")):
        return True
    if host.partition(".")[0] in _CODE or after.startswith(("(", "[", " =", " import")):
        return False
    if lead.endswith(("/", "\\")) and host.count(".") == 1:
        return False
    if not host.endswith(".local"):
        return not lead.endswith(("import ", "package ", "not ", "if "))
    # Many files and settings end in ".local" too.
    has_port = bool(compiled(r":(?:\d{3}|80|22)").match(after))
    is_numbered = any(map(str.isdigit, host))
    is_nested = host.endswith(".corp.local")
    return (
        has_port
        or is_numbered
        or is_nested
        or (bool(compiled(_USED_AS_HOST).search(lead)) and (" to " not in lead or "-" in host))
    )
