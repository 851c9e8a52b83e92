"""Tiny vocabularies with invented concepts, in their publishers' layouts."""

import gzip
import io
import tarfile

NEW_DISEASE, NEW_CHEMICAL = "MESH:D000999001", "MESH:C000999002"
MONDO = """format-version: 1.2

[Term]
id: FOODON:00002403
name: food material

[Term]
id: MONDO:0999003
name: Quillfeather dystrophy
def: "Invented." []
synonym: "quillfeather myopathy" EXACT []
xref: MESH:D001249 {source="MONDO:relatedTo"}
is_a: MONDO:0999004 {source="OMIM:999999"} ! Zorbell syndrome

[Term]
id: MONDO:0999004
name: Zorbell disorder
xref: MESH:D000999001 {source="DOID:0", source="MONDO:equivalentTo"}

[Typedef]
id: part_of
name: part of
"""
CELLOSAURUS = """format-version: 1.2

[Term]
id: CVCL_0030
name: HeLa
xref: NCBI_TaxID:9606 ! Homo sapiens (Human)

[Term]
id: CVCL_ZZ99
name:Zorbex
synonym: "ZRB-4471" RELATED []
comment: "Invented."
relationship: derived_from CVCL_0030 ! HeLa
"""
TAXA = [
    (1, 1, "no rank", "root"),
    (9606, 1, "species", "Homo sapiens"),
    (9999001, 1, "genus", "Zorbella"),
    (9999002, 9999001, "no rank", "unclassified Zorbella"),
    (9999003, 9999002, "species", "Zorbella quillensis"),
    (9999004, 9999002, "species", "Zorbella sp. X1"),
]


def _terms(names):
    terms = "".join(f"<Term><TermUI>T1</TermUI><String>{name}</String></Term>" for name in names)
    return f"<ConceptList><Concept><TermList>{terms}</TermList></Concept></ConceptList>"


def descriptor(ui, tree, *names):
    return (
        f"<DescriptorRecord><DescriptorUI>{ui}</DescriptorUI><DescriptorName><String>{names[0]}</String>"
        f"</DescriptorName><TreeNumberList><TreeNumber>{tree}</TreeNumber></TreeNumberList>{_terms(names)}"
        "</DescriptorRecord>\n"
    )


def supplementary(ui, mapped, *names):
    return (
        f"<SupplementalRecord><SupplementalRecordUI>{ui}</SupplementalRecordUI><SupplementalRecordName><String>"
        f"{names[0]}</String></SupplementalRecordName><HeadingMappedToList><HeadingMappedTo><DescriptorReferredTo>"
        f"<DescriptorUI>*{mapped}</DescriptorUI></DescriptorReferredTo></HeadingMappedTo></HeadingMappedToList>"
        f"{_terms(names)}</SupplementalRecord>\n"
    )


def mesh_file(root, *records):
    prolog = f'<?xml version="1.0"?>\n<!DOCTYPE {root} SYSTEM "unread.dtd">\n'
    return gzip.compress(f'{prolog}<{root} LanguageCode = "eng">\n{"".join(records)}</{root}>\n'.encode())


def taxdump(name_length=0):
    names = {taxon: name.ljust(name_length) for taxon, _, _, name in TAXA}
    members = {
        "citations.dmp": "",
        "names.dmp": "".join(f"{taxon}\t|\t{name}\t|\t\t|\tscientific name\t|\n" for taxon, name in names.items()),
        "nodes.dmp": "".join(f"{taxon}\t|\t{parent}\t|\t{rank}\t|\t\t|\t0\t|\n" for taxon, parent, rank, _ in TAXA),
    }
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return content.getvalue()


def publish_vocabularies(mirror):
    """Returns each vocabulary's address. A supplementary concept of the starter's has become a descriptor."""
    descriptors = (
        descriptor("D009422", "C10", "Nervous System Diseases"),
        descriptor("D000999001", "C10.999", "Zorbell Syndrome", "Zorbell Disease"),
        descriptor("D000999005", "D02.999", "Aeron"),
    )
    files = {
        "mesh/desc2025.gz": b"an older year",
        "mesh/supp2025.gz": b"an older year",
        "mesh/desc2026.gz": mesh_file("DescriptorRecordSet", *descriptors),
        "mesh/supp2026.gz": mesh_file("SupplementalRecordSet", supplementary("C000999002", "D011743", "zorbatinib")),
        "mondo/mondo.obo": MONDO.encode(),
        "cellosaurus/cellosaurus.obo": CELLOSAURUS.encode(),
        "taxonomy/taxdump.tar.gz": taxdump(),
    }
    for name, content in files.items():
        mirror.publish(name, content)
    return {name: mirror.url + name for name in ("mesh", "mondo", "cellosaurus", "taxonomy")}
