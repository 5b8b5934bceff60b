"""The ICD-10 code that a simulated tumour gets. It is written apart from `scoring.oncology`, which it helps to test."""


def _pairs(text: str) -> dict[str, str]:
    return dict(entry.split(":") for entry in text.split())


_OF_MORPHOLOGY = _pairs(
    "8520/2:D05.0 8522/2:D05.7 8540/2:D05.7 8170/3:C22.0 8173/3:C22.0 8174/3:C22.0 8970/3:C22.2 9050/3:C45.0 "
    "9051/3:C45.0 9052/3:C45.0 9053/3:C45.0 9140/3:C46.0 9590/3:C85.9 9591/3:C85.9 9650/3:C81.9 9651/3:C81.4 "
    "9652/3:C81.2 9659/3:C81.0 9663/3:C81.1 9673/3:C83.1 9680/3:C83.3 9687/3:C83.7 9690/3:C82.9 9691/3:C82.1 "
    "9695/3:C82.0 9702/3:C84.4 9705/3:C86.5 9714/3:C84.6 9732/3:C90.0 9800/3:C95.9 9811/3:C91.0 9823/3:C91.1 "
    "9837/3:C91.0 9861/3:C92.0 9863/3:C92.1 9866/3:C92.4 9875/3:C92.1 9891/3:C93.0 9940/3:C91.4 9950/3:D45 "
    "9961/3:D47.4 9962/3:D47.3 9983/3:D46.2 9989/3:D46.9"
)
_IN_SITU = _pairs("C50:D05.1 C18:D01.0 C19:D01.1 C20:D01.2 C61:D07.5 C67:D09.0 C53.0:D06.0 C53.1:D06.1 C53.8:D06.7")
_UNDIVIDED = ("C01", "C07", "C12", "C19", "C20", "C23", "C56", "C61", "C64", "C73")
_MELANOMAS = range(8720, 8791)


def icd10_of(topography: str, morphology: str) -> str:
    organ, subsite = topography[:3], topography[3:]
    histology, behaviour = int(morphology[:4]), morphology[-1]
    if morphology in _OF_MORPHOLOGY:
        return _OF_MORPHOLOGY[morphology]
    if morphology == "9699/3":
        return "C83.0" if organ == "C77" else "C88.4"
    if organ == "C44" and histology in _MELANOMAS:
        return ("D03" if behaviour == "2" else "C43") + subsite
    if organ == "C70":
        return ("D32" if behaviour == "0" else "D42") + subsite
    if behaviour == "2":
        return "D06.9" if topography == "C53.9" else _IN_SITU.get(topography) or _IN_SITU[organ]
    if topography == "C22.0":
        return "C22.9"
    return organ if organ in _UNDIVIDED else topography
