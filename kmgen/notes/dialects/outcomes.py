"""The words that mark a decision or a fix, and those that mark background.

Like `vocabulary`, these are compared after `fold`. To teach kmgen a language, add to each table.
"""

from kmgen.notes.dialects.vocabulary import word_table

HEADINGS = word_table(
    decision="""decision, decisions, decision outcome, decision made, decision summary, outcome,
        final decision, our decision, proposed decision, architecture decision, chosen option,
        chosen solution, chosen approach, selected option, decision statement, y statement,
        what this decides, what we decided, verdict, ruling, entscheidungen, ergebnis,
        entscheidungsergebnis, gewählte option, décisions, option retenue, solution retenue,
        résultat de la décision, decisiones, resultado de la decisión, opción elegida, decisões,
        resultado da decisão, opção escolhida, decisioni, принятое решение, karar, quyết định,
        決定内容, 意思決定, 結論, 结论, 決策, 决策结果, 决策内容, 결정 사항, 결정사항, 결론""",
    proposal="""proposal, proposed solution, proposed design, proposed change, proposed changes,
        proposed approach, what, recommendation, conclusion, vorschlag, proposition, propuesta,
        proposta, предложение, 提案, 方案, 제안""",
    fix="""solution, solutions, fix, resolution, workaround, remedy, remediation, what worked,
        what fixed it, how we fixed it, solution implemented, corrective actions, lösung,
        behebung, correctif, solución, solução, soluzione, oplossing, lösning, løsning, ratkaisu,
        rozwiązanie, исправление, 解決策, 解決方法, 解決, 対策, 対処, 解决方案, 解决方法, 解决,
        해결, 해결 방법, 해결책""",
    lesson="""lesson, lessons, lesson learned, lessons learned, lessons learnt, takeaway,
        takeaways, key takeaway, key takeaways, key insight, key lesson, key learnings, learnings,
        what we learned, what i learned, rule, erkenntnis, erkenntnisse, fazit, leçon, leçons,
        lección, lecciones aprendidas, lição, lições aprendidas, выводы, 教訓, 学び, 教训,
        经验教训, 교훈, 배운 점""",
    cause="""root cause, root causes, cause, ursache, cause racine, causa, causa raíz, oorzaak,
        причина, 原因, 根本原因, 원인""",
    summary="tl dr, tldr, in short, short version, executive summary, one line summary",
    design="how, design, detailed design, approach, overview, implementation",
    options="""options, considered options, options considered, betrachtete optionen,
        options envisagées, options considérées, opciones consideradas, opções consideradas""",
    timeline="timeline, incident timeline, timeline of events, chronologie, cronología",
    background="""background, motivation, rationale, why, alternatives, alternatives considered,
        considered alternatives, rejected alternatives, pros, cons,
        pros and cons of the options, positive consequences, negative consequences, references,
        decision drivers, non goals, out of scope, open questions, problem statement, definitions,
        terminology, glossary, begründung, alternativen""",
)

