{% set STYLES = {"item": "Item", "quote": "Quote", "subheading": "Subheading", "scene": "Heading3"} %}
{% set LOOKS = {"strong": "<w:b/><w:bCs/>", "em": "<w:i/><w:iCs/>", "s": "<w:strike/>"} %}

{% macro runs(paragraph) %}
  {%- for run in paragraph | directed %}
    {%- if run.footnote -%}
      <w:r><w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr><w:footnoteReference w:id="{{ run.footnote }}"/></w:r>
    {%- elif run.opens_comment -%}
      <w:commentRangeStart w:id="{{ run.opens_comment }}"/>
    {%- elif run.closes_comment -%}
      <w:commentRangeEnd w:id="{{ run.closes_comment }}"/><w:r><w:commentReference w:id="{{ run.closes_comment }}"/></w:r>
    {%- else -%}
      <w:r>
      {%- if run.styles or run.is_rtl -%}
        <w:rPr>
        {%- for style, look in LOOKS.items() if style in run.styles %}{{ look | safe }}{% endfor %}
        {%- if "sup" in run.styles or "sub" in run.styles %}<w:vertAlign w:val="{{ 'superscript' if 'sup' in run.styles else 'subscript' }}"/>{% endif %}
        {%- if run.is_rtl %}<w:rtl/>{% endif -%}
        </w:rPr>
      {%- endif -%}
      <w:t xml:space="preserve">{{ run.text | replace("\n", '</w:t><w:br/><w:t xml:space="preserve">' | safe) }}</w:t></w:r>
    {%- endif %}
  {%- endfor %}
{%- endmacro %}

{% macro styled(style, paragraph, start="") -%}
<w:p><w:pPr><w:pStyle w:val="{{ style }}"/>{% if paragraph.is_rtl %}<w:bidi/>{% endif %}</w:pPr>{{ start }}{{ runs(paragraph) }}</w:p>
{%- endmacro %}

{% macro line(style, text) %}{{ styled(style, paragraph_of(text)) }}{% endmacro %}

{% macro block(paragraph, body="BodyText") %}
{% if paragraph.kind == "label" %}
<w:bookmarkStart w:id="{{ paragraph.number }}" w:name="{{ paragraph.runs[0].text }}"/><w:bookmarkEnd w:id="{{ paragraph.number }}"/>
{%- elif paragraph.kind == "break" %}
{{ line("Centered", "#") }}
{%- elif paragraph.kind == "table" %}
{% set columns = paragraph.rows[0] | length %}
<w:tbl>
  <w:tblPr>
    {% if paragraph.rows[0][0].is_rtl %}<w:bidiVisual/>{% endif %}
    <w:tblW w:w="5000" w:type="pct"/>
    <w:tblBorders>{% for side in ("top", "left", "bottom", "right", "insideH", "insideV") %}<w:{{ side }} w:val="single" w:sz="4"/>{% endfor %}</w:tblBorders>
  </w:tblPr>
  <w:tblGrid>{% for _ in range(columns) %}<w:gridCol w:w="{{ 9360 // columns }}"/>{% endfor %}</w:tblGrid>
  {% for row in paragraph.rows %}
  <w:tr>{% for cell in row %}<w:tc>{{ styled("Normal", cell) }}</w:tc>{% endfor %}</w:tr>
  {% endfor %}
</w:tbl>
<w:p/>
{%- else %}
{{ styled(body if paragraph.kind == "text" else STYLES[paragraph.kind], paragraph) }}
{%- endif %}
{% endmacro %}
