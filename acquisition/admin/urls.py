from django.urls import include, path

urlpatterns = [
    path("", include("acquisition.admin.home")),
    path("", include("acquisition.admin.accounts.urls")),
    path("", include("acquisition.admin.setup.urls")),
    path("", include("acquisition.admin.reports.urls")),
    path("", include("acquisition.admin.steering.urls")),
    path("", include("acquisition.admin.steering.reported")),
    path("", include("acquisition.admin.recruiting.urls")),
    path("", include("acquisition.admin.exports")),
    path("", include("acquisition.admin.describing.urls")),
    path("", include("acquisition.admin.jobs.urls")),
    path("", include("acquisition.admin.notifications")),
    path("", include("acquisition.admin.machines")),
    path("", include("acquisition.admin.restores")),
]
