<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="course-{{ course.slug }}" xmlns="http://www.imsglobal.org/xsd/imsccv1p3/imscp_v1p1" xmlns:lomimscc="http://ltsc.ieee.org/xsd/imsccv1p3/LOM/manifest">
  <metadata>
    <schema>IMS Common Cartridge</schema>
    <schemaversion>1.3.0</schemaversion>
    <lomimscc:lom><lomimscc:general><lomimscc:title><lomimscc:string>{{ course }}</lomimscc:string></lomimscc:title></lomimscc:general></lomimscc:lom>
  </metadata>
  <organizations>
    <organization identifier="organization" structure="rooted-hierarchy">
      <item identifier="root">{% for bundle in bundles %}
        <item identifier="bundle-{{ bundle.pk }}">
          <title>{{ bundle }}</title>{% for placement in bundle.placements.all %}
          <item identifier="item-{{ placement.activity_id }}" identifierref="page-{{ placement.activity_id }}"><title>{{ placement.activity }}</title></item>{% endfor %}
        </item>{% endfor %}
      </item>
    </organization>
  </organizations>
  <resources>{% for activity in activities %}
    <resource identifier="page-{{ activity.pk }}" type="webcontent" href="pages/{{ activity.pk }}.html"><file href="pages/{{ activity.pk }}.html"/></resource>{% endfor %}
  </resources>
</manifest>
