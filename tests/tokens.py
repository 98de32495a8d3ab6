"""Fake tokens, built at run time so that no scanner finds one in this repository.

In a shape, `<a36>` stands for 36 random characters of the alphabet `a`.
"""

import base64
import random
import re
import string
import textwrap

ALPHABETS = {
    "a": string.ascii_letters + string.digits,
    "A": string.ascii_uppercase + string.digits,
    "b": string.ascii_letters + string.digits + "+/",
    "c": string.ascii_letters,
    "d": string.digits,
    "h": "0123456789abcdef",
    "l": string.ascii_lowercase + string.digits,
    "p": string.ascii_letters + string.digits + "!#%&*+-=?@^_",
    "u": string.ascii_letters + string.digits + "-_",
    "Z": string.ascii_uppercase + "234567",
}
UUID = "<h8>-<h4>-4<h3>-a<h3>-<h12>"
JWT = "eyJ<a33>.eyJ<u120>.<u42><a1>"

# Tokens that are recognizable by their format.
VENDOR_SHAPES = textwrap.dedent(f"""
    ghp_<a36> gho_<a36> ghu_<a36> ghs_<a36> ghr_<a76> ghs_<d7>_{JWT} github_pat_11<A20>_<a59>
    glpat-<u20> glpat-<u34>.01.<l9> glrt-t1_<u20> gldt-<u20> glptt-<h40> glcbt-<h2>_<u20>
    ATBB<a24><A8> ATATT3xFfGF0<u171>=<A8> sgp_<h16>_<h40> CCIPAT_<a22>_<h40> bkua_<h40> squ_<h40>
    AKIA<Z16> ASIA<Z16> ABSK<b128> IQoJb3JpZ2lu<b300> AIza<u35> GOCSPX-<u28> ya29.a0<u160>
    1//0g<u100> AccountKey=<b86>== <a3>8Q~<a34> <a52>JQQJ99B<a17>AAA<a6> LTAI<a20> AKID<a32>
    dop_v1_<h64> cfut_<a40><h8> HRKU-AA<u58> vcp_<a56> nfp_<a36> fm2_<b200> fo1_<u43> rnd_<a28>
    tskey-auth-<a12>CNTRL-<a32> sha256~<u43> pul-<h40> <a14>.atlasv1.<a67> hvs.<u95> dp.pt.<a43>
    dp.st.prd.<a43> ops_eyJ<b260> AGE-SECRET-KEY-1<A58> sbp_<h40> sb_secret_<u31> pscale_pw_<u43>
    napi_<l64> dapi<h32> AVNS_<u19> sk-ant-api03-<u93>AA sk-ant-admin01-<u93>AA sk-<a48>
    sk-proj-<u74>T3BlbkFJ<u74> sk-svcacct-<u156> sk-<a20>T3BlbkFJ<a20> sk-or-v1-<h64> sk-<h32>
    hf_<c34> gsk_<a52> xai-<a80> pplx-<a48> r8_<a37> csk-<l48> nvapi-<u64> pcsk_<a6>_<a63>
    lsv2_pt_<h32>_<h10> tvly-dev-<a32> sk_<h48> npm_<a36> pypi-AgEIcHlwaS5vcmc<u150>
    rubygems_<h48> cio<a32> oy2<l43> dckr_pat_<u27> AKCp8<a68> CLOJARS_<h60>
    xoxb-<d12>-<d13>-<a24> xoxp-<d12>-<d12>-<d13>-<h32> xapp-1-A<A10>-<d13>-<h64>
    hooks.slack.com/services/T<A10>/B<A10>/<a24> discord.com/api/webhooks/<d18>/<u68>
    M<a25>.<u6>.<u38> <d10>:AA<u33> SK<h32> SG.<u22>.<u43> key-<h32> <h32>-us14
    xkeysib-<h64>-<a16> re_<a8>_<a24> EAA<a180> sk_live_<a24> sk_live_51<a97> rk_live_<a99>
    sk_test_<a24> whsec_<a32> sq0atp-<u22> sq0csp-<u43> EAAA<u60> shpat_<h32> shpss_<h32>
    access_token$production$<l16>$<h32> sntrys_eyJ<b120>_<b43> sntryu_<h64> glsa_<a32>_<h8>
    glc_<b100> NRAK-<A27> dt0c01.<A24>.<A64> phx_<a47> ntn_<d11><a35> secret_<a43> lin_api_<a40>
    figd_<u40> pat<a14>.<h64> PMAK-<h24>-<h34> pat-na1-{UUID} sl.<u136> CFPAT-<u43> {JWT}
    LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVkt<b200>
""").split()

