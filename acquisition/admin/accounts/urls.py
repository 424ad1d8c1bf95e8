from django.urls import path

from acquisition.admin.accounts import views

urlpatterns = [
    path("welcome/<str:key>/", views.first_researcher, name="first_researcher"),
    path("tokens/", views.list_tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", views.revoke_token, name="revoke_token"),
]
