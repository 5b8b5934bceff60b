"""How often each code occurs at the three commonest sites. Weights are written "code:weight code:weight"."""

from typing import NamedTuple


class Profile(NamedTuple):
    share: float
    """The site's share of a thousand tumours, roughly."""
    age: tuple[int, int, int]
    """Mean, standard deviation and youngest."""
    topography: str
    morphology: str
    oldest: int = 103
    sex: str = "M:54 W:46"
    laterality: str = "T:96 :4"
    in_situ_share: float = 0
    in_situ_morphology: str = "8010/2:1"
    grade: str = "1:9 2:47 3:33 X:5 U:6"
    basis: str = "7:920 0:30 2:25 1:5 5:10 9:10"
    unverified_morphology: str = "8000/3:1"
    """The morphologies of a diagnosis without microscopy."""
    cytology: str = ""
    """The morphologies of cytology and of a metastasis' histology, if they differ from the others."""
    prefix: str = "p:55 c:35 :10"
    """The prefix of T: p after surgery, yp after neoadjuvant therapy, c without surgery, empty when not staged."""
    t: str | dict[str, str] = ""
    """The T categories: by prefix, where they differ. Empty where TNM does not apply."""
    negative_nodes: str | dict[str, str] = "0:92 X:8"
    positive_nodes: str | dict[str, str] = "1:1"
    metastases: str = "1/PUL:35 1/HEP:30 1/OSS:15 1/LYM:10 1/GEN:10"
    """The M category and the site, joined by a slash."""
    spread: tuple[float, float] = (1.0, 1.0)
    """Factors on the risk of positive nodes and of distant metastases."""
    lethality: float = 0
    """Deaths a year, beyond those from age and metastases."""
    stages: str = ""
    """Stage groups of TNM 8 as "stage:T/N/M". The first that fits counts; each category is a regular expression."""
    sizes: str = ""
    """Millimetres by T, as "T:least-most"."""
    node_counts: str = ""
    """Positive nodes by pN, likewise."""


PAIRED = "L:48 R:49 U:3"
ADENOCARCINOMA_CELLS = "8140/3:60 8010/3:40"

BREAST = Profile(
    share=140,
    sex="W:990 M:9 D:0.3 U:0.4",
    age=(63, 14, 21),
    topography="C50.4:36 C50.8:20 C50.2:11 C50.9:12 C50.5:8 C50.3:6 C50.1:5 C50.0:1 C50.6:0.3",
    laterality="L:505 R:480 U:15",
    morphology="8500/3:730 8520/3:125 8522/3:20 8480/3:18 8523/3:12 8211/3:9 8507/3:7 8140/3:7 8010/3:7 8575/3:5 "
    "8503/3:5 8504/3:3 8509/3:3 8401/3:3 8201/3:2 8510/3:2 8524/3:2 8541/3:2 8530/3:2 8540/3:1 8574/3:1 8200/3:1 "
    "8246/3:1 8070/3:0.5 8502/3:0.3 8315/3:0.3 8020/3:0.5 8490/3:0.3",
    in_situ_share=0.09,
    in_situ_morphology="8500/2:76 8501/2:6 8201/2:5 8520/2:6 8503/2:3 8230/2:2 8507/2:1 8522/2:0.7 8540/2:0.5",
    grade="1:14 2:55 3:27 X:1.5 U:2.5",
    basis="7:965 0:14 2:6 1:3 5:3 6:5 9:4",
    prefix="p:62 yp:14 c:18 :6",
    t={
        "p": "1mi:1 1a:4 1b:13 1c:37 1:1 2:35 3:5 4a:0.2 4b:2.5 4c:0.1 4d:0.3 X:0.3",
        "yp": "0:30 is:8 1mi:2 1a:12 1b:9 1c:16 2:16 3:4 4b:1.5 4d:0.5",
        "c": "1:8 1a:1 1b:6 1c:22 2:38 3:7 4:3 4a:0.5 4b:7 4c:0.7 4d:3 X:3",
    },
    negative_nodes={"p": "0:45 0(sn):48 0(i-):2 0(i+):2 X:4", "c": "0:92 X:8"},
    positive_nodes={
        "p": "1a:45 1mi:11 1(sn):10 1:4 1b:0.3 1c:0.3 2a:17 2b:0.2 3a:10 3b:0.4 3c:0.6",
        "c": "1:78 2:9 2a:3 3:6 3b:1 3c:3",
    },
    metastases="1/OSS:42 1/PUL:13 1/HEP:13 1/GEN:14 1/LYM:7 1/PLE:4 1/BRA:2 1/SKI:2 1/PER:1 1/MAR:0.7 1/ADR:0.4",
    cytology=ADENOCARCINOMA_CELLS,
    spread=(1.0, 0.6),
    stages="IV://1 0:is/0/0 IIIC:/3/0 IIIB:4/[012]/0 IIIA:[0-3]/2/0 IIIA:3/1/0 IB:[01]/1mi/0 IIA:[01]/1/0 IIB:2/1/0 "
    "IIB:3/0/0 IIA:2/0/0 IA:1/0/0",
    sizes="1mi:1-1 1a:2-5 1b:6-10 1c:11-20 1:2-20 2:21-50 3:51-110 4b:15-120",
    node_counts="1a:1-3 1mi:1-2 1(sn):1-2 1:1-3 2a:4-9 3a:10-28",
)

