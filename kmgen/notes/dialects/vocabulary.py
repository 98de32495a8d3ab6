"""The words that records use, as data. To teach kmgen a language, add to these tables.

Entries are compared after `fold`, so case, accents and punctuation don't matter.
"""

import functools
import re
import unicodedata

FIRST_CJK = "\u2e80"
"""Chinese, Japanese and Korean start here. Their words need no spaces around them."""

_FOLDED_ASCII = re.sub(rb"[^a-z0-9]", b" ", bytes(range(256)).lower())


@functools.lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Lowercase text, strip accents, emphasis, emoji and punctuation, and collapse spaces."""
    if text.isascii():
        return b" ".join(text.encode().translate(_FOLDED_ASCII).split()).decode()
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", bare).casefold()))


@functools.lru_cache(maxsize=1024)
def uncamel(name: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", name)


def word_table(**meanings: str) -> dict[str, str]:
    """Map each comma-separated word to its meaning."""
    return {
        word: meaning
        for meaning, words in meanings.items()
        for word in (each.strip() for each in _fold_list(words).split(","))
    }


def _fold_list(words: str) -> str:
    # One pass over a whole list is several times quicker to import than one for each word.
    return fold.__wrapped__(words.replace(",", " 0 ")).replace(" 0 ", ",")


ROLES = ("deciders", "approvers", "owners")
PEOPLE = ("author", *ROLES)
"""The fields that name people."""

LABELS = word_table(
    status="""status, state, adr status, decision status, current status, rfc status,
        proposal status, statut, état, estado,
        estatus, situação, stato, zustand, tila, stan, stav, staða, durum, állapot, statuss,
        durumu, stato della decisione, estado de la decisión, status da decisão, статус,
        состояние, стан, κατάσταση, trạng thái, статус решения, 状态, 狀態, 当前状态, 决策状态,
        ステータス, 状態, 状況, 상태, 決定状況, ステイタス, 진행 상태""",
    accepted_on="""date accepted, accepted, accepted on, accepted date, accepted at,
        approval date, date approved, approved on, approved date, acceptance date, adopted on,
        angenommen am, akzeptiert am, beschlossen am, fecha de aprobación, fecha de aceptación,
        data de aprovação, дата принятия, 承認日, 승인일, 採用日, 採択日""",
    date="""date, decision date, date decided, decided, decided on, date of decision, datum,
        entscheidungsdatum, date de décision, date de la décision, fecha, fecha de decisión, data,
        data da decisão, dato, päivämäärä, päiväys, pvm, tarih, entschieden am,
        fecha de la decisión, data de decisão, data della decisione, besluitdatum, beslutsdatum,
        beslutningsdato, data decyzji, ngày, дата, ημερομηνία, дата решения, 日付, 日時, 決定日,
        日期, 时间, 决策日期, 날짜, 일자, 결정일, 决定日期, 决策时间, 決策日期, 決定日時, 일시""",
    created="""created, created date, created on, created at, date created, creation date,
        written, date started, start date, date proposed, proposed on, proposed date, published,
        pubdate, erstellt, erstellt am, créé le, date de création, creado, fecha de creación,
        criado em, data de criação, erstellungsdatum, data di creazione, aangemaakt, skapad,
        opprettet, oprettet, data utworzenia, создано, дата создания, 作成日, 创建日期, 创建时间,
        작성일, 起票日, 提案日, 작성 일자, date documented""",
    author="""author, authors, author s, autor, autoren, autorin, verfasser, auteur, auteurs,
        contributeurs, autores, autore, autori, författare, forfatter, autorzy, автор, авторы,
        作成者, 著者, 作者, 작성자""",
    deciders="""deciders, decider, decision makers, decision maker, entscheider, décideurs,
        décisionnaires, decisores, besluitnemers, 決定者, 决策者""",
    approvers="approvers",
    owners="owner, owners",
    tags="tags, tag, keywords, schlagworte, mots clés, etiquetas, теги, タグ, 标签, 태그",
    supersedes="""supersedes, supercedes, superseeds, replaces, obsoletes, ersetzt, löst ab,
        remplace, reemplaza, reemplaza a, sustituye a, substitui, sostituisce, vervangt, ersätter,
        erstatter, zastępuje, sustituye, supera, korvaa, nahrazuje, заменяет, замінює, 置き換え元,
        supersede, 取代, 替代, 대체함, 置換元, 置換対象""",
    superseded_by="""superseded by, superceded by, superseeded by, replaced by, deprecated by,
        obsoleted by, successor, in favor of, in favour of, ersetzt durch, ersetzt von,
        abgelöst durch, abgelöst von, überholt durch, remplacé par, remplacée par,
        reemplazado por, reemplazada por, sustituido por, sustituida por, substituído por,
        substituída por, sostituito da, sostituita da, vervangen door, ersatt av, erstattet av,
        erstattet af, zastąpiony przez, zastąpiona przez, superado por, superada por, superato da,
        superata da, substituída pela, substituído pelo, zastąpione przez, nachfolger,
        заменено на, заменён на, 置き換え先, 後継, 被取代, 被替代, 置換先, 後継adr""",
)

STATUS_WORDS = word_table(
    accepted="""accepted, accept, approved, adopted, implemented, active, decided, agreed,
        ratified, final, in effect, in force, accepté, acceptée, adopté, adoptée, approuvé,
        approuvée, validé, validée, en vigueur, akzeptiert, angenommen, genehmigt, beschlossen,
        entschieden, umgesetzt, implementiert, aktiv, gültig, freigegeben, aceptado, aceptada,
        aprobado, aprobada, adoptado, implementado, implementada, vigente, aceito, aceita, aceite,
        aprovado, aprovada, accettato, accettata, approvato, approvata, geaccepteerd, aanvaard,
        goedgekeurd, aangenomen, besloten, accepterad, accepterat, godkänd, antagen, beslutad,
        akseptert, godkjent, vedtatt, besluttet, accepteret, godkendt, vedtaget, hyväksytty,
        zaakceptowany, zaakceptowana, zaakceptowane, zaakceptowano, przyjęty, przyjęta, przyjęte,
        zatwierdzony, přijato, schváleno, acceptat, elfogadva, kabul edildi, acté, actée, retenu,
        retenue, adoptada, adotado, adotada, adottato, adottata, vastgesteld, godkänt, antaget,
        beslutat, godtatt, päätetty, zatwierdzona, zatwierdzone, obowiązuje, принято, принят,
        принята, утверждено, одобрено, прийнято, chấp nhận, утверждён, утверждена, действует,
        承認, 採用, 採択, 受理, 受け入れ, 決定, 確定, 接受, 采纳, 採納, 批准, 通过, 采用, 已实施,
        已实现, 승인, 채택, 수락, 확정, 採用済, 已确认, 生效""",
    proposed="""proposed, proposal, draft, pending, review, in consideration, under consideration,
        under discussion, in discussion, awaiting, rfc, wip, work in progress, open, proposé,
        proposée, proposition, brouillon, en attente, en discussion, vorgeschlagen, vorschlag,
        entwurf, offen, in prüfung, in diskussion, propuesto, propuesta, borrador, pendiente,
        en revisión, proposto, proposta, rascunho, pendente, bozza, voorgesteld, voorstel,
        föreslagen, förslag, utkast, foreslått, foreslået, forslag, ehdotettu, luonnos,
        proponowany, proponowana, zaproponowany, propozycja, navrženo, propus, önerildi,
        undecided, submitted,
        zaproponowana, zaproponowane, proponowane, szkic, предложено, предложен,
        черновик, на рассмотрении, запропоновано, đề xuất, предложена, предлагается, 提案, 提議,
        検討中, 下書き, ドラフト, 草案, 草稿, レビュー中, 承認待ち, 未承認, 提议, 待定, 待批准,
        评审中, 제안, 초안, 검토, 起案, 提出""",
    rejected="""rejected, declined, denied, refused, not accepted, not approved, not adopted,
        rejeté, rejetée, refusé, refusée, abgelehnt, verworfen, rechazado, rechazada, rejeitado,
        rejeitada, recusado, rifiutato, rifiutata, respinto, afgewezen, verworpen, avvisad,
        avslagen, avvist, afvist, hylätty, odrzucony, odrzucona, odrzucone, zamítnuto, respins,
        reddedildi, withdrawn, abandoned, discarded, abandonné, abandonnée, zurückgezogen,
        descartado, descartada, recusada, respinta, scartato, scartata, ingetrokken, förkastad,
        avvisat, forkastet, avslått, отклонено, отклонён, відхилено, отклонена, отвергнуто, 却下,
        否決, 棄却, 不採用, 拒否, 拒绝, 拒絕, 否决, 驳回, 거부, 거절, 기각, 반려, 取り下げ, 撤回,
        철회""",
    deprecated="""deprecated, depreciated, obsolete, obsoleted, retired, outdated, déprécié,
        dépréciée, périmé, caduc, veraltet, obsolet, obsoleto, obsoleta, deprecado, deprecada,
        depreciado, depreciada, descontinuado, en desuso, deprecato, deprecata, verouderd,
        vervallen, föråldrad, utdatert, forældet, vanhentunut, przestarzały, przestarzała,
        zastaralé, périmée, caduque, descontinuada, retirado, retirada, utfasad, utgått, udfaset,
        przestarzałe, wycofany, wycofana, устарело, устарел, застаріло, устарела, 非推奨, 廃止,
        弃用, 棄用, 废弃, 廢棄, 废止, 过时, 폐기, 사용 중단, 作废, 過時, 廢止""",
    superseded="""superseded, superceded, superseeded, replaced, remplacé, remplacée, ersetzt,
        abgelöst, überholt, reemplazado, reemplazada, sustituido, sustituida, superado, superada,
        substituído, substituída, sostituito, sostituita, superato, vervangen, ersatt, erstattet,
        korvattu, zastąpiony, zastąpiona, zastąpione, nahrazeno, înlocuit, supplanté, supplantée,
        substituido, superata, rimpiazzato, rimpiazzata, avløst, заменено, заменён, замінено,
        заменена, замещено, 置換, 置き換え, 差し替え, 代替, 取代, 替代, 替换, 대체""",
    other="""superseded in part, replaced in part, deprecated in part, retired in part,
        if, when, may, will, should, to be, falls, wenn, si, lorsque, cuando, se, partly,
        partially, in part, not, no longer, on hold, teilweise, nicht, partiellement, non,
        parcialmente, parzialmente, gedeeltelijk, deels, delvis, delvist, osittain, częściowo,
        en partie, in parte, niet, ikke, inte, nie, não, частично, не, 一部, 部分, 保留, 未決定,
        일부, 부분""",
)
"""`other` holds words that negate or qualify a status word after them."""

PARTIAL_WORDS = word_table(
    partial="""partly, partially, partial, in part, part of, parts of, only, except, teilweise,
        partiellement, en partie, parcialmente, parzialmente, gedeeltelijk, deels, delvis,
        delvist, osittain, częściowo, parcial, partielle, in parte, en parte, em parte, nur,
        seulement, uniquement, solo, apenas, alleen, endast, частично, только,
        частково, částečně, 一部, 部分, 일부,
        부분"""
)

GRAMMAR = word_table(
    subject="this, diese, dieser, dieses, cette, cet, esta, este, questa, questo, dit, deze, это",
    filler="""it, adr, decision, record, document, is, was, has, been, now, later, then, since,
        but, fully, entirely, completely, the, on, note, notice, update, status, warning,
        important, caution, entscheidung, ist, wurde, inzwischen, später, am, hinweis, est, été,
        le, la, l, depuis, decisão, decisione, fue, ha, sido, foi, è, stata, stato, el, em, il,
        nota, besluit, op, решение, 已, 本, 该, 此, 决策, この, 決定, は, 이, 결정, 은, 는""",
    by="""by, with, durch, von, par, por, pela, pelo, da, dal, dall, dalla, door, av, af, przez,
        на""",
    article="die, den, das, eine, einen, un, une, les",
    limit="for, regarding, für, pour, para, per, voor, för, dla, для",
    joiner="and, und, et, y, e, en, och, og, i, и, 和, 与, 及, と, および, 및, 와, 과",
)
"""The small words around a verb such as `superseded`."""

VERBS_LAST = word_table(
    superseded_by="""被取代, 被替代, 被替换, 被代替, 被所取代, 由取代, 由替代, により置換,
        によって置換, に置換, で置換, により置き換え, によって置き換え, に置き換え, で置き換え,
        に差し替え, により廃止, によって廃止, により破棄, によって破棄, 로 대체, 으로 대체,
        에 의해 대체""",
    supersedes="を置換, を置き換え, を差し替え, 을 대체, 를 대체",
)
"""Verbs that follow or surround the record that they name, written without it."""

EMPTY_VALUES = word_table(
    empty="""n a, na, none, null, nil, no, nothing, keine, aucun, ninguno, keiner, aucune,
        ninguna, nenhum, nenhuma, nessuno, nessuna, geen, ingen, brak, нет, なし, 无, 無, 없음"""
)

SECTIONS = word_table(
    metadata="""metadata, meta, metadaten, métadonnées, metadatos, header, info, details,
        metadados, metadati, метаданные, 元数据, メタ情報, メタデータ, 基本情報, 基本信息,
        메타데이터""",
    changelog="""changelog, change log, history, revision history, revisions, status history,
        änderungen, historique, historial, 変更履歴, 更新履歴, 变更记录""",
    summary="""summary, tl dr, tldr, abstract, zusammenfassung, résumé, resumen, resumo, 概要,
        摘要, 요약""",
    context="""context, context and problem statement, kontext, kontext und problemstellung,
        contexte, contexto, contesto, kontekst, contexte et problème, contexto y problema,
        contexto e problema, contesto e problema, konteksti, bakgrund, bakgrunn, baggrund,
        контекст, コンテキスト, 背景, 文脈, 上下文, 맥락, 배경, 컨텍스트""",
    decision="""decision, decisions, decision outcome, the decision, entscheidung, décision,
        decisión, decisão, decisione, besluit, beslissing, beslut, beslutning, päätös, decyzja,
        rozhodnutí, решение, рішення, 決定, 決定事項, 决策, 决定, 결정""",
    consequences="""consequences, considered options, konsequenzen, conséquences, consecuencias,
        consequências, conseguenze, gevolgen, konsekvenser, konsekwencje, consequenties,
        seuraukset, последствия, наслідки, 結果, 影響, 后果, 影响, 결과, 帰結""",
    problem="""problem, the problem, symptom, symptoms, problème, problema, проблема, 問題, 问题,
        문제""",
)

MONTHS = word_table(
    jan="january, janvier, januar, jänner, enero, janeiro, gennaio, januari, stycznia, января",
    feb="february, février, februar, febrero, fevereiro, febbraio, februari, lutego, февраля",
    mar="march, mars, märz, mrz, marzo, março, maart, marts, marca, марта",
    apr="april, avril, abril, aprile, kwietnia, апреля",
    may="may, mai, mayo, maio, maggio, mei, maj, maja, мая",
    jun="june, juin, juni, junio, junho, giugno, czerwca, июня",
    jul="july, juillet, juli, julio, julho, luglio, lipca, июля",
    aug="august, août, agosto, augustus, augusti, sierpnia, августа",
    sep="september, septembre, septiembre, setembro, settembre, września, сентября",
    oct="october, octobre, oktober, octubre, outubro, ottobre, października, октября",
    nov="november, novembre, noviembre, novembro, listopada, ноября",
    dec="december, décembre, dezember, diciembre, dezembro, dicembre, desember, grudnia, декабря",
)

KIND_FOLDERS = word_table(
    adr="""adr, adrs, madr, decisions, decision, decision records, decision log, decisionlog,
        architecture decisions, architectural decisions, architecture decision records,
        architectural decision records, architecture decision record, decision record,
        architecture decision log, design decisions, entscheidungen, decisiones, decisões,
        decisioni, besluiten, beslissingen, beslut, beslutninger, decyzje,
        architekturentscheidungen, решения""",
    lesson="lessons learned, lessons learnt, lessons, lesson, learnings",
    concept="concepts, concept",
    session="sessions, session",
)

TEMPLATE_WORDS = word_table(
    template="""template, templates, tmpl, plantilla, vorlage, modèle, gabarit, modelo, modello,
        sjabloon, mall, szablon, mal, skabelon, шаблон, テンプレート, 模板, 템플릿, 雛形,
        ひな形""",
    sample="empty, blank, example, sample, skeleton, title, beispiel, exemple, ejemplo, exemplo",
    filler="""adr, madr, adrs, decision, decisions, record, architecture, architectural, lesson,
        session, entry, concept, note, new, default, short, long, full, bare, minimal,
        simple, light, nygard, x, xx, xxx, xxxx, nnn, nnnn, dr, records, yyyy, yyyymmdd, my,
        your, any, of, for, the, here""",
)
"""A template's name holds these words alone. A `sample` word needs more proof than the others."""

