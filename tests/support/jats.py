"""Invented articles in JATS."""

PMID = '<article-id pub-id-type="pmid">99000001</article-id>'
CC_BY = '<permissions><license xlink:href="https://creativecommons.org/licenses/by/4.0/"/></permissions>'


def article(body="", *, title="A title", abstract="<p>An abstract.</p>", ids=PMID, meta=CC_BY, after=""):
    return (
        '<article xmlns:xlink="http://www.w3.org/1999/xlink"><front><article-meta>'
        f"{ids}<title-group><article-title>{title}</article-title></title-group>{meta}<abstract>{abstract}</abstract>"
        f"</article-meta></front><body>{body}</body>{after}</article>"
    )


def sec(title, *paragraphs):
    return f"<sec><title>{title}</title>{''.join(f'<p>{text}</p>' for text in paragraphs)}</sec>"