CONTEXTS = {
    "alone": "{}",
    "prose": "It failed until we sent {} instead.",
    "sentence end": "So we used {}.",
    "inline code": "Use `{}` here.",
    "bold": "**{}**",
    "fence": "```sh\nexport VALUE={}\n```",
    "call": 'client = connect("{}", retries=3)',
    "json": '{{"value":"{}","next":1}}',
    "escaped": '"first\\n{}\\n"',
    "table": "| a | b |\n|---|---|\n| staging |{}|",
    "front matter": "---\ntitle: Rotate\nnote: {}\n---",
    "comment": "<!-- {} -->",
    "query": "https://api.acme.io/v1/items?value={}&page=2",
    "other script": "İİ 日本語{}です",
}

# Secrets that are recognizable only by their context, as (text, shape).
NAMED_SECRETS = [
    ("aws_secret_access_key = {}", "<b40>"),
    ("export AWS_SECRET_ACCESS_KEY={}", "<b40>"),
    ('"SecretAccessKey": "{}",', "<b40>"),
    ("DD_API_KEY={}", "<h32>"),
    ("ALGOLIA_KEY={}", "<h32>"),
    ("HEROKU_API_KEY={}", UUID),
    ("TWILIO_AUTH_TOKEN: {}", "<h32>"),
    ("const apiKey = '{}';", "<a32>"),
    ('api_key: str = "{}"', "<a32>"),
    ("client_secret: {}", "<u40>"),
    ("secret_key_base: {}", "<h128>"),
    ("token: {}", "<h40>"),
    ("//registry.npmjs.org/:_authToken={}", UUID),
    ("PGPASSWORD={} psql", "<a16>"),
    ("DB_PASS={}", "<a14>"),
    ('password = "{}"', "<p16>"),
    ("password: {}", "<l16>"),
    ("**Password:** `{}`", "Winter<d4>!"),
    ("Server=db;User Id=sa;Password={};Encrypt=true", "<a16>"),
    ("<password>{}</password>", "<a16>"),
    ('setPassword("{}")', "<a16>"),
    ("- name: DB_PASSWORD\n  value: {}", "<a20>"),
    ("deploy --token {} --yes", "<h40>"),
    ("mysql -u root -p{} shop", "<a14>"),
    ("curl -u deploy:{} https://acme.io", "<a20>"),
    ("CREATE USER app IDENTIFIED BY '{}';", "<a16>"),
    ("https://acme.io/v1?api_key={}&page=2", "<a32>"),
    ("https://a.blob.core.windows.net/c?sv=2024&sig={}", "<a43>%3D"),
    ("postgres://app:{}@db.acme.io:5432/shop", "<a16>"),
    ("redis://:{}@cache.acme.io", "<h32>"),
    ("mongodb+srv://app:{}@c0.mongodb.net", "<a6>@<a8>"),
    ("https://{}@git.acme.io/shop.git", "<h40>"),
    ('curl -H "Authorization: Bearer {}"', "<u40>"),
    ("Authorization: Token {}", "<h40>"),
    ("Authorization: Basic {}", "<b32>"),
    ("Cookie: theme=dark; sessionid={}; x=1", "<l32>"),
    ("API_KEY_MISTRAL={}", "<a32>"),
    ("X-Api-Key: {}", "<a32>"),
    ("The password is {}.", "<a14>"),
    ("The password for the staging database is `{}`.", "Tr<d1>ub<d1>dor&<d1>"),
    ("Our API key was {}, since rotated.", "<h32>"),
    ("Sign in with the token `{}`.", "<a32>"),
    ("| API key | {} |", "<a32>"),
    ("| User | Password |\n|---|---|\n| app | `{}` |", "<a14>"),
]


def make(shape, seed=0):
    rng = random.Random(f"{shape} {seed}")
    return re.sub(
        r"<(\w)(\d+)>", lambda part: "".join(rng.choices(ALPHABETS[part[1]], k=int(part[2]))), shape
    )


def github_token(seed=0):
    return make("ghp_<a36>", seed)


def aws_key(seed=0):
    return make("AKIA<Z16>", seed)


def private_key(kind="RSA ", seed=0):
    body = textwrap.fill(base64.b64encode(random.Random(seed).randbytes(293)).decode(), 64)
    name = kind + "PRIVATE KEY"
    return f"-----BEGIN {name}-----\n{body}\n-----END {name}-----"


def planted(seeds):
    """Yield every kind of secret in every context, as (shape, text, secret)."""
    places = [(place, shape) for shape in VENDOR_SHAPES for place in CONTEXTS.values()]
    for seed in range(seeds):
        for number, (place, shape) in enumerate(places + NAMED_SECRETS * len(CONTEXTS)):
            secret = make(shape, (seed, number))
            yield shape if shape in VENDOR_SHAPES else place, place.format(secret), secret
