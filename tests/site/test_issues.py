import re

from tests.site.test_pages import article

SHOP = "https://github.com/acme/shop/issues"
TRACKER = "tracker.example.com/browse/PAY-7"
CASES = {
    "issue: 42": [(f"{SHOP}/42", "#42")],
    'github-issue: "#7"\ngit: {issue: 7}': [(f"{SHOP}/7", "#7")],
    "git:\n  issue: 8": [(f"{SHOP}/8", "#8")],
    f"issues: [acme/api#3, 'https://{TRACKER}', PAY-9]": [
        ("https://github.com/acme/api/issues/3", "acme/api#3"),
        (f"https://{TRACKER}", TRACKER),
        ("", "PAY-9"),
    ],
    "issue: [null, The queue stalls, 'javascript:alert(1)', 0]": [],
    "issue: 'https://example.com/\"><b>'": [
        ("https://example.com/&#34;&gt;&lt;b&gt;", "example.com/&#34;&gt;&lt;b&gt;")
    ],
}


def test_a_notes_issues_are_links(repo):
    repo.git("remote", "add", "origin", "https://github.com/acme/shop.git")
    for number, fields in enumerate(CASES):
        repo.write(f"knowledge/lessons-learned/n{number}.md", f"---\n{fields}\n---\n# N{number}\n")
    repo.kmgen("build")
    for number, expected in enumerate(CASES.values()):
        row = re.search(r"<dt>Issues?</dt>(.*?)</dd>", article(repo, f"lessons-learned/n{number}"))
        found = re.findall(r'<div>(?:<a href="(.*?)">)?([^<]+)', row[1]) if row else []
        assert found == expected