COLORECTAL = Profile(
    share=120,
    sex="M:555 W:444 D:0.3 U:0.4",
    age=(70, 12, 22),
    topography="C20.9:31 C18.7:20 C18.2:14 C18.0:11 C18.4:5.5 C18.3:3.5 C18.6:3.5 C18.1:2.5 C18.5:2 C18.9:3 "
    "C19.9:2.5 C18.8:0.6",
    laterality="T:96 :4",
    morphology="8140/3:810 8480/3:65 8210/3:22 8263/3:18 8211/3:12 8240/3:16 8490/3:8 8144/3:8 8010/3:7 8261/3:4 "
    "8481/3:4 8510/3:4 8213/3:3 8246/3:3 8249/3:3 8013/3:1.5 8041/3:1 8020/3:1.5 8070/3:1.5 8244/3:1 8220/3:0.5 "
    "8265/3:0.7 8560/3:0.5",
    in_situ_share=0.04,
    in_situ_morphology="8140/2:40 8210/2:30 8263/2:22 8261/2:5 8010/2:3",
    grade="1:6 2:61 3:17 4:0.3 L:7 H:3 X:2 U:3",
    basis="7:945 0:24 2:10 1:4 5:1 6:11 9:5",
    prefix="p:68 yp:8 c:16 u:1.5 :7",
    t={
        "p": "1:13 2:16 3:50 4a:12 4b:6 4:1 X:0.5",
        "yp": "0:15 is:1 1:7 2:27 3:44 4a:2 4b:4",
        "c": "1:4 2:10 3:48 4:10 4a:6 4b:7 X:15",
    },
    negative_nodes={"p": "0:95 X:5", "c": "0:72 X:28"},
    positive_nodes={"p": "1a:27 1b:28 1c:5 1:3 2a:17 2b:18 2:2", "c": "1:55 1a:3 1b:6 2:28 2a:4 2b:4"},
    metastases="1a/HEP:44 1/HEP:10 1a/PUL:7 1/PUL:2 1a/LYM:3 1b/GEN:16 1c/PER:14 1a/OSS:1 1a/BRA:0.5 1a/OTH:1",
    cytology=ADENOCARCINOMA_CELLS,
    spread=(0.9, 1.3),
    stages="IVA://1a IVB://1b IVC://1c IV://1 0:is/0/0 I:[12]/0/0 IIA:3/0/0 IIB:4a/0/0 IIC:4b/0/0 II:4/0/0 "
    "IIIC:4b/[12]/0 IIIC:4a/2/0 IIIC:3/2b/0 IIIA:[12]/1/0 IIIA:1/2a/0 IIIB:3|4a/1/0 IIIB:[23]/2a/0 IIIB:[12]/2b/0 "
    "III:[1-4]/[12]/0",
    node_counts="1a:1-1 1b:2-3 1c:0-0 1:1-3 2a:4-6 2b:7-24 2:4-15",
)

PROSTATE = Profile(
    share=130,
    sex="M:999 D:0.3 U:0.4",
    age=(71, 8, 41),
    topography="C61.9:1",
    laterality="T:96 :4",
    morphology="8140/3:950 8550/3:22 8010/3:9 8500/3:6 8201/3:3 8480/3:1.5 8041/3:1.5 8574/3:1 8490/3:0.6 8070/3:0.3",
    in_situ_share=0.004,
    in_situ_morphology="8148/2:85 8500/2:15",
    grade="1:6 2:30 3:22 L:3 M:4 H:4 X:3 U:12 T:16",
    basis="7:940 0:25 2:8 1:4 4:11 5:1 6:6 9:5",
    prefix="p:38 yp:0.6 c:46 :15",
    t={
        "p": "2:9 2a:6 2b:1.5 2c:44 3a:22 3b:16 4:0.8",
        "yp": "0:3 2:10 2c:27 3a:25 3b:32 4:3",
        "c": "1a:7 1b:4 1c:48 1:2 2:5 2a:7 2b:4 2c:8 3:4 3a:2 3b:3 4:3 X:4",
    },
    negative_nodes={"p": "0:92 X:8", "c": "0:75 X:25"},
    positive_nodes="1:1",
    metastases="1b/OSS:66 1/OSS:10 1a/LYM:11 1c/GEN:7 1c/PUL:3 1c/HEP:2 1c/BRA:0.3 1c/ADR:0.3",
    cytology=ADENOCARCINOMA_CELLS,
    spread=(0.35, 1.0),
    stages="IV://1 IV:/1/0 III:[34]/0/0 I:1|2a/0/0 II:2/0/0",
)

THREE_SITES = {"breast": BREAST, "colorectal": COLORECTAL, "prostate": PROSTATE}

GRADE_OF_MORPHOLOGY = {
    "8520/3": "1:8 2:81 3:8 U:3",
    "8211/3": "1:88 2:12",
    "8240/3": "1:95 L:5",
    "8249/3": "2:1",
    "8575/3": "3:85 2:15",
    "8020/3": "4:70 3:30",
    "8041/3": "3:70 4:15 H:15",
    "8013/3": "3:85 H:15",
    "8246/3": "3:85 H:15",
    "8490/3": "3:85 H:15",
    "8021/3": "4:1",
    "8331/3": "1:1",
    "8461/3": "H:70 3:30",
    "8460/3": "L:70 1:30",
    "8851/3": "1:1",
    "9440/3": "4:80 T:20",
    "9401/3": "3:80 T:20",
    "9400/3": "2:80 T:20",
    "9450/3": "2:80 T:20",
    "8130/2": "L:55 H:20 1:12 2:13",
    "8500/2": "L:18 M:30 H:34 T:12 U:6",
}

NODE_RISK_OF_T = {"0": 0.07, "1": 0.12, "2": 0.3, "3": 0.48, "4": 0.68, "X": 0.3, "i": 0.04}
