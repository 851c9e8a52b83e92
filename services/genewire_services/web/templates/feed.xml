<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ identifier }}</id>
  <title type="text">{% block title %}New articles on {{ subject }}{% endblock %}</title>
  <subtitle type="text">{{ notes | join(" ") }}</subtitle>
  <rights>Citations courtesy of the U.S. National Library of Medicine (NLM), which does not endorse genewire.</rights>
  <author><name>genewire</name></author>
  <link rel="self" href="{{ url }}"/>
  <updated>{{ updated.isoformat(timespec="seconds") }}</updated>
  {% block entries %}
  {% for hit in hits %}
  {% set article = hit.article %}
  <entry>
    <id>info:pmid/{{ article.pmid }}</id>
    <title type="text">{{ article | standing }}{{ article.title or "(no title)" }}</title>
    <link href="{{ base }}{{ link('articles/%s' % article.pmid, **kept) }}"/>
    <link rel="related" href="https://pubmed.ncbi.nlm.nih.gov/{{ article.pmid }}/"/>
    <updated>{{ hit.first_indexed.isoformat(timespec="seconds") }}</updated>
    {% if article.first_author %}<author><name>{{ article.first_author }}</name></author>{% endif %}
    {% for gene in hit.genes %}<category term="{{ gene.gene_id }}" label="{{ gene.symbol }}"/>{% endfor %}
    {% for concept in hit.concepts %}<category term="{{ concept.id }}" label="{{ concept.name }}"/>{% endfor %}
    {% set curated = (hit.genes + hit.concepts) | selectattr("curated") | list %}
    {% if curated %}<category term="curated" label="Curated"/>{% endif %}
    <summary type="text">{{ hit | matched_names | join(", ") }}{{ " (curated)" if curated else "" }}: {{ article.text[hit.sentence[0]:hit.sentence[1]] }}</summary>
  </entry>
  {% endfor %}
  {% endblock %}
</feed>
