from django.urls import path

from acquisition.admin.describing import views
from acquisition.admin.pages import researcher_page

urlpatterns = [
    path("describe/", researcher_page(views.start), name="describe"),
    path("describe/reports/", researcher_page(views.reports), name="descriptions"),
    path("describe/reports/<int:pk>/progress/", researcher_page(views.progress), name="description_progress"),
    path("describe/reports/<int:pk>/delete/", researcher_page(views.delete), name="delete_description"),
]
