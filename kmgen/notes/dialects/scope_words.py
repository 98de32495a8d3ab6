"""The words that narrow, deny or defer a claim to supersede. See `vocabulary` for the format."""

from kmgen.notes.dialects.vocabulary import word_table

CHANGE_VERBS = word_table(
    amends="""amends, amend, amending, amendment to, amendment of, modifies, revises, narrows,
        updates, ändert, amende, modifie, enmienda, modifica, emenda, altera, wijzigt, amendeert,
        ändrar, endrer, ændrer, muuttaa, zmienia, mění, upravuje, изменяет, уточняет, змінює""",
    amended="""amended, modified, revised, narrowed, updated, geändert, abgeändert, amendé,
        amendée, modifié, modifiée, enmendado, enmendada, modificado, modificada, emendado,
        emendada, alterado, alterada, modificato, modificata, emendato, emendata, gewijzigd,
        geamendeerd, ändrad, ändrat, endret, ændret, muutettu, zmieniony, zmieniona, zmienione,
        změněno, изменено, изменён, изменена, уточнено, змінено""",
    replaces="""supersede, superseding, replace, replacing, overrides, reverses, retires, löst""",
    replaced="overridden, reversed, заменены, remplacés, remplacées, reemplazados, sustituidos",
    amend_stem="改訂, 改定, 修正, 変更, 修订, 修訂, 修改, 개정, 수정, 변경",
    replace_stem="置換, 置き換, 差し替, 上書き, 取代, 替代, 替换, 替換, 代替, 대체",
)
"""Beside the verbs of LABELS and STATUS_WORDS. A stem is active or passive by its particles."""

PARTS = word_table(
    part="""section, sections, clause, clauses, paragraph, paragraphs, part, parts, portion,
        portions, aspect, aspects, half, provision, provisions, abschnitt, abschnitte, abschnitts,
        teil, teile, absatz, partie, parties, paragraphe, volet, sección, secciones, apartado,
        parte, partes, seção, seções, secção, sezione, sezioni, parti, sectie, paragraaf, deel,
        delen, onderdeel, avsnitt, afsnit, delar, deler, dele, osa, osan, osio, sekcja, sekcję,
        sekcje, część, části, část, раздел, разделы, раздела, часть, части, розділ, частину,
        частина, のみ, 仅, 僅, セクション, 章节, 章節, 条款, 섹션, 조항""",
    numbered="""point, points, item, items, rule, rules, decision, decisions, step, steps, phase,
        chapter, invariant, punkt, punkte, punktu, ziffer, kapitel, regel, règle, punto, puntos,
        punti, ponto, pontos, regla, regra, punt, kohta, kohdan, bod, пункт, пункты, пункта,
        決定, 决策, 결정""",
)
"""A `numbered` word names a part only before a number or a letter: `point 2`."""

LIMITS = word_table(
    limit="""with respect to, in respect of, with regard to, insofar as, as far as, as regards,
        concerning, to the extent, bezüglich, hinsichtlich, soweit, en ce qui concerne, concernant,
        en cuanto a, respecto a, no que diz respeito, per quanto riguarda, wat betreft, в части"""
)

REASONS = word_table(
    reason="""reason, reasons, details, good, all, now, ever, better, more, simplicity, clarity,
        consistency, performance, security, compliance, history, historical, reference, record,
        context, information, kept, retained, see, raison, raisons, razones, razões, motivos,
        motivi, détails, detalles, detalhes"""
)
"""After `for`, or beside `only`, these give a reason and not the part that is replaced."""

REMAINS = word_table(
    holds="""still holds, still hold, still applies, still apply, still stands, still stand,
        still valid, still in force, still in effect, still governs, still binding, stands,
        remains in force, remain in force, remains in effect, remain in effect, remains valid,
        remain valid, remains accepted, remains binding, remains active, stays in force,
        stay in force, stays valid, stays accepted, continues to apply, continue to apply,
        unchanged, unaffected, gilt weiter, gilt weiterhin, gelten weiter, gelten weiterhin,
        bleibt gültig, bleiben gültig, bleibt bestehen, unverändert, reste valable,
        restent valables, reste en vigueur, reste valide, inchangé, sigue vigente,
        siguen vigentes, sigue en vigor, se mantiene, continua válido, continua válida,
        continua em vigor, permanece, resta valido, resta valida, resta in vigore, rimane valido,
        rimane valida, blijft gelden, blijft geldig, blijft van kracht, gäller fortfarande,
        gjelder fortsatt, gælder stadig, yhä voimassa, edelleen voimassa, nadal obowiązuje,
        pozostaje w mocy, nadále platí, остаётся в силе, остаются в силе, залишається чинним,
        仍然有效, 仍有效, 继续有效, 依然有效, 仍然适用, 仍适用, 保持不变, 引き続き有効, は有効,
        は維持, 여전히 유효, 계속 유효, 유효하다, 유효함, 그대로 유지, 유지된다""",
)

REST_WORDS = word_table(
    rest="""the rest, remainder, otherwise, everything else, all else, its other, der rest,
        übrigen, le reste, el resto, o resto, o restante, il resto, de rest, resten, muilta osin,
        reszta, zbytek, остальное, решта, 其余, 其餘, その他, それ以外, 残り, 나머지"""
)

NEGATIONS = word_table(
    no="""not, no, never, neither, nor, none, nothing, nicht, kein, keine, keinen, nichts, pas,
        aucun, aucune, rien, ninguno, ninguna, nada, não, nenhum, nenhuma, non, nessuno, nessuna,
        niet, geen, niets, inte, ej, ikke, ingen, inget, ei, nie, не, нет, しない, しません,
        されない, されません, えない, えません, ていない, ていません, ではない, ではなく,
        ではありません, せず, えず, しなかった, 않, 아니, 아님, 아닌, 안 함, 안 한다, 안 됨, 不再,
        不取代, 不替代, 不替换, 不会, 不是, 不被, 未被, 并非, 并未, 并不, 没有"""
)

CONDITIONS = word_table(
    pending="""if, once, when, until, unless, pending, proposed, planned, draft, tbd, falls, wenn,
        sobald, geplant, vorgeschlagen, si, lorsque, prévu, cuando, previsto, quando, indien,
        zodra, hvis, jos, jeśli, если, якщо, 予定, 場合, 検討, べきか, 计划, 如果, 예정, 검토"""
)
