<PubmedArticleSet>
<DeleteCitation><PMID Version="1">5</PMID></DeleteCitation>
</PubmedArticleSet>