from django.urls import path

from hits.views import entry, leaving, work

app_name = "hits"
urlpatterns = [
    path("w/<slug:key>/", entry.enter, name="enter"),
    path("i/<slug:key>/", entry.invited, name="invited"),
    path("r/<slug:key>/", entry.recruited, name="recruited"),
    path("work/<slug:handle>/withdraw/", leaving.withdraw, name="withdraw"),
    path("work/<slug:handle>/", work.work, name="work"),
]