CUES = word_table(
    chosen="""chosen option, we decided, we have decided, we ve decided, we decide, we chose,
        we choose, we have chosen, we ve chosen, we selected, we have selected, we agreed,
        we have agreed, we opted, we opt, it was decided, it is decided, was chosen,
        was decided, it has been decided, team decided, team has decided, decision is to,
        decision was to, decision was made to, we settled on, gewählte option,
        wir entscheiden uns, haben uns entschieden, wir haben uns für, haben wir uns,
        wir haben beschlossen, wir wählen, option retenue, option choisie, avons décidé,
        avons choisi, nous décidons, nous choisissons, été décidé, opción elegida,
        hemos decidido, decidimos, se decide, se decidió, ha decidido, elegimos,
        opção escolhida, optamos, escolhemos, foi decidido, abbiamo deciso, abbiamo scelto,
        si è deciso, we kiezen, besloten, gekozen optie, vi har beslutat, vi väljer, vi velger,
        vi har besluttet, vi vælger, päätimme, zdecydowaliśmy, wybieramy, мы решили, решено,
        мы выбрали, 採用する, 採用します, 採用した, ことにした, こととする, ことにする,
        决定采用, 我们决定, 我们选择, 決定採用, 채택한다, 채택했다, 하기로, 결정했다, 결정한다""",
    stated="""we will, we ll, we shall, we adopt, we use, we propose, we are going to,
        we introduce, we standardize, we standardise, we keep, we move, we replace, we add,
        we now, proposes, we are moving, we go with, we recommend, will use, will now,
        will no longer, wir werden, wir verwenden, wir nutzen, wir setzen, wir führen,
        nous allons, nous utiliserons, nous utilisons, nous adoptons, vamos a, usaremos,
        utilizaremos, adoptamos, adoptaremos, se utilizará, se usará, adotamos, adotaremos,
        vamos usar, useremo, utilizzeremo, adottiamo, we gebruiken, we gaan, vi använder,
        vi ska, vi bruker, vi skal, käytämme, będziemy, używamy, будем, используем, 使用する,
        導入する, 我们将, 我们采用""",
    described="""introduces, adopts, establishes, is added, are added, is introduced,
        are introduced, is proposed, are proposed""",
    binding="will, must, shall, should, never, always",
    learned="""the fix, fixed by, fixed it, to fix, the solution, the trick, the lesson, solved by,
        turns out, you can, we can, i can, can be used, allows you, allows us, lets you, instead,
        can use, make sure, die lösung, la solution, la solución, a solução""",
)
"""Phrases that may be anywhere in a sentence."""

OPENINGS = word_table(
    command="""use, adopt, add, always, never, avoid, prefer, keep, set, run, pin, replace, remove,
        move, store, switch, do not, don t, make, pass, call, create, introduce, implement,
        require, allow, define, drop, enforce, migrate, split, extend, provide, enable, disallow,
        deprecate, rename, expose, publish, treat, stop, convert, merge, extract, upgrade,
        standardize, standardise, establish, restructure, follow, emit, reject, separate, deploy,
        generate, write, give, put, send, manage, maintain, integrate, consolidate,
        change""",
    background="""currently, today, at present, at the moment, previously, historically,
        originally, until now, so far, right now, there are, there were, there was, there have,
        we considered, we evaluated, we discussed, we looked, we have considered, we had,
        we need, we needed, we want, we currently, the problem, the current, the goal, the purpose,
        the question, see, refer to, note, for example, for more, for details, e g, tbd, todo,
        to be decided, to be determined, n a, none, pending, not yet decided, no decision,
        this section, in this section, what is the change, describe, the diagram, this diagram,
        at the time, it must be noted, we have outlined, let s, let us, related to,
        although, while, consider, suppose, imagine, derzeit, aktuell, bisher, es gibt, siehe,
        actuellement, aujourd hui, il y a, il existe, voir, actualmente, atualmente, attualmente,
        momenteel, сейчас, в настоящее время, 現在, 現状, 目前, 当前, 현재, 기존에는""",
)
"""Phrases that count only at the start of a sentence."""

OPTIONS = word_table(
    option="""option, alternative, approach, solution, proposal, variant, variante, opción, opção,
        opzione, alternativa, optie, вариант, 案, 選択肢, 方案, 选项, 대안, 방안, 옵션"""
)
"""What a record calls the choices that it numbers."""

POINTERS = word_table(
    pointer="""following, as follows, below, folgende, folgenden, folgendes, folgender, wie folgt,
        suivant, suivante, suivants, suivantes, comme suit, ci dessous, siguiente, siguientes,
        seguinte, seguintes, seguente, seguenti, volgende, följande, følgende, następujące,
        следующие, следующее, следующий, следующим, 以下, 次の, 下記, 如下, 다음, 아래"""
)
"""Words by which a sentence leaves its content to what comes next."""
