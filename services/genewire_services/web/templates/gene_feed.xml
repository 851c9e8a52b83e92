{% extends "feed.xml" %}
{% block title %}Genes newly reported with {{ subject }}{% endblock %}
{% block entries %}
  {% for identifier, gene in genes %}
  <entry>
    <id>{{ identifier }}</id>
    <title type="text">{{ gene.symbol or gene.gene_id }} ({{ gene.tax_id | species }}) with {{ subject }}</title>
    <link href="{{ base }}{{ link('genes/%d' % gene.gene_id, **kept) }}"/>
    <link rel="related" href="https://pubmed.ncbi.nlm.nih.gov/{{ gene.pmids[0] }}/"/>
    <updated>{{ gene.first_indexed.isoformat(timespec="seconds") }}</updated>
    <category term="{{ gene.gene_id }}" label="{{ gene.symbol }}"/>
    <summary type="text">{{ gene.sentence }} (PMID {{ gene.pmids[0] }})</summary>
  </entry>
  {% endfor %}
{% endblock %}
