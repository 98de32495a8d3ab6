"""Vendor token formats, other than those that detect-secrets finds (see `detectors`).

Lengths are mostly lower bounds, because vendors lengthen their tokens without notice. Keys that
are meant to be public, such as Stripe's `pk_live_`, are left out.
"""

ALNUM = "[A-Za-z0-9]"
LOWER = "[a-z0-9]"
UPPER = "[A-Z0-9]"
HEX = "[0-9a-fA-F]"
URL64 = r"[\w-]"
BASE64 = "[A-Za-z0-9+/]"
ANY64 = r"[\w+/=-]"
DOTTED = r"(?:\.[\w-]{2,}){0,8}"
UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"

# Label, prefixes, and the pattern of what follows a prefix.
PREFIXED = (
    # Code hosts and CI
    ("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", ALNUM + "{30,}"),
    ("GitHub token", "ghs_", r"\d+_eyJ[\w-]{10,}" + DOTTED),
    ("GitHub token", "github_pat_", r"\w{20}(?>\w|\\_){30,}+"),
    (
        "GitLab token",
        "glpat- gldt- glrt- glrtr- glft- glptt- glcbt- glimt- glagent- gloas- glsoat- glffct- "
        "glwt- GR1348941",
        URL64 + r"{20,}(?:\.[0-9a-z]{2}\.?[0-9a-z]{7,9})?",
    ),
    ("Bitbucket token", "ATBB BBDC-", ANY64 + "{24,}"),
    ("Atlassian token", "ATATT ATCTT", ANY64 + "{40,}"),
    ("Sourcegraph or Segment token", "sgp_", r"\w{40,}"),
    ("CircleCI token", "CCIPAT_ CCIPRJ_", r"\w{40,}"),
    ("Buildkite token", "bkua_ bkaa_ bkar_ bkct_ bkpt_ bkpat_ bkps_", URL64 + "{40,}" + DOTTED),
    ("Harness token", "pat. sat.", r"[\w-]{22}\.\w{24}\.\w{20,}"),
    ("SonarQube token", "squ_ sqp_ sqa_ sqco_", ALNUM + "{40,}"),
    ("Snyk token", "snyk_uat. snyk_sat.", URL64 + "{8,}" + DOTTED),
    ("Octopus Deploy key", "API-", UPPER + "{26,34}"),
    # Clouds and hosting
    ("AWS session token", "IQoJb3JpZ2lu FwoGZXIvYXdz FQoGZXIvYXdz", BASE64 + "{80,}=*"),
    ("Amazon Bedrock key", "ABSK bedrock-api-key-", BASE64 + "{80,}=*"),
    ("Amazon MWS token", "amzn.mws.", UUID),
    ("Google API key", "AIza", URL64 + "{35,}"),
    ("Google API key", "AQ.Ab8", URL64 + "{40,}"),
    ("Google OAuth secret", "GOCSPX-", URL64 + "{24,}"),
    ("Google OAuth token", "ya29.", r"(?:[a-z]\.)?[\w-]{30,}" + DOTTED),
    ("Google refresh token", "1//0", URL64 + "{40,}"),
    ("Firebase server key", "APA91b", URL64 + "{100,}"),
    ("Alibaba Cloud key", "LTAI", ALNUM + "{16,24}"),
    ("Tencent Cloud key", "AKID", ALNUM + "{32}"),
    ("Yandex Cloud key", "AQVN y0_", URL64 + "{35,}"),
    ("DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", ALNUM + "{60,}"),
    ("Cloudflare token", "cfut_ cfat_ cfk_", ALNUM + "{40,}"),
    ("Cloudflare origin key", "v1.0-", HEX + "{24}-" + HEX + "{100,}"),
    ("Heroku key", "HRKU-", URL64 + "{36,}"),
    ("Vercel token", "vcp_ vci_ vca_ vcr_ vck_", URL64 + "{24,}"),
    ("Vercel Blob token", "vercel_blob_rw_", r"\w{30,}"),
    ("Netlify token", "nfp_ nfc_ nfo_ nfu_ nfb_", ALNUM + "{36,}"),
    ("Fly.io token", "fo1_ fm1a_ fm1r_ fm2_", ANY64 + "{40,}"),
    ("Render key", "rnd_", ALNUM + "{24,}"),
    ("Deno token", "ddp_ ddo_", ALNUM + "{36,}"),
    ("Scalingo token", "tk-us-", URL64 + "{48,}"),
    ("UpCloud token", "ucat_", ALNUM + "{24,}"),
    ("Tailscale key", "tskey-", URL64 + "{20,}"),
    ("OpenShift token", "sha256~", URL64 + "{43}"),
    ("Docker Swarm token", "SWMTKN-1- SWMKEY-1-", ANY64 + "{40,}"),
    ("Pulumi token", "pul-", ALNUM + "{40}"),
    # Secret stores
    ("Vault token", "hvs. hvb. hvr.", URL64 + "{24,}"),
    ("Vault token", "s.", r"(?<![.'’/]s.)(?=\w{0,23}\d)" + ALNUM + r"{24}(?![\w(])"),
    (
        "Doppler token",
        "dp.pt. dp.st. dp.sa. dp.ct. dp.scim. dp.audit.",
        r"(?:[\w-]{2,35}\.)?\w{40,}",
    ),
    ("1Password token", "ops_eyJ", ANY64 + "{40,}"),
    ("1Password secret key", "A3-", UPPER + "{6}(?:-" + UPPER + "{5,11}){4,5}"),
    ("age secret key", "AGE-SECRET-KEY-1", UPPER + "{50,}"),
    # Data
    ("Supabase key", "sbp_ sb_secret_", URL64 + "{30,}"),
    ("PlanetScale token", "pscale_tkn_ pscale_pw_ pscale_oauth_", r"[\w=.-]{31,}[\w=-]"),
    ("Neon key", "napi_", ALNUM + "{48,}"),
    ("Neon password", "npg_", ALNUM + "{12,}"),
    ("Aiven password", "AVNS_", URL64 + "{16,}"),
    ("Databricks token", "dapi dose", HEX + r"{32}(?:-\d)?"),
    ("MongoDB Atlas secret", "mdb_sa_sk_", URL64 + "{40,}"),
    ("CockroachDB key", "CCDB1_", r"\w{60,}"),
    ("DataStax token", "AstraCS:", ALNUM + r"{20,}(?::\w+)?"),
    ("Elastic Cloud key", "essu_", ANY64 + "{60,}"),
    ("Prefect key", "pnu_ pnb_", ALNUM + "{36,}"),
    # AI providers
    ("Anthropic key", "sk-ant-", URL64 + "{32,}"),
    ("OpenAI key", "sk-proj- sk-svcacct- sk-admin- sk-None-", URL64 + "{32,}"),
    ("OpenRouter key", "sk-or-", URL64 + "{40,}"),
    ("Langfuse key", "sk-lf-", UUID),
    ("OpenAI-style key", "sk-", r"(?:[a-z]{2,12}-[\w-]{40,}|[A-Za-z0-9]{20}[\w-]*)"),
    ("Hugging Face token", "hf_ api_org_", ALNUM + "{30,}"),
    ("Groq key", "gsk_", ALNUM + "{40,}"),
    ("xAI key", "xai-", URL64 + "{60,}"),
    ("Perplexity key", "pplx-", ALNUM + "{40,}"),
    ("Replicate token", "r8_", ALNUM + "{35,}"),
    ("Cerebras key", "csk-", ALNUM + "{40,}"),
    ("Fireworks key", "fw_", ALNUM + "{22,}"),
    ("Together AI key", "tgp_v1_", URL64 + "{40,}"),
    ("NVIDIA key", "nvapi-", URL64 + "{50,}"),
    ("Pinecone key", "pcsk_", r"\w{50,}"),
    ("LangSmith key", "lsv2_pt_ lsv2_sk_", r"\w{32,}"),
    ("LlamaCloud key", "llx-", ALNUM + "{40,}"),
    ("Weights & Biases key", "wandb_v1_", r"\w{60,}"),
    ("RunPod key", "rpa_", ALNUM + "{30,}"),
    ("Tavily key", "tvly- tvly-dev- tvly-prod-", ALNUM + "{28,}"),
    ("Firecrawl key", "fc-", HEX + "{32}"),
    ("Jina key", "jina_", URL64 + "{50,}"),
    ("Voyage key", "pa-", URL64 + "{43}"),
    ("Anyscale key", "esecret_", ALNUM + "{20,}"),
    ("Apify token", "apify_api_", ALNUM + "{30,}"),
    ("API secret key", "sk_ sk_car_", ALNUM + "{20,}"),
    # Package registries
    ("npm token", "npm_", ALNUM + "{36,}"),
    ("PyPI token", "pypi-", URL64 + "{50,}"),
    ("RubyGems key", "rubygems_", ALNUM + "{48,}"),
    ("crates.io token", "cio", ALNUM + "{32}"),
    ("NuGet key", "oy2", LOWER + "{43}"),
    ("Docker Hub token", "dckr_pat_ dckr_oat_", URL64 + "{24,}"),
    ("Artifactory token", "AKCp cmVmdGtu", ALNUM + "{50,}"),
    ("Clojars token", "CLOJARS_", ALNUM + "{60,}"),
    ("Cloudsmith key", "csa_", ALNUM + "{36,}"),
    ("JSR token", "jsrp_ jsrw_ jsrd_", ALNUM + "{30,}"),
    # Chat and mail
    (
        "Slack token",
        "xoxb- xoxp- xoxa- xoxr- xoxs- xoxo- xoxc- xoxe- xoxe.xoxb- xoxe.xoxp- xapp- xwfp-",
        URL64 + "{20,}",
    ),
    ("Slack cookie", "xoxd-", r"[\w%+/=-]{40,}"),
    (
        "Slack webhook",
        "hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/",
        r"(?:\w{1,24}/){2,3}\w{20,}",
    ),
    (
        "Discord webhook",
        "discord.com/api/webhooks/ discordapp.com/api/webhooks/",
        r"\d{15,22}/[\w-]{40,}",
    ),
    ("Teams webhook", "webhook.office.com/webhookb2/", r"[\w@/-]{80,}"),
    ("Zapier webhook", "hooks.zapier.com/hooks/catch/", r"\d{4,12}/\w{6,}"),
    ("Matrix token", "syt_", r"\w{30,}"),
    ("Twilio key", "SK", HEX + "{32}"),
    ("Twilio token", "AC", HEX + "{32}:" + HEX + "{32}"),
    ("Mailgun key", "key-", r"(?<![-_/]key-)[a-z0-9]{32}(?!\.\w)"),
    ("Brevo key", "xkeysib- xsmtpsib-", URL64 + "{64,}"),
    ("Resend key", "re_", ALNUM + "{8}_" + ALNUM + "{20,}"),
    ("MailerSend token", "mlsn.", ALNUM + "{30,}"),
    ("Facebook token", "EAA", ALNUM + "{80,}"),
    ("X bearer token", "A" * 21, r"[A-Za-z0-9]{4,20}(?=[\w]{0,80}%)[\w%]{50,}"),
    # Payments and shops
    ("Stripe key", "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_", ALNUM + "{20,}"),
    ("Webhook signing secret", "whsec_", BASE64 + "{24,}=*"),
    ("Square token", "sq0atp- sq0atb- sq0csb-", URL64 + "{22,}"),
    ("Square token", "EAAA", URL64 + "{56,}"),
    ("Square secret", "sq0csp-", URL64 + "{44,}"),  # Longer than the stock detector matches.
    ("Braintree token", "access_token$production$ access_token$sandbox$", r"\w{16}\$\w{32}"),
    ("Shopify token", "shpat_ shpca_ shppa_ shpss_ shptka_", ALNUM + "{32,}"),
    ("Razorpay key", "rzp_live_", ALNUM + "{14,}"),
    ("Paddle key", "pdl_live_apikey_ pdl_sdbx_apikey_", r"\w{40,}"),
    ("Plaid token", "access-production- access-development- access-sandbox-", UUID),
    ("Flutterwave key", "FLWSECK- FLWSECK_TEST-", ALNUM + "{32}-X"),
    ("Mercado Pago token", "APP_USR-", r"\d{10,20}-\d{6}-\w{32}-\d+"),
    ("Xendit key", "xnd_production_ xnd_development_", ALNUM + "{40,}"),
    ("Polar token", "polar_at_ polar_oat_ polar_pat_", URL64 + "{30,}"),
    ("Shippo token", "shippo_live_ shippo_test_", ALNUM + "{40}"),
    ("EasyPost key", "EZAK EZTK", ALNUM + "{54}"),
    ("Duffel token", "duffel_live_ duffel_test_", ANY64 + "{43,}"),
    # Monitoring
    ("Sentry token", "sntrys_ sntryu_ sntrya_ sntryi_", ANY64 + "{40,}"),
    ("Grafana token", "glsa_ glc_ eyJrIjoi", ANY64 + "{32,}"),
    ("New Relic key", "NRAK- NRAA- NRII- NRIQ-", URL64 + "{25,}"),
    ("Dynatrace token", "dt0c01. dt0s01. dt0s02. dt0s16.", r"\w{8,24}\.\w{64}"),
    ("PostHog key", "phx_ phs_", URL64 + "{40,}"),
    ("Honeycomb key", "hcaik_ hcxik_ hcamk_", ALNUM + "{26,}"),
    ("Axiom token", "xaat- xapt-", UUID),
    # Work tools
    ("Notion token", "ntn_ secret_", ALNUM + "{40,}"),
    ("Linear key", "lin_api_ lin_oauth_", ALNUM + "{32,}"),
    ("Figma token", "figd_ figu_", URL64 + "{38,}"),
    ("Airtable token", "pat", ALNUM + r"{14}\." + ALNUM + "{64}"),
    ("Postman key", "PMAK-", URL64 + "{50,}"),
    ("HubSpot token", "pat-na1- pat-na2- pat-eu1-", UUID),
    ("Dropbox token", "sl. sl.u.", URL64 + "{100,}"),
    ("Contentful token", "CFPAT-", URL64 + "{40,}"),
    ("Typeform token", "tfp_", r"\w{40,}"),
    ("ReadMe key", "rdme_", ALNUM + "{70,}"),
    ("Adobe secret", "p8e-", URL64 + "{32}"),
    ("Canva secret", "cnvca", URL64 + "{50,}"),
    ("Frame.io token", "fio-u-", ANY64 + "{64,}"),
    ("Mapbox secret token", "sk.eyJ", r"[\w-]{20,}\.[\w-]{20,}"),
    ("WakaTime key", "waka_", URL64 + "{36,}"),
    ("Pinterest token", "pina_", ALNUM + "{40,}"),
    # Any vendor
    (
        "private key in base64",
        "LS0tLS1CRUdJTi",
        r"\w{0,24}(?:UFJJVkFURS|BSSVZBVEUg|QUklWQVRF)" + BASE64 + "{60,}=*",
    ),
    (
        "API key",
        "pat_ api_ apikey_ live_ prod_ production_ sec_",
        r"(?<!(?:pk|cs|ub)_live_)(?<!pk_prod_)(?=[0-9a-z]{0,40}[A-Z])(?=[0-9A-Z]{0,40}[a-z])"
        + ALNUM
        + "{28,}",
    ),
    ("JSON Web Token", "eyJ", r"[\w-]{8,}+=*\.[\w-]{8,}+=*\.[\w-]{16,}" + DOTTED),
)

# Tokens with no prefix. Label, the pattern before a marker, the marker, and the pattern after it.
MARKED = (
    ("Terraform token", ALNUM + "{14}", ".atlasv1.", r"[\w=-]{60,}"),
    ("Azure client secret", r"[\w~.-]{3}\d", "Q~", r"[\w~.-]{30,33}[\w~-]"),
    ("Azure key", ALNUM + "{52}", "JQQJ99", ALNUM + "{18,}=*"),
    ("Telegram bot token", r"(?:bot)?\d{8,10}", ":", r"(?![0-9a-z-]{35})[\w-]{35}"),
    ("Discord bot token", r"[MNO][\w-]{23,27}", ".", r"[\w-]{6}\.[\w-]{27,}"),
    ("Salesforce token", "00D" + ALNUM + "{12,15}", "!", r"[\w.]{80,}"),
    ("New Relic key", ALNUM + "{36}", "NRAL", ""),
    ("MaxMind key", ALNUM + "{6}_" + ALNUM + "{29}", "_mmk", ""),
)
