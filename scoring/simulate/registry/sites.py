"""The profiles of all sites. A tumour with ages or places of its own, such as one of childhood, has its own profile."""

from scoring.simulate.registry.profiles import ADENOCARCINOMA_CELLS, PAIRED, THREE_SITES, Profile

WOMEN = "W:1"
MOSTLY_MEN = "M:75 W:25"
NO_GRADE = "T:85 U:15"
HISTOLOGY = "7:985 0:10 9:5"
OFTEN_IMAGING = "7:680 2:190 0:70 1:15 5:25 9:20"
BLOOD_OR_MARROW = "7:600 5:350 0:40 9:10"
SQUAMOUS = "8070/3:68 8071/3:20 8072/3:8 8083/3:2 8010/3:2"
NECK_NODES = "1:30 2a:6 2b:36 2c:18 3b:10"
NECK_STAGES = "IVC://1 0:is/0/0 IVB:4b//0 IVB:/3/0 IVA:4a/[012]/0 IVA:/2/0 III:3/0/0 III:[123]/1/0 II:2/0/0 I:1/0/0"
LYMPH_NODES = "C77.8:45 C77.0:18 C77.9:14 C77.2:9 C77.1:5 C77.3:4 C77.4:5"
SKIN = "C44.5:35 C44.7:24 C44.6:21 C44.3:10 C44.4:5 C44.2:2 C44.9:3"


def _blood(share: float, age: tuple[int, int, int], morphology: str, lethality: float) -> Profile:
    return Profile(
        share,
        age,
        "C42.1:1",
        morphology,
        grade=NO_GRADE,
        basis=BLOOD_OR_MARROW,
        unverified_morphology="9800/3:1",
        lethality=lethality,
    )


def _lymphoma(share: float, age: tuple[int, int, int], topography: str, morphology: str) -> Profile:
    return Profile(
        share,
        age,
        topography,
        morphology,
        grade=NO_GRADE,
        basis=HISTOLOGY,
        unverified_morphology="9590/3:1",
        lethality=0.04,
    )


def _childhood(share: float, age: tuple[int, int, int], oldest: int, where: str, what: str, side: str) -> Profile:
    return Profile(share, age, where, what, oldest, laterality=side, grade=NO_GRADE, basis="7:1", lethality=0.03)


