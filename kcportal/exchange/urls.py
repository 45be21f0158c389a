from django.urls import path

from kcportal.exchange.views import exports, imports

app_name = "exchange"
urlpatterns = [
    path("import/", imports.upload, name="upload"),
    path("import/<int:pk>/", imports.preview, name="preview"),
    path("import/<int:pk>/change/", imports.change, name="change"),
    path("activities/<int:pk>/split/", imports.split, name="split"),
    path("activities/copy-in/", imports.copy_in, name="copy-in"),
    path("copy/", imports.copy, name="copy"),
    path("export/", exports.downloads, name="downloads"),
    path("export/bundle/<int:pk>/", exports.bundle_page, name="bundle"),
    path("export/<slug:name>/", exports.export, name="export"),
]
