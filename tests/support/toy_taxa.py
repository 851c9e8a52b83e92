"""A few taxa and cell lines, in their publishers' formats."""

TAXA = [
    # number, parent, rank, scientific name, other names with their classes
    (1, 1, "no rank", "root", {}),
    (1279, 1, "genus", "Staphylococcus", {}),
    (1280, 1279, "species", "Staphylococcus aureus", {"Micrococcus aureus (Rosenbach 1884) Zopf 1885": "authority"}),
    (46170, 1280, "subspecies", "Staphylococcus aureus subsp. aureus", {}),
    (29387, 1279, "species", "Staphylococcus sp. X1", {}),
    (7038, 1, "species", "Bemisia tabaci", {"sweet potato whitefly": "genbank common name"}),
    (11250, 1, "species", "Human respiratory syncytial virus", {"HRSV": "acronym"}),
    (9606, 1, "species", "Homo sapiens", {"human": "genbank common name"}),
    (9685, 1, "species", "Felis catus", {"domestic cat": "genbank common name"}),
    (173347, 1, "species", "Trachinotus falcatus", {"permit": "genbank common name"}),
]
NAMES_DMP = "".join(
    f"{number}\t|\t{name}\t|\t\t|\t{name_class}\t|\n"
    for number, _, _, scientific, others in TAXA
    for name, name_class in {scientific: "scientific name", **others}.items()
)
NODES_DMP = "".join(f"{number}\t|\t{parent}\t|\t{rank}\t|\t\t|\t0\t|\t1\t|\n" for number, parent, rank, *_ in TAXA)
MESH = (
    "D013211\tStaphylococcus aureus\t\tB03.1\t1280\n"
    "D018113\tRespiratory Syncytial Virus, Human\t\tB04.1\t11250\n"
    "D000086402\tSARS-CoV-2\tSARS Coronavirus 2\tB04.2\t2697049\n"
    "D016466\tCHO Cells\tCHO Cell\tA11.251.210.200\t\n"
)
CELLOSAURUS = """format-version: 1.2
ontology: Cellosaurus

[Term]
id: CVCL_0030
name: HeLa
synonym: "He La" RELATED []
subset: Cancer_cell_line
xref: EFO:EFO_0001185
xref: NCBI_TaxID:9606 ! Homo sapiens (Human)

[Term]
id: CVCL_0058
name:HeLa S3
relationship: derived_from CVCL_0030 ! HeLa

[Term]
id: CVCL_B260
name: PC-9
synonym: "PC9" RELATED []

[Term]
id: CVCL_0302
name: HK-2 [Human kidney]

[Term]
id: CVCL_0062
name: MDA-MB-231

[Term]
id: CVCL_0001
name: HEL

[Typedef]
id: derived_from
name: derived from
"""
EFO = """[Term]
id: EFO:0001185
name: HeLa cell
is_a: EFO:0001639

[Term]
id: EFO:0001639
name: cancer cell line
"""


def written(folder, name, content):
    (folder / name).write_text(content)
    return folder / name
