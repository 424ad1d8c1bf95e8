from django.urls import include, path

urlpatterns = [
    path("", include("acquisition.admin.home")),
    path("", include("acquisition.admin.accounts.urls")),
    path("", include("acquisition.admin.setup.urls")),
    path("", include("acquisition.admin.dashboard.urls")),
    path("", include("acquisition.admin.steering.urls")),
    path("", include("acquisition.admin.recruiting.urls")),
    path("", include("acquisition.admin.release.urls")),
    path("", include("acquisition.admin.jobs.urls")),
    path("", include("acquisition.admin._notifications")),
    path("", include("acquisition.admin._machines")),
    path("", include("acquisition.admin.restores")),
]