NOT_NOTES = word_table(
    index="""readme, index, summary, toc, liesmich, lisezmoi, leeme, leiame, índice, sommaire,
        inhaltsverzeichnis, 目次, 目录, 索引""",
    guide="""agents, agent, claude, gemini, contributing, license, licence, changelog,
        code of conduct""",
)


def find_word(folded: str, table: dict[str, str]) -> str | None:
    """Return the meaning of the first table word in the text, preferring the longest match."""
    padded = f" {folded} "
    hits = [
        (at, -len(word), meaning)
        for word, meaning in table.items()
        if word in folded
        and (at := padded.find(word if word[0] >= FIRST_CJK else f" {word} ")) >= 0
    ]
    return min(hits)[2] if hits else None


class PhraseIndex:
    """Finds the phrases of a long table in a sentence, without trying each."""

    def __init__(self, table: dict[str, str]) -> None:
        self._table = table
        self._unspaced = [phrase for phrase in table if phrase[0] >= FIRST_CJK]
        self._by_word: dict[str, list[str]] = {}
        for phrase in table:
            self._by_word.setdefault(max(phrase.split(), key=len), []).append(phrase)

    def meanings(self, folded: str) -> set[str]:
        """Return the meaning of each phrase in the text."""
        padded, words = f" {folded} ", self._by_word.keys() & folded.split()
        found = [each for word in words for each in self._by_word[word] if f" {each} " in padded]
        if not folded.isascii():
            found += [phrase for phrase in self._unspaced if phrase in folded]
        return {self._table[phrase] for phrase in found}
