"""The words that kmgen writes into a record, in the record's own language."""

from typing import NamedTuple

from kmgen.notes.dialects.vocabulary import FIRST_CJK, fold


class Wording(NamedTuple):
    proposed: str
    accepted: str
    rejected: str
    deprecated: str
    superseded: str
    superseded_by: str
    supersedes: str
    related: str
    was: str
    """Put before an earlier status."""
    status: str
    date: str
    context: str
    decision: str
    consequences: str
    clues: str
    """Other words that identify the language in a status or a heading."""


# Some languages have a second entry, for teams that make the words agree with `decision`.
_ENTRIES = """
Proposed, Accepted, Rejected, Deprecated, Superseded, Superseded by, Supersedes, Related to, was,
Status, Date, Context, Decision, Consequences, approved draft pending implemented active adopted;
Vorgeschlagen, Akzeptiert, Abgelehnt, Veraltet, Ersetzt, Ersetzt durch, Löst ab:, Siehe auch, zuvor,
Status, Datum, Kontext, Entscheidung, Konsequenzen,
angenommen entwurf abgelöst beschlossen entschieden verworfen umgesetzt offen;
Proposé, Accepté, Rejeté, Obsolète, Remplacé, Remplacé par, Remplace, Voir aussi, auparavant,
Statut, Date, Contexte, Décision, Conséquences, validé adopté brouillon abandonné déprécié;
Proposée, Acceptée, Rejetée, Obsolète, Remplacée, Remplacée par, Remplace, Voir aussi, auparavant,
Statut, Date, Contexte, Décision, Conséquences, validée adoptée abandonnée dépréciée;
Propuesto, Aceptado, Rechazado, Obsoleto, Reemplazado, Reemplazado por, Reemplaza a, Véase, antes,
Estado, Fecha, Contexto, Decisión, Consecuencias, aprobado sustituido borrador el una con;
Propuesta, Aceptada, Rechazada, Obsoleta, Reemplazada, Reemplazada por, Reemplaza a, Véase, antes,
Estado, Fecha, Contexto, Decisión, Consecuencias, aprobada sustituida el una con;
Proposto, Aceito, Rejeitado, Obsoleto, Substituído, Substituído por, Substitui, Ver também, antes,
Estado, Data, Contexto, Decisão, Consequências, aprovado aceite rascunho em uma com não pela;
Proposta, Aceita, Rejeitada, Obsoleta, Substituída, Substituída por, Substitui, Ver também, antes,
Estado, Data, Contexto, Decisão, Consequências, aprovada em uma com não pela;
Proposto, Accettato, Rifiutato, Deprecato, Sostituito, Sostituito da, Sostituisce, Vedi anche,
prima, Stato, Data, Contesto, Decisione, Conseguenze, approvato superato bozza il di che;
Proposta, Accettata, Rifiutata, Deprecata, Sostituita, Sostituita da, Sostituisce, Vedi anche,
prima, Stato, Data, Contesto, Decisione, Conseguenze, approvata superata il di che;
Voorgesteld, Geaccepteerd, Afgewezen, Verouderd, Vervangen, Vervangen door, Vervangt, Zie ook,
eerder, Status, Datum, Context, Besluit, Gevolgen, aanvaard goedgekeurd besloten beslissing;
Föreslagen, Accepterad, Avvisad, Föråldrad, Ersatt, Ersatt av, Ersätter, Se även, tidigare,
Status, Datum, Kontext, Beslut, Konsekvenser, godkänd antagen beslutad bakgrund;
Foreslått, Akseptert, Avvist, Utdatert, Erstattet, Erstattet av, Erstatter, Se også, tidligere,
Status, Dato, Kontekst, Beslutning, Konsekvenser, godkjent vedtatt bakgrunn;
Foreslået, Accepteret, Afvist, Forældet, Erstattet, Erstattet af, Erstatter, Se også, tidligere,
Status, Dato, Kontekst, Beslutning, Konsekvenser, godkendt vedtaget baggrund;
Ehdotettu, Hyväksytty, Hylätty, Vanhentunut, Korvattu, Korvattu:, Korvaa, Katso myös, aiemmin,
Tila, Päivämäärä, Konteksti, Päätös, Seuraukset, luonnos;
Proponowany, Zaakceptowany, Odrzucony, Przestarzały, Zastąpiony, Zastąpiony przez, Zastępuje,
Zobacz też, wcześniej, Status, Data, Kontekst, Decyzja, Konsekwencje, przyjęty zaakceptowano;
Proponowana, Zaakceptowana, Odrzucona, Przestarzała, Zastąpiona, Zastąpiona przez, Zastępuje,
Zobacz też, wcześniej, Status, Data, Kontekst, Decyzja, Konsekwencje, przyjęta;
Предложено, Принято, Отклонено, Устарело, Заменено, Заменено на, Заменяет, См. также, ранее,
Статус, Дата, Контекст, Решение, Последствия, принят принята утверждено черновик;
Запропоновано, Прийнято, Відхилено, Застаріло, Замінено, Замінено на, Замінює, Див. також, раніше,
Статус, Дата, Контекст, Рішення, Наслідки, стан;
提案中, 承認, 却下, 非推奨, 置換, 置換:, 置き換え元:, 関連:, 以前は,
ステータス, 日付, 背景, 決定, 結果, 採用 採択 廃止 置き換え 提案 状態 コンテキスト;
提议, 已接受, 已拒绝, 已弃用, 已取代, 已被取代:, 取代:, 相关:, 原为,
状态, 日期, 背景, 决策, 后果, 接受 采纳 替代 废弃 决定 草案;
제안됨, 승인됨, 거부됨, 폐기됨, 대체됨, 대체됨:, 대체함:, 관련:, 이전에는,
상태, 날짜, 배경, 결정, 결과, 승인 채택 제안 확정
"""
LANGUAGES = [Wording(*(word.strip() for word in entry.split(","))) for entry in _ENTRIES.split(";")]


def wording_for(*samples: str, prose: str = "") -> Wording:
    """Detect a record's language. Each sample narrows the candidates; the default is English.

    `prose` is too noisy for detection, so it only breaks ties.
    """
    fitting = LANGUAGES
    for sample in samples:
        fitting = _best(fitting, fold(sample))
    return (fitting if fitting[0] is LANGUAGES[0] else _best(fitting, fold(prose)))[0]


def _best(languages: list[Wording], sample: str) -> list[Wording]:
    scores = [_fit(each, sample) for each in languages]
    return [each for each, fit in zip(languages, scores, strict=True) if fit == max(scores)]


def _fit(wording: Wording, sample: str) -> int:
    labels = (wording.status, wording.date, wording.context, wording.decision, wording.consequences)
    known = set(fold(" ".join([*wording[:6], *labels, wording.clues])).split())
    words = sample.split()
    return sum(word in (sample if word[0] >= FIRST_CJK else words) for word in known)


def match_case(model: str, word: str) -> str:
    """Give `word` the letter case of `model`, unless that is an acronym like `TBD`."""
    is_uppercase = model.isupper() and model.isascii() and len(model) > 3
    return word.lower() if model.islower() else word.upper() if is_uppercase else word
