from django.urls import path

from hits.views import entry, work

app_name = "hits"
urlpatterns = [
    path("w/<slug:key>/", entry.enter, name="enter"),
    path("work/<slug:handle>/", work.work, name="work"),
]
