"""Synonyms for common software terms."""

_TABLE = """
    delete remove drop erase; create make generate; show display print view list see;
    get fetch retrieve grab obtain; find search locate lookup; change modify alter update edit;
    run execute invoke; start launch; stop kill terminate abort cancel; exit quit;
    check verify validate; enable activate; disable deactivate; hide suppress silence;
    convert transform; replace substitute; swap exchange switch; combine merge join concatenate;
    copy duplicate clone; undo revert rollback; skip ignore exclude omit; choose pick select;
    save store persist; wait sleep pause delay; sort order; count number; compute calculate;
    jump go navigate move; add append insert; prevent avoid block; allow permit;
    error exception failure crash; bug fault defect; slow latency performance; fast quick speed;
    big large huge; small tiny; many multiple several; previous last prior; empty blank;
    maximum max biggest largest; minimum min smallest; folder directory dir;
    setting option config configuration preference; argument parameter param arg; flag option;
    function method; package library dependency module; text string; list array;
    dictionary dict hash map; item element entry; field attribute property; row record;
    shortcut keybinding hotkey; terminal shell console cli; server host machine;
    url link address; image picture; password credential secret; permission privilege;
    login signin authentication; database db; repository repo; documentation docs manual help;
    memory ram; javascript js; typescript ts; postgres postgresql pg psql; kubernetes k8s;
    mac macos osx; go golang; regex regexp; application app program
"""
_GROUPS = [group.split() for group in _TABLE.split(";")]


def synonyms(word: str) -> list[str]:
    forms = {word, word.removesuffix("s")}
    groups = (group for group in _GROUPS if forms.intersection(group))
    return sorted({each for group in groups for each in group} - forms)
