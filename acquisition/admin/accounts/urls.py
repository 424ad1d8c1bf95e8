from django.urls import path

from acquisition.admin.accounts import password_resets, profile, views

urlpatterns = [
    path("welcome/<str:key>/", views.first_researcher, name="first_researcher"),
    path("login/", views.sign_in),  # these two stand before Django's own, whose names lead here
    path("password_change/", views.change_password),
    path("account/", profile.account, name="account"),
    path("password_reset/", password_resets.Ask.as_view(), name="password_reset"),
    path("reset/<uidb64>/<token>/", password_resets.Choose.as_view(), name="password_reset_confirm"),
    path("tokens/", views.list_tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", views.revoke_token, name="revoke_token"),
]
