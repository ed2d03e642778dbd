<?xml version="1.0" encoding="UTF-8"?>
{% macro style(id, name, base="Normal") %}
  <w:style w:type="paragraph" w:styleId="{{ id }}">
    <w:name w:val="{{ name }}"/><w:basedOn w:val="{{ base }}"/><w:qFormat/>
    <w:pPr>{{ caller() }}</w:pPr>
  </w:style>
{% endmacro %}
{% macro double(before=0, after=0) %}
<w:spacing w:before="{{ before }}" w:after="{{ after }}" w:line="480" w:lineRule="auto"/>
{% endmacro %}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  <w:docDefaults>
    <w:rPrDefault>
      <w:rPr>
        <w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:cs="Times New Roman"/>
        <w:sz w:val="24"/><w:szCs w:val="24"/><w:lang w:val="{{ language }}"/>
      </w:rPr>
    </w:rPrDefault>
  </w:docDefaults>
  <w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>
  {% call style("BodyText", "Body Text") %}{{ double() }}<w:ind w:firstLine="720"/>{% endcall %}
  {% call style("Quote", "Quote") %}{{ double() }}<w:ind w:left="720" w:right="720"/>{% endcall %}
  {% call style("Centered", "Centered") %}{{ double() }}<w:jc w:val="center"/>{% endcall %}
  {% call style("Subheading", "Subheading", "Centered") %}<w:keepNext/><w:outlineLvl w:val="3"/>{% endcall %}
  {% call style("Item", "Manuscript Item", "BodyText") %}{% endcall %}
  {% call style("Cover", "Manuscript Cover", "Centered") %}{% endcall %}
  {% call style("Title", "Title", "Centered") %}{{ double(before=5040) }}{% endcall %}
  {% for level in 1, 2 %}
    {% call style("Heading" ~ level, "heading " ~ level, "Centered") %}
      <w:keepNext/><w:pageBreakBefore/>{{ double(before=2880, after=480) }}<w:outlineLvl w:val="{{ level - 1 }}"/>
    {% endcall %}
  {% endfor %}
  {% call style("Heading3", "heading 3", "Centered") %}<w:keepNext/><w:outlineLvl w:val="2"/>{% endcall %}
  {% call style("Header", "header") %}<w:jc w:val="right"/>{% endcall %}
  {% call style("FootnoteText", "footnote text") %}{% endcall %}
  <w:style w:type="character" w:styleId="FootnoteReference">
    <w:name w:val="footnote reference"/><w:rPr><w:vertAlign w:val="superscript"/></w:rPr>
  </w:style>
</w:styles>
