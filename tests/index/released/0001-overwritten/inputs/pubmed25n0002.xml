<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID Version="1">4</PMID><Article><ArticleTitle>Mutations of the BRCA1 gene in human breast cancer.</ArticleTitle></Article></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation><PMID Version="1">5</PMID><Article><ArticleTitle>Mutations of the TP53 gene in human breast cancer.</ArticleTitle></Article></MedlineCitation></PubmedArticle>
<DeleteCitation><PMID Version="1">3</PMID></DeleteCitation>
</PubmedArticleSet>