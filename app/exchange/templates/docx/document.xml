<?xml version="1.0" encoding="UTF-8"?>
{% from "docx/text.xml" import block, line %}
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
<w:body>
<w:p>
  <w:pPr><w:pStyle w:val="Cover"/><w:tabs><w:tab w:val="right" w:pos="9360"/></w:tabs><w:jc w:val="left"/></w:pPr>
  <w:r><w:t>{{ author }}</w:t><w:tab/><w:t>about {{ "{:,}".format(words) }} words</w:t></w:r>
</w:p>
{{ line("Title", title) }}
{% if author %}
{{ line("Cover", "by " ~ author) }}
{% endif %}
{% for section in sections %}
{{ block(section.label) }}
{{ line("Heading2" if section.is_inside else "Heading1", section.title) }}
{% for paragraph in section.paragraphs %}
{{ block(paragraph) }}
{% endfor %}
{% endfor %}
{{ line("Cover", "END") }}
<w:sectPr>
  <w:headerReference w:type="default" r:id="header"/>
  <w:pgSz w:w="12240" w:h="15840"/>
  <w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="720" w:footer="720" w:gutter="0"/>
  <w:pgNumType w:start="0"/>
  <w:titlePg/>
  {% if is_rtl %}
  <w:bidi/>
  {% endif %}
</w:sectPr>
</w:body>
</w:document>
