<?xml version="1.0" encoding="UTF-8"?>
{# Moodle looks for the namespace in the first 500 bytes. #}
<manifest xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
          xmlns:lomimscc="http://ltsc.ieee.org/xsd/imsccv1p1/LOM/manifest"
          identifier="course-{{ slug }}">
  <metadata>
    <schema>IMS Common Cartridge</schema>
    <schemaversion>1.1.0</schemaversion>
    <lomimscc:lom>
      <lomimscc:general>
        <lomimscc:title>
          <lomimscc:string>{{ title }}</lomimscc:string>
        </lomimscc:title>
      </lomimscc:general>
    </lomimscc:lom>
  </metadata>
  <organizations>
    <organization identifier="organization" structure="rooted-hierarchy">
      <item identifier="root">
        {% for pk, name, members in modules %}
          <item identifier="bundle-{{ pk }}">
            <title>{{ name }}</title>
            {% for activity, name, path in members %}
              <item identifier="item-{{ activity.pk }}" identifierref="page-{{ activity.pk }}">
                <title>{{ name }}</title>
              </item>
            {% endfor %}
          </item>
        {% endfor %}
      </item>
    </organization>
  </organizations>
  <resources>
    {% for activity, name, path in pages %}
      <resource identifier="page-{{ activity.pk }}" type="webcontent" href="{{ path }}">
        <file href="{{ path }}"/>
      </resource>
    {% endfor %}
    {% for name in pictures %}
      <resource identifier="picture-{{ forloop.counter }}" type="webcontent" href="pages/{{ name }}">
        <file href="pages/{{ name }}"/>
      </resource>
    {% endfor %}
  </resources>
</manifest>
