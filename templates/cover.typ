#block(below: 1.1em, par(leading: 8pt, text(size: 20pt, weight: "bold", {{ document.title }})))
{% if document.subtitle %}#text(size: 11pt, fill: muted, {{ document.subtitle }}){% endif %}
