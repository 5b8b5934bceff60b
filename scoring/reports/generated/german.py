from scoring.reports.generated.language import Language, lines, words

GERMAN = Language(
    names={
        "er": ["ER", "[Östrogen|Oestrogen|Estrogen][rezeptor|rezeptoren|-Rezeptor]", "Östrogenrezeptor (ER)"],
        "pr": ["[PR|PgR]", "Progesteron[rezeptor|rezeptoren|-Rezeptor]", "Progesteronrezeptor (PR)"],
        "her2": ["HER2", "[Her2|HER-2|HER2][/neu|-neu|-Status]", "c-erbB2"],
    },
    words={
        "positive": ["positiv", "positiv", "[stark|schwach] positiv", "pos."],
        "negative": ["negativ", "negativ", "neg."],
        "equivocal": ["[grenzwertig|zweifelhaft|nicht eindeutig|unklar]"],
    },
    both=" und ",
    any_marker=lines("""
        {m}[: |: | |-| - ]{v}
        {m} [ist|immunhistochemisch|in der Stanze|ist im Tumor] {v}
        [Die Tumorzellen sind|Das Karzinom ist|Immunhistochemisch] {v} für {m}
        {m}[:|] {v} ([Block {block}|siehe Vorbefund])
    """),
    receptor={
        "positive": lines("""
            {m}[:|] [in |]{share} % der [Tumorzellkerne|Zellen][| kräftig gefärbt| positiv]
            {m}[:|] [IRS|Remmele-Score] [6|8|9|12][|/12]
            [Kräftige|Starke] [Expression|Kernfärbung] [von|für] {m}
            {m} [nachweisbar|wird exprimiert]
        """),
        "negative": lines("""
            {m}[:|] [keine Kernfärbung|keine Expression|nicht nachweisbar|unter 1 % der Zellen]
            {m}[:|] [IRS|Remmele-Score] 0[|/12]
            [Keine Expression von|Kein Nachweis von|Keine Färbung für] {m}
        """),
    },
    her2={
        "positive": ["{m}[:|] [überexprimiert|{v} (DAKO-Score 3+)|kräftige Membranfärbung, Score 3+]"],
        "negative": ["{m}[:|] [keine Überexpression|{v} (DAKO-Score 1+)]", "Keine Überexpression von {m}"],
        "equivocal": ["{m}[:|] [schwach positiv (2+)|{v} (DAKO-Score 2+)|mäßige Membranfärbung, Score 2+]"],
    },
    ish={
        "positive": ["{m}[-{ish}| ({ish})| mittels {ish}]: [amplifiziert|{v}|Amplifikation nachgewiesen|Ratio {high}]"],
        "negative": ["{m}[-{ish}| ({ish})| mittels {ish}]: [nicht amplifiziert|{v}|keine Amplifikation|Ratio {low}]"],
    },
    no_result=lines("""
        {m}[:|] [ausstehend|folgt|steht noch aus|wird nachgereicht|nicht bestimmt|unbekannt]
        Die Bestimmung von {m} [wurde veranlasst|folgt im Nachbericht|erfolgte am Block {block}]
    """),
    boilerplate=lines("""
        Referenzbereich: {m} negativ <1 %, positiv ab 1 %
        {m} gilt [ab 1 % gefärbter Kerne|bei Score 3+] als positiv
        [Interne|Externe] Kontrolle für {m}[:|] [positiv|regelrecht]
        Antikörper: {m} (Klon [SP1|1E2|4B5])
    """),
    filler=lines("""
        Mamma [links|rechts], [Stanzbiopsie|Segmentresektat|Ablatio]
        Invasives [duktales|lobuläres] Karzinom, G[1|2|3], {share} mm
        [Resektionsränder|Sentinel-Lymphknoten] [tumorfrei|negativ|positiv]
        Ki-67[:|] {share} %
        pT[1c|2|3] pN[0|1a] L0 V0 R0
        [Beurteilung|Nachbericht|Immunhistochemie]:
    """),
    idle_words=words("""
        der die das des für von mit im am und wurde ist Befund Block Tumor Gewebe Färbung Bestimmung Methode
        Ergebnis
    """),
)
