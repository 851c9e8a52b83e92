"""A small invented MeSH and Mondo, with the tables that are built from them."""

import numpy as np

from genewire.documents.document import Document
from genewire.documents.labels import Label
from genewire.formats.obo import read_terms
from genewire.lexicon.mesh_catalog import completion_arrays
from genewire.lexicon.mesh_concepts import MeshConcepts
from genewire.lexicon.mesh_entries import mesh_entries
from genewire.lexicon.mesh_tables import read_mesh
from genewire.lexicon.mesh_types import MESH_TYPES, as_section
from genewire.training.examples import Example
from genewire.training.mesh_link_training import sense_arrays
from genewire.training.mesh_materials import annotated_ids

MESH = """\
D000001\tNeoplasms\t\tC04
D000002\tBreast Neoplasms\tNeoplasms, Breast\tC04.1
D000003\tOvarian Neoplasms\t\tC04.2
D000004\tKidney Neoplasms\t\tC04.3
D000005\tAlzheimer Disease\t\tC10.1|F03.1
D000006\tAnemia\t\tC15
D000007\tCarbon Monoxide\tCO\tD01.1
D000008\tCobalt\tCo\tD01.2
D000009\tBiguanides\t\tD02
D000010\tMetformin\t\tD02.1
D000011\tAtopic Dermatitis\t\tC17
D000012\tInventinib Hydrochloride\t\tD03
C000001\tinventformin\t\tD000009
C000002\tINV1 protein, human\t\tD000009
"""
MONDO = """\
format-version: 1.2

[Term]
id: MONDO:0000001
name: breast neoplasm
xref: MESH:D000002 {source="MONDO:equivalentTo"}

[Term]
id: MONDO:0000002
name: breast inventoma
synonym: "mammary inventoma" EXACT []
synonym: "lump" RELATED []
xref: OMIM:100002
is_a: MONDO:0000001 ! breast neoplasm

[Term]
id: MONDO:0000003
name: Alzheimer's disease
synonym: "AD" EXACT []
xref: OMIM:100003

[Term]
id: MONDO:0000004
name: atopic eczema
synonym: "AD" EXACT []
xref: MESH:D000011

[Term]
id: MONDO:0000005
name: obsolete inventitis
is_obsolete: true
"""
EXAMPLES = [Example(Document(1, "Anaemic"), (Label(0, 7, "Anaemic", "disease", "D000006"),))]


def small_tables(folder, mesh=MESH, mondo=MONDO, examples=EXAMPLES):
    (folder / "mesh.tsv").write_text(mesh)
    (folder / "mondo.obo").write_text(mondo)
    records, terms = list(read_mesh(folder / "mesh.tsv")), read_terms(folder / "mondo.obo")
    entries = mesh_entries(records, terms, annotated_ids(examples))
    concepts = MeshConcepts.build(entries, np.zeros(len(entries), np.int32))
    arrays = as_section("concepts", concepts) | sense_arrays(entries, MeshConcepts(concepts), examples)
    for kind in MESH_TYPES:
        arrays |= as_section(kind.name, completion_arrays(entries, kind))
    return arrays
