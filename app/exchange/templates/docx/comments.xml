<?xml version="1.0" encoding="UTF-8"?>
{% from "docx/text.xml" import line %}
<w:comments xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
{% for section in sections %}
{% for number, comment in section.comments.items() %}
<w:comment w:id="{{ number }}" w:author="{{ comment.author or author or 'Author' }}">
  {% for text in comment.text.split("\n") %}
  {{ line("Normal", text) }}
  {% endfor %}
</w:comment>
{% endfor %}
{% endfor %}
</w:comments>
