"""Short stop lists: grammar and question words only. Stock lists also delete "bill", "interest" and "US"."""

_WORDS = {
    "en": """a about also an and any are as at be been being but by can could did do does for from had has have
        he her his how i if in into is it its may might much many must no nor not of on or our shall she should
        so such than that the their them then there these they this those to was we were what when where which
        while who whom whose why will with would you your""",
    "de": """aber als am an auch auf aus bei bis das dass dem den der des die durch ein eine einem einen einer
        eines er es für gibt hat haben im in ist kann mit nach nicht oder sich sie sind über um und vom von vor
        wann war warum was welche welchen welcher welches wer werden wie wird wo wurde wurden zu zum zur""",
    "fr": """à au aux avec c ce ces cet cette combien comment d dans de des du elle elles en est et été être il
        ils l la le les leur leurs n ne ont ou où par pas pour pourquoi qu quand que quel quelle quelles quels
        qui s sa se ses son sont sur un une y a""",
    "es": """a al como cómo con cual cuál cuáles cuándo de del el en es esta este fue ha han la las lo los no o
        para por que qué quién se son su sus un una y""",
    "it": """a ai al alla che come con da dal dei del dell della delle di è e gli ha i il in l la le lo nel
        nella non o per quale quali si sono su un una""",
    "nl": """aan als bij dan dat de deze die dit door een en er heeft het hoe in is met naar niet of om op over
        te tot uit van voor waar waarom wanneer wat welke wie worden wordt zijn""",
    "pt": """a ao aos as com como da das de do dos e é em foi na não nas no nos o os ou para por qual quais que
        se são um uma""",
    "pl": "a czy do i jak jakie jest na nie o od oraz po przez się są to w z za że",
    "sv": "att av de den det en ett för har hur i med och om på som till vad vilka är",
    "ru": "а в во для же за и из к как какие на не о об от по при с то у что это",
}

STOP_WORDS = {language: frozenset(words.split()) for language, words in _WORDS.items()}
