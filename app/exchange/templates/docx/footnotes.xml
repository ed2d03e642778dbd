<?xml version="1.0" encoding="UTF-8"?>
{% from "docx/text.xml" import block, styled %}
{% set number_itself %}<w:r><w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr><w:footnoteRef/></w:r><w:r><w:t xml:space="preserve"> </w:t></w:r>{% endset %}
<w:footnotes xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:footnote w:type="separator" w:id="-1"><w:p><w:r><w:separator/></w:r></w:p></w:footnote>
<w:footnote w:type="continuationSeparator" w:id="0"><w:p><w:r><w:continuationSeparator/></w:r></w:p></w:footnote>
{% for section in sections %}
{% for number, paragraphs in section.footnotes.items() %}
<w:footnote w:id="{{ number }}">
  {% set opens = paragraphs and paragraphs[0].kind == "text" %}
  {{ styled("FootnoteText", paragraphs[0] if opens else paragraph_of(""), number_itself) }}
  {% for paragraph in (paragraphs[1:] if opens else paragraphs) %}
  {{ block(paragraph, "FootnoteText") }}
  {% endfor %}
</w:footnote>
{% endfor %}
{% endfor %}
</w:footnotes>
