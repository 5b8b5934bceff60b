"""The words of results in English, German and Bulgarian, as pieces of regular expressions."""

from scoring.reports.spelling import misspelt

_WORD_END = r"(?![^\W\d])"

POSITIVE = rf"""(?:(?!posit(?:ion|ron))(?:{misspelt("positiv")}|{misspelt("позитив")}|{misspelt("положител")})\w*
    |(?:pos|поз|позит|пол|полож){_WORD_END})"""
NEGATIVE = rf"""(?:(?!negation)(?:{misspelt("negativ")}|{misspelt("негатив")}|{misspelt("отрицател")})\w*
    |(?:neg|нег|негат|отр|отриц){_WORD_END})"""
EQUIVOCAL = rf"""(?:{misspelt("equivocal")}|{misspelt("borderline")}|indetermin|inconclusive|grenzwertig|zweifelhaft
    |unklar|[aä]e?quivok|nicht~eindeutig|граничн|граничен|съмнител|неопредел|двусмисл|нееднознач)\w*"""
VERDICT = rf"(?:{POSITIVE}|{NEGATIVE}|{EQUIVOCAL})"
VERDICT_INITIAL = "[pnebigzuaäпногсд]"
"""The first letters of all these words and of “not”. Testing for them first makes a search much quicker."""

NEGATION = r"""(?:no|not|non|without|lacks?|lacking|loss~of|absence~of|absent|kein\w{0,2}|nicht|ohne|fehlende\w?
    |без|липс\w+|няма|не\s+се|не\s+е|не(?=\s*(?:ампл|експр|свръх))|un(?=ampl))"""
AMPLIFIED = r"(?:(?:gen-?)?ampli[ft]i[ecz]\w+|(?:gen-?)?amplifik\w+|амплифи\w+)"
SIGNAL = rf"""(?:{AMPLIFIED}|(?:over-?~|[uü]e?berex|ex)(?:ex)?pr(?:ess|imier)\w*|(?:immuno?)?rea[ck]ti\w+
    |(?:immuno)?(?:staining|label{{1,2}}ing)
    |\w*f[aä]e?rbung|nachweis|(?:свръх)?експрес\w+|оцветяване|реакция)"""
SEEN = r"""(?:present|found|detected|identified|seen|observed|expressed|overexpressed|nachweisbar|nachgewiesen
    |(?:[uü]e?ber)?exprimiert|установ\w+|открив\w+|наблюдав\w+)"""
FOR = r"(?:for|of|f[uü]e?r|von|des|de[rn]|auf|за|на)"
ISH = r"(?:[fcsd]|dd|d-)?ish\b|(?:фиш|сиш)\b|(?:fluoresc\w+~)?in[-\s.]{1,3}situ[-\s.]{1,3}(?:hybridi|хибриди)\w+"

NO_RESULT = r"""(?:pending|ordered|requested|await\w+|will~be|to~be~(?:perf|rep|det)|to~follow|unknown|submitted
    |sent~(?:to|for)|recommended|in~progress|not~(?:perf|done|avail|appl|test|eval|asses|determ|report)|insufficient|n/a\b
    |ausstehend|steht~(?:noch~)?aus|stehen~(?:noch~)?aus|folg(?:t|en)\b|angefordert|veranlasst|nachgereicht|in~arbeit
    |unbekannt|empfohlen|nicht~(?:durchg|bestimm|unters|beurteil|auswert)
    |предсто|очаква|назначен|изпратен|ще\s+бъд|ще\s+се|в\s+ход|неизвест|препоръч|не\s+(?:е|са)\s+(?:изсл|опред|извърш))"""
TESTED = r"""(?:tested|testing|stud(?:y|ies)|performed|done|available|assessed|evaluated|bestimm|durchgef|untersuch
    |getestet|изследва)"""
TEACHING = r"""(?:considered|defined|reference~(?:range|value)|guidelines?|cut-?\s?off|cell~lines|criteria|scoring
    |qualif(?:y|ies)|gilt|gelten|definiert|referenz\w*|leitlinie\w*|grenzwert\b|приема|счита|референт\w+|критери\w+)"""
GENERALITY = r"""(?:patients|women|cases|tumou?rs~with|carcinomas|cancers|trastuzumab|herceptin\b|trials?\b|either|may\b
    |often|usually|typically|generally|predicts?\b|routinely|h[aä]e?ufig|in~der~regel
    |known|treatment~of|early-stage|operable|concordan|for~all\b|please~obtain
    |(?<!show\s)(?<!reveal\s)(?<!without\s)any\b|patientinnen|f[aä]e?lle|пациентки|случаи)"""
CONTROL = r"(?:controls?\b|\w*kontroll\w+|контрол\w*|non-?neoplastic|(?:normal|benign)~(?:ducts?|epithel|breast|gland))"
OTHER_TOPIC = r"""(?:k[il1]-?\s?67|mib-?1|e-?\s?cadherin|p53|p63|p120|egfr|ck\s?\d|\w*keratin|gata|androgen|proliferat
    |lymph|sentinel|margins?\b|patholog\w+~stag|stage\b|p[tnm]\s?[\dxo]|methodolog|methods?:|clinical~(?:hist|diag)|gross\b|fixation
    |resektionsr|absetzungsr|schnittr|лимф|резекцион|пролиферат)"""
