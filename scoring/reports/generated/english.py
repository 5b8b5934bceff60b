from scoring.reports.generated.language import Language, lines, words

ENGLISH = Language(
    names={
        "er": ["ER", "ER", "[Estrogen|Oestrogen|estrogen] [receptor|receptors]", "Estrogen receptor (ER)"],
        "pr": ["PR", "[PR|PgR]", "[Progesterone|progesterone] [receptor|receptors]", "Progesterone receptor (PgR)"],
        "her2": ["HER2", "[HER-2|Her2|HER 2][/neu| neu|]", "[HER2/neu|c-erbB-2|HER2 (HercepTest)]"],
    },
    words={
        "positive": ["positive", "positive", "positive", "[strongly|weakly|diffusely] positive", "[pos|Positive]"],
        "negative": ["negative", "negative", "negative", "[neg|Negative]"],
        "equivocal": ["equivocal", "[equivocal|borderline|indeterminate]"],
    },
    both=" and ",
    any_marker=lines("""
        {m}[: |: | | - |. |, |-]{v}
        {m}[: |: |. ]{v}
        {m}[: | ]{v}[ (see comment)| (block {block})|, on the earlier biopsy|]
        {m} [is|was|status is|is interpreted as|is reported as|staining was found to be|result:] {v}
        [The tumour cells are|The carcinoma is|Invasive tumor is|Cells stain|Reported as|and|] {v} for {m}
        [Tumor cells are|The carcinoma is|] {v} for {m} [expression|by immunohistochemistry|on the core biopsy]
        [This carcinoma is|The tumour is|] {v} for {m}[| protein| oncoprotein][.|] [over-expression|overexpression]
        The {m} [activity|level|test|content|stain] [was|is] [judged|read|assessed|shown] [as|to be][.|] {v}
        {m}[ by IHC| (IHC)| status| immunostain| score| by immunohistochemistry][: | is |. ]{v}
        {m}[:|.] [Performed|Tested] on [this|another|the prior] [specimen|biopsy][.|:] [Result: |Results: |]{v}
        {m} [results|assay][.|:] [Block {block}. |]Interpretation: {v}
        {m} [protein |]stained [with|by] [a kit|the antibody|routine methods]. {v} [reaction|staining]
    """),
    receptor={
        "positive": lines("""
            {m}[: |. | ]{share}% [of nuclei|nuclear staining|of tumour cells][| with moderate intensity|, strong]
            {m}[: |. | ]{few}% [of nuclei|of nuclear staining|of tumour cells][| with weak intensity]
            {m} [found|detected|seen] in [|over |about ]{share}% of [neoplastic cell nuclei|the tumour cells]
            {m} [is |are |][found|detected|seen|present] in [10-75|{share}|{share}]% of [the |]tumour cells
            {m} [is expressed|seen|detected|found|present] in [|over |more than ]{share}% of [tumour cells|nuclei]
            {m}: [Strong|Moderate|Moderate to strong] [expression|nuclear staining] in {share}% of cells
            {m}[:|.] [Performed on this specimen. |Results: |]Immunoreactive [tumor |]cells [present|seen]
            [Strong|Diffuse|Moderate] [nuclear staining|expression] [for|of] {m}
            Staining is [seen|identified] for {m} ({share}%)
            {m}: {v}[.|,|] Allred score[:|] [7|8]
        """),
        "negative": lines("""
            {m}[: |. | ][No|no] [nuclear staining|expression|immunoreactive tumor cells present|staining seen]
            [No|no] {m} [found|detected|seen|expression|staining] in [the |][tumour cells|neoplastic cell nuclei]
            {m}[:|.] [Performed on this specimen. |Results: |][Less than 1%|No] immunoreactive cells [present|seen]
            {m} [is not expressed|not detected|absent]
            [No staining for|No expression of|but not for] {m}
            {m}: {v}[.|,|] Allred score[:|] [0|2]
            {m}: {v} ([no|less than 1%] nuclear staining)
        """),
        "equivocal": ["{m}[: | seen in | found in ][less than |<][5|10]% of [nuclei|tumour cells]"],
    },
    her2={
        "positive": lines("""
            {m}[: | is ][overexpressed|{v} for overexpression|{v} by IHC]
            {m}: strong complete membrane staining, [score |]3+
            {v} for {m} [overexpression |](score 3+)
        """),
        "negative": lines("""
            {m}[: | is ][not overexpressed|{v} for overexpression|{v} by IHC|zero or 1+]
            [No overexpression of|No evidence of|The tumour does not overexpress] {m}
            {m}: faint incomplete membrane staining, [score |]1+
            {v} for {m} [overexpression |](score [0|1+])
        """),
        "equivocal": lines("""
            {m}[: | is ][weakly |]positive[ (2+)|, score 2+|. 2+| (intensity 2+)]
            {m}[: | by IHC: ]2+[|, sent for further testing| by IHC]
            {v} for {m} [overexpression |](score 2+)
        """),
    },
    ish={
        "positive": lines("""
            {m}[ by {ish}| ({ish})| {ish}| gene][: | is | ][amplified|amplified|{v}][| (ratio {high})]
            {m}[: | is | ][amplified|{v}] by {ish}
            {m} gene amplification [detected|is present|found]
            {v} for {m} gene amplification
            {m} {ish}: ratio {high}
        """),
        "negative": lines("""
            {m}[ by {ish}| ({ish})| {ish}| gene][: | is | ][not amplified|non-amplified|{v}][| (ratio {low})]
            {m}[: | is | ][not amplified|{v}] by {ish}
            {m} gene amplification [not detected|is absent|not found]
            [No amplification of the|No evidence of] {m} gene[| amplification]
            {m} {ish}: ratio {low}
        """),
    },
    no_result=lines("""
        {m}[: | | studies are | analysis: ][pending|pending|to follow|not performed|unknown|not requested]
        {m} [has been ordered|will be reported in an addendum|testing will be performed] [|on block {block}]
        [Block {block} is submitted|Tissue was sent|A sample is taken] for {m}[| studies| evaluation]
        {m} [was|studies were] [performed|carried out|reported] [previously|on block {block}|on the core biopsy]
        {m} [results|Results|status|studies][|:]
        [Stains: |Slides: |]{m}-[A|C|L|1]
        {m} and [other|further|proliferation|ploidy] [analysis|studies|markers][:|] pending
        [Staining|Immunostaining|Interpretation|Analysis|Testing] for {m} [on|was done on|is carried out on] {block}
        [Results of|Stains for|Immunohistochemistry for|Synoptic report,] {m}[| results| are as follows]
    """),
    boilerplate=lines("""
        Reference [range|values]: {m}[:|] negative <1%, positive >=1%
        {m} [negative|Negative] [< 5|0-1+][,|] [positive >= 5|equivocal 2+, positive 3+]
        {m} [positive|negative] is defined as [a score of|staining in] [more|less] than {few}
        [Scores of 0 or 1|Scores of 3|Such tumours] are considered [negative|positive] for [|over-expression of ]{m}
        [Internal|External] control[s|] [positive for {m}|for {m}: positive]
        A known {m} [positive|amplified|negative] control [tissue|slide] was run alongside
        [Clones|Reagents]: [SP1|1E2|A{share}][=|-]{m}, [4B5|H{share}][=|-]{m}, [MIB1=Ki-67|H11=EGFR|{prose}]
        {m} [stain|kit] {prose}. [Stained cells|Intensity]: {prose}. {ish} [ordered|requested]: [No|Yes]. {prose}
        [Cell lines|Kit slides] with [high, low and negative|known|positive and negative] {m} [protein |]expression
        [Antibodies|Clones used]: {m} ([SP1|1E2|4B5|clone 636], 1:{share})
        The {m} [antibody|assay|probe kit|test] [is approved for use|was validated here|follows the guidelines]
        [Patients with|Trials in|Treatment of] {m}[-| ][positive|negative] [breast cancer|disease] may differ
        {m} [2+|equivocal] [results|staining] [will be|must be|is] [confirmed|retested] by {ish}
        {m} was not assessed. {ish} [ordered|requested|performed][:|] [no|yes|]
        {m} is considered [amplified|positive] [when|if] the [ratio|score] is above 2
        Cases with {m} [2+|equivocal] results [are tested again|may need another method]
    """),
    filler=lines("""
        [Left|Right] breast, [core biopsy|wide excision|mastectomy]
        Invasive [ductal|lobular|mucinous] carcinoma, grade [1|2|3], {share} mm
        [Margins are|Sentinel lymph node:|Lymph nodes are] [negative|positive] [for tumour|for carcinoma|]
        Ki-67[:|] {share}%
        E-cadherin[:|] [positive|negative]
        [Pathologic stage: |]pT[1c|2|3] pN[0|1a|2] [M0|MX]
        Lymphovascular invasion[:| is] [not identified|present|absent]
        [Ductal carcinoma in situ|Necrosis|Microcalcification]: [present|absent]
        The specimen was fixed in formalin for {share} hours
        [Comment|Addendum|Ancillary studies|Final diagnosis|Clinical history]:
        Controls [stained appropriately|are satisfactory]
    """),
    idle_words=words("""
        the the a of of for for and in on on by with to from was is are were this that as using results result test
        testing assay analysis status block A1 B4 case specimen tissue slide tumor carcinoma breast cells protein
        gene expression staining antibody kit method interpretation performed report diagnosis evaluation signals
        probe
    """),
)
