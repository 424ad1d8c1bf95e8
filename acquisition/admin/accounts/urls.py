from django.urls import path

from acquisition.admin.accounts import _own, _resetting, views

urlpatterns = [
    path("welcome/<str:key>/", views.first_researcher, name="first_researcher"),
    path("login/", views.sign_in),  # these two stand before Django's own, whose names lead here
    path("password_change/", views.change_password),
    path("account/", _own.account, name="account"),
    path("password_reset/", _resetting.Ask.as_view(), name="password_reset"),
    path("reset/<uidb64>/<token>/", _resetting.Choose.as_view(), name="password_reset_confirm"),
    path("tokens/", views.list_tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", views.revoke_token, name="revoke_token"),
]
