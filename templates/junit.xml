<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="{{ name }}" {{ self.totals()|safe }} time="{{ "{:.3}"|format(seconds) }}">
{%- for suite in suites %}
    <testsuite name="{{ suite.name }}" {{ suite.totals()|safe }}>
{%- for test in suite.tests %}
        <testcase name="{{ test.name }}" classname="bridgefuzz.{{ test.group }}"
{%- if test.outcome == Outcome::Passed %}/>
{%- else %}>
            <{{ test.outcome }} message="{{ test.message }}"{% if let Some(severity) = test.severity %} type="{{ severity }}"{% endif %}>{{ test.details }}</{{ test.outcome }}>
        </testcase>
{%- endif %}
{%- endfor %}
{%- if loop.first %}
        <system-out>{{ summary }}</system-out>
{%- endif %}
    </testsuite>
{%- endfor %}
</testsuites>
