<?xml version="1.0" encoding="UTF-8"?>
{% set counts %}tests="{{ summary.expectations | length + 1 }}" failures="{{ summary.expectations | rejectattr("holds") | list | length }}" errors="{{ 1 if summary.stopped else 0 }}"{% endset %}
<testsuites name="madding" {{ counts }}>
  <testsuite name="{{ summary.scenario }}" {{ counts }}>
    <testcase classname="{{ summary.scenario }}" name="runs to its end">
      {% if summary.stopped %}
      <error message="{{ summary.stopped }}"/>
      {% endif %}
      <system-out>
      {% for finding in summary.findings %}
        {{ finding.kind }}: {{ finding.message }}.
      {% endfor %}
      </system-out>
    </testcase>
    {% for verdict in summary.expectations %}
    <testcase classname="{{ summary.scenario }}" name="{{ verdict.name or verdict.that }}">
      {% if not verdict.holds %}
      <failure message="{{ values[loop.index0] }}">{{ verdict.written_at }}: {{ verdict.that }} does not {{ "always " if verdict.always }}hold, with {{ values[loop.index0] }}</failure>
      {% endif %}
    </testcase>
    {% endfor %}
  </testsuite>
</testsuites>