# fmt: off
SITES = THREE_SITES | {
    "lung": Profile(
        110, (69, 10, 30), "C34.1:52 C34.3:27 C34.0:7 C34.9:11 C34.8:3",
        "8140/3:42 8070/3:20 8041/3:16 8046/3:5 8071/3:3 8010/3:3 8550/3:2 8012/3:1.5 8013/3:2 8240/3:1.5 8560/3:1 "
        "8480/3:1 8253/3:0.7 8249/3:0.4 8033/3:0.3",
        sex="M:60 W:40", laterality="R:55 L:42 U:3", basis="7:740 5:70 6:50 2:70 0:60 9:10",
        cytology="8140/3:50 8041/3:20 8070/3:15 8046/3:15", prefix="p:26 c:66 :8",
        t="1a:4 1b:11 1c:11 2a:17 2b:7 3:18 4:30 X:2", positive_nodes="1:22 2:48 3:30",
        metastases="1a/PUL:14 1a/PLE:14 1b/BRA:9 1b/OSS:7 1b/ADR:5 1c/GEN:36 1c/HEP:7 1c/OSS:8",
        spread=(1.25, 1.5), lethality=0.2,
        stages="IVB://1c IVA://1 IIIC:[34]/3/0 IIIB:[12]/3/0 IIIB:[34]/2/0 IIIA:[12]/2/0 IIIA:[34]/1/0 IIIA:4/0/0 "
        "IIB:[12]/1/0 IIB:3/0/0 IIA:2b/0/0 IB:2a/0/0 IA1:1a/0/0 IA2:1b/0/0 IA3:1c/0/0",
        sizes="1a:4-10 1b:11-20 1c:21-30 2a:31-40 2b:41-50 3:51-70 4:71-130",
    ),
    "bladder": Profile(
        52, (73, 11, 30), "C67.9:38 C67.2:22 C67.8:14 C67.4:8 C67.0:6 C67.1:4 C67.6:4 C67.5:2 C67.3:2",
        "8120/3:58 8130/3:36 8070/3:2.5 8140/3:1 8041/3:1 8131/3:1 8122/3:0.5",
        sex=MOSTLY_MEN, in_situ_share=0.42, in_situ_morphology="8130/2:88 8120/2:12", grade="H:55 3:25 2:10 L:6 U:4",
        basis="7:960 0:20 2:10 9:10", prefix="p:85 c:9 :6", t="1:44 2a:18 2b:12 3a:10 3b:8 4a:6 4b:2",
        negative_nodes="0:60 X:40", positive_nodes="1:40 2:50 3:10",
        metastases="1a/LYM:25 1b/PUL:28 1b/OSS:27 1b/HEP:20",
        spread=(0.5, 1.0), lethality=0.04,
        stages="IVB://1b IVA://1a 0a:a/0/0 0is:is/0/0 IVA:4b/0/0 IIIB:[123]|4a/[23]/0 IIIA:[123]|4a/1/0 "
        "IIIA:3|4a/0/0 II:2/0/0 I:1/0/0",
    ),
    "melanoma": Profile(
        52, (63, 16, 16), SKIN, "8743/3:48 8720/3:27 8721/3:16 8730/3:2 8745/3:1",
        sex="M:51 W:49", laterality="L:42 R:42 M:6 U:10", in_situ_share=0.22, in_situ_morphology="8720/2:1",
        grade=NO_GRADE, basis=HISTOLOGY, prefix="p:94 :6", t="1a:44 1b:14 2a:13 2b:3 3a:7 3b:6 4a:3 4b:10",
        positive_nodes="1a:45 1b:10 2a:18 2b:9 2c:6 3c:12", metastases="1a/SKI:20 1b/PUL:25 1c/HEP:30 1d/BRA:25",
        spread=(0.4, 0.8),
        stages="IV://1 0:is/0/0 III:[1-4]/[123]/0 IA:1a/0/0 IB:1b|2a/0/0 IIA:2b|3a/0/0 IIB:3b|4a/0/0 IIC:4b/0/0",
    ),
    "skin": Profile(
        60, (75, 11, 30), "C44.3:55 C44.4:12 C44.5:13 C44.2:7 C44.6:6 C44.7:4 C44.1:3",
        "8090/3:40 8097/3:22 8091/3:9 8092/3:3 8070/3:17 8071/3:8 8247/3:0.6",
        laterality="L:42 R:42 M:8 U:8", grade="T:50 U:30 1:10 2:10", basis="7:1",
    ),
    "pancreas": Profile(
        36, (72, 11, 32), "C25.0:56 C25.2:14 C25.1:11 C25.9:14 C25.8:5",
        "8500/3:48 8140/3:45 8010/3:3 8480/3:2 8560/3:1",
        sex="M:51 W:49", basis="7:600 6:110 5:50 2:140 0:90 9:10", cytology=ADENOCARCINOMA_CELLS,
        prefix="p:30 c:58 :12",
        t="1c:9 2:40 3:28 4:18 X:5", positive_nodes="1:68 2:32", metastases="1/HEP:62 1/PER:16 1/PUL:9 1/GEN:13",
        spread=(1.4, 2.0), lethality=0.5,
        stages="IV://1 III:4/[012]/0 III:[123]/2/0 IIB:[123]/1/0 IIA:3/0/0 IB:2/0/0 IA:1/0/0",
        sizes="1c:11-20 2:21-40 3:41-85", node_counts="1:1-3 2:4-16",
    ),
    "stomach": Profile(
        30, (71, 12, 28), "C16.3:30 C16.2:27 C16.9:24 C16.8:8 C16.1:4 C16.4:3 C16.5:3 C16.6:1",
        "8140/3:46 8144/3:18 8490/3:16 8145/3:10 8211/3:5 8480/3:2 8010/3:2 8246/3:1",
        sex="M:61 W:39", grade="1:4 2:30 3:58 X:4 U:4", cytology=ADENOCARCINOMA_CELLS, prefix="p:36 yp:16 c:38 :10",
        t="1a:8 1b:12 2:16 3:40 4a:18 4b:6", positive_nodes="1:40 2:30 3a:20 3b:10",
        metastases="1/PER:42 1/HEP:33 1/LYM:14 1/PUL:5 1/GEN:6", spread=(1.3, 1.5), lethality=0.15,
        stages="IV://1 IA:1/0/0 IB:1/1/0 IB:2/0/0 IIA:1/2/0 IIA:2/1/0 IIA:3/0/0 IIB:1/3a/0 IIB:2/2/0 IIB:3/1/0 "
        "IIB:4a/0/0 IIIA:2/3a/0 IIIA:3/2/0 IIIA:4a/[12]/0 IIIA:4b/0/0 IIIB:[12]/3b/0 IIIB:3|4a/3a/0 IIIB:4b/[12]/0 "
        "IIIC:[34]/3/0",
        node_counts="1:1-2 2:3-6 3a:7-15 3b:16-32",
    ),
    "oesophagus": Profile(
        15, (68, 10, 35), "C15.5:52 C15.4:22 C15.3:11 C15.9:12 C15.8:3",
        "8070/3:44 8140/3:46 8071/3:6 8010/3:2 8480/3:2",
        sex=MOSTLY_MEN, prefix="p:22 yp:18 c:50 :10", t="1a:7 1b:11 2:17 3:54 4a:6 4b:5",
        positive_nodes="1:52 2:33 3:15",
        spread=(1.3, 1.2), lethality=0.25, stages="IVB://1 IVA:/3/0 IVA:4b/[012]/0 III:3/[12]/0 I:1/0/0",
        node_counts="1:1-2 2:3-6 3:7-18",
    ),
    "kidney": Profile(
        29, (68, 12, 26), "C64.9:1", "8310/3:66 8260/3:13 8312/3:13 8317/3:6 8318/3:1 8319/3:0.4",
        sex="M:65 W:35", laterality=PAIRED, grade="1:17 2:52 3:19 4:5 U:7", basis="7:880 2:70 0:40 9:10",
        prefix="p:82 c:11 :7", t="1a:42 1b:22 2a:6 2b:3 3a:21 3b:4 3c:0.5 4:1.5", negative_nodes="0:65 X:35",
        spread=(0.3, 3.0), lethality=0.01, stages="IV://1 IV:4/[01]/0 III:3/0/0 III:[123]/1/0 II:2/0/0 I:1/0/0",
        sizes="1a:8-40 1b:41-70 2a:71-100 2b:101-170 3a:35-140",
    ),
    "corpus uteri": Profile(
        22, (68, 11, 30), "C54.1:88 C54.9:8 C54.3:2 C54.8:2", "8380/3:78 8140/3:9 8441/3:7 8310/3:2 8980/3:4",
        sex=WOMEN, grade="1:40 2:35 3:21 U:4", prefix="p:84 c:8 :8", t="1a:50 1b:26 2:10 3a:7 3b:5 4:2",
        positive_nodes="1:65 2:35", spread=(0.5, 1.0), lethality=0.01,
        stages="IVB://1 IVA:4/[012]/0 IIIC:[123]/[12]/0 IIIB:3b/0/0 IIIA:3a/0/0 II:2/0/0 IB:1b/0/0 IA:1a/0/0",
    ),
    "cervix": Profile(
        18, (46, 14, 21), "C53.9:62 C53.0:18 C53.1:14 C53.8:6",
        "8070/3:56 8072/3:13 8071/3:8 8140/3:19 8560/3:3 8010/3:1",
        sex=WOMEN, in_situ_share=0.45, in_situ_morphology="8077/2:80 8070/2:15 8140/2:5", basis=HISTOLOGY,
        t="1a1:17 1a2:3 1b1:31 1b2:9 2a:6 2b:20 3a:2 3b:7 4:5", spread=(0.8, 0.8), lethality=0.03,
        stages="IVB://1 IVA:4/[01]/0 IIIB:[123]/1/0 IIIB:3b/0/0 IIIA:3a/0/0 IIB:2b/0/0 IIA:2a/0/0 IB:1b/0/0 IA:1a/0/0",
    ),
    "ovary": Profile(
        15, (66, 13, 24), "C56.9:1", "8441/3:36 8461/3:24 8460/3:4 8380/3:10 8480/3:7 8310/3:5 8140/3:10 8010/3:4",
        sex=WOMEN, laterality="B:42 L:26 R:26 U:6", cytology=ADENOCARCINOMA_CELLS, prefix="p:70 c:20 :10",
        t="1a:12 1c:11 2a:3 2b:6 3a:4 3b:11 3c:53", metastases="1a/PLE:40 1b/HEP:30 1b/LYM:20 1b/PUL:10", lethality=0.1,
        stages="IVA://1a IVB://1b IIIC:3c/[01]/0 IIIB:3b/[01]/0 IIIA:3a/[01]/0 IIIA:[12]/1/0 IIB:2b/0/0 IIA:2a/0/0 "
        "IC:1c/0/0 IA:1a/0/0",
    ),
    "liver": Profile(
        14, (71, 10, 35), "C22.0:1", "8170/3:97 8174/3:1.5 8173/3:0.5", sex=MOSTLY_MEN, basis=OFTEN_IMAGING,
        unverified_morphology="8170/3:70 8000/3:30", prefix="p:25 c:50 :25", t="1a:8 1b:28 2:27 3:22 4:15",
        spread=(0.3, 2.0), lethality=0.35, stages="IVB://1 IVA:/1/0 IIIB:4/0/0 IIIA:3/0/0 II:2/0/0 IB:1b/0/0 IA:1a/0/0",
    ),
    "bile ducts": Profile(
        5, (71, 11, 35), "C22.1:50 C24.0:50", "8160/3:75 8140/3:25", basis=OFTEN_IMAGING, lethality=0.5
    ),
    "gallbladder": Profile(
        4, (75, 11, 38), "C23.9:1", "8140/3:90 8010/3:4 8480/3:3 8560/3:3", sex="W:70 M:30",
        t="1a:4 1b:10 2a:22 2b:18 3:38 4:8", positive_nodes="1:80 2:20", lethality=0.4,
    ),
    "thyroid": Profile(
        14, (51, 15, 12), "C73.9:1", "8260/3:58 8340/3:20 8341/3:9 8330/3:7 8335/3:3 8290/3:3",
        sex="W:71 M:29", grade="U:60 T:20 1:15 2:5", basis=HISTOLOGY, prefix="p:93 :7",
        t="1a:36 1b:25 2:20 3a:11 3b:5 4a:3", negative_nodes="0:55 X:45", positive_nodes="1a:58 1b:42",
        metastases="1/PUL:65 1/OSS:35", spread=(1.0, 0.3),
        stages="IVB://1 III:4a/[01]/0 II:3/0/0 II:[123]/1/0 I:[12]/0/0", sizes="1a:1-10 1b:11-20 2:21-40 3a:41-85",
    ),
    "mouth": Profile(
        15, (64, 11, 30), "C02.1:28 C04.9:20 C04.0:8 C03.1:14 C06.0:9 C02.9:12 C05.0:4 C06.2:5", SQUAMOUS,
        sex="M:66 W:34", basis=HISTOLOGY, prefix="p:72 c:22 :6", t="1:32 2:29 3:16 4a:21 4b:2",
        positive_nodes=NECK_NODES, spread=(1.0, 0.25), lethality=0.08, stages=NECK_STAGES,
    ),
    "pharynx": Profile(
        10, (63, 9, 35), "C10.9:30 C01.9:22 C12.9:20 C13.9:20 C10.0:8", SQUAMOUS, sex=MOSTLY_MEN, basis=HISTOLOGY,
        t="1:15 2:30 3:25 4a:24 4b:6", positive_nodes=NECK_NODES, spread=(1.45, 0.3), lethality=0.12,
        stages=NECK_STAGES,
    ),
    "larynx": Profile(
        7, (66, 10, 35), "C32.0:62 C32.1:26 C32.9:8 C32.8:4", SQUAMOUS, sex="M:85 W:15", basis=HISTOLOGY,
        t="1:38 2:21 3:23 4a:17 4b:1", positive_nodes=NECK_NODES, spread=(0.7, 0.25), lethality=0.05,
        stages=NECK_STAGES,
    ),
    "testis": Profile(
        8, (37, 10, 16), "C62.1:70 C62.9:28 C62.0:2", "9061/3:60 9085/3:22 9070/3:11 9080/3:4 9071/3:2 9100/3:1", 70,
        sex="M:1", laterality=PAIRED, grade=NO_GRADE, basis="7:1", prefix="p:95 :5", t="1:62 2:32 3:5 4:1",
        positive_nodes="1:42 2:38 3:20", metastases="1a/PUL:60 1a/LYM:25 1b/HEP:15",
        stages="III://1 II:[1-4]/[123]/0 I:[1-4]/0/0",
    ),
    "vulva": Profile(6, (72, 14, 28), "C51.9:70 C51.0:14 C51.1:10 C51.2:6", SQUAMOUS, sex=WOMEN, lethality=0.05),
    "penis": Profile(2, (70, 12, 30), "C60.1:55 C60.9:30 C60.0:15", SQUAMOUS, sex="M:1", lethality=0.04),
    "anus": Profile(4, (64, 12, 30), "C21.1:65 C21.0:30 C21.8:5", SQUAMOUS, sex="W:62 M:38", lethality=0.05),
    "salivary glands": Profile(
        2, (64, 16, 18), "C07.9:80 C08.0:20", "8430/3:30 8200/3:25 8550/3:20 8140/3:15 8941/3:10", laterality=PAIRED
    ),
    "small bowel": Profile(4, (66, 12, 28), "C17.0:45 C17.2:38 C17.1:17", "8240/3:50 8140/3:40 8936/3:10"),
    "brain": Profile(
        14, (62, 14, 20), "C71.1:31 C71.2:26 C71.3:15 C71.8:13 C71.9:11 C71.4:4",
        "9440/3:72 9401/3:8 9400/3:8 9450/3:6 9380/3:4 9391/3:2", laterality="L:44 R:44 M:4 U:8", grade=NO_GRADE,
        basis="7:820 2:120 0:50 9:10", unverified_morphology="8000/3:70 9380/3:30", lethality=0.55,
    ),
    "meninges": Profile(
        8, (64, 14, 22), "C70.0:92 C70.1:8", "9530/0:42 9531/0:28 9532/0:10 9537/0:10 9539/1:10", sex="W:73 M:27",
        laterality="L:38 R:38 M:12 U:12", grade=NO_GRADE, basis="7:700 2:300", unverified_morphology="9530/0:1",
    ),
    "eye": Profile(
        1.5, (65, 13, 22), "C69.3:88 C69.4:12", "8720/3:65 8772/3:20 8770/3:15", laterality=PAIRED, grade=NO_GRADE,
        basis="7:50 2:50", unverified_morphology="8720/3:1",
    ),
    "soft tissue": Profile(
        7, (64, 16, 20), "C49.2:48 C49.1:17 C49.5:12 C49.3:10 C49.4:7 C49.0:6",
        "8890/3:24 8802/3:18 8800/3:12 8851/3:13 8858/3:10 8811/3:11 9040/3:6 9120/3:6",
        laterality="L:44 R:44 U:12", basis=HISTOLOGY, lethality=0.06,
    ),
    "bone": Profile(
        1.5, (24, 14, 6), "C40.2:72 C40.0:28", "9180/3:50 9260/3:25 9220/3:25", 70, laterality=PAIRED,
        grade="3:55 2:20 U:25", basis="7:1", lethality=0.06,
    ),
    "pleura": Profile(
        3, (75, 8, 45), "C38.4:1", "9052/3:55 9050/3:28 9053/3:10 9051/3:7", sex="M:82 W:18", laterality=PAIRED,
        grade=NO_GRADE, basis=HISTOLOGY, unverified_morphology="9050/3:1", lethality=0.6,
    ),
    "Kaposi sarcoma": Profile(
        0.5, (62, 16, 25), "C44.7:80 C44.6:20", "9140/3:1", sex="M:85 W:15", laterality=PAIRED, grade=NO_GRADE,
        basis="7:1"
    ),
    "unknown primary": Profile(
        17, (74, 12, 30), "C80.9:1", "8140/3:50 8010/3:27 8070/3:15 8246/3:8", grade="U:55 X:20 3:25",
        basis="6:600 5:80 2:130 1:30 0:160", lethality=0.8,
    ),
    "lymphoma": _lymphoma(
        24, (68, 13, 20), LYMPH_NODES,
        "9680/3:44 9690/3:10 9691/3:7 9695/3:6 9673/3:8 9699/3:5 9591/3:8 9702/3:5 9705/3:2 9714/3:2 9687/3:2",
    ),
    "extranodal lymphoma": _lymphoma(
        7, (68, 13, 20), "C16.9:40 C16.3:14 C17.2:12 C18.0:9 C11.9:8 C73.9:7 C22.0:4 C20.9:6", "9680/3:62 9699/3:38"
    ),
    "Hodgkin lymphoma": _lymphoma(5, (38, 19, 8), LYMPH_NODES, "9663/3:52 9652/3:20 9650/3:16 9659/3:8 9651/3:4"),
    "myeloma": _blood(13, (71, 11, 35), "9732/3:1", 0.1)._replace(unverified_morphology="9732/3:1"),
    "leukaemia": _blood(25, (70, 13, 25), "9823/3:44 9861/3:26 9875/3:9 9863/3:4 9866/3:3 9891/3:4 9940/3:3", 0.12),
    "marrow": _blood(12, (72, 12, 30), "9989/3:34 9983/3:14 9950/3:18 9962/3:22 9961/3:12", 0.06),
    "childhood leukaemia": _childhood(1.6, (5, 4, 0), 17, "C42.1:1", "9811/3:72 9837/3:13 9861/3:15", "T:1"),
    "neuroblastoma": _childhood(0.4, (2, 2, 0), 8, "C74.9:60 C74.1:40", "9500/3:85 9490/3:15", PAIRED),
    "nephroblastoma": _childhood(0.3, (3, 2, 0), 8, "C64.9:1", "8960/3:1", "L:47 R:47 B:6"),
    "retinoblastoma": _childhood(0.15, (1, 1, 0), 5, "C69.2:1", "9510/3:1", "L:35 R:35 B:30"),
    "hepatoblastoma": _childhood(0.1, (1, 1, 0), 5, "C22.0:1", "8970/3:1", "T:1"),
    "medulloblastoma": _childhood(0.3, (7, 4, 0), 18, "C71.6:1", "9470/3:80 9471/3:20", "T:1"),
}
# fmt: on

SYSTEMIC_OR_UNKNOWN = (
    "lymphoma|extranodal lymphoma|Hodgkin lymphoma|myeloma|leukaemia|marrow|childhood leukaemia|unknown primary"
)
"""Sites whose tumour may be the same disease as another of the patient's."""
