"""What the routes of campaigns and jobs share."""

from collections.abc import Callable
from typing import Any, cast

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, permissions, viewsets
from rest_framework.decorators import action
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.accounts import access
from acquisition.api import fields
from acquisition.ending import anonymising, deleting
from acquisition.models import Study
from acquisition.recruiting import answers
from acquisition.studies import lifecycle

ID = "(?P<id>[0-9]{1,18})"
ID_IN_PATH = [OpenApiParameter("id", int, "path")]
WORKER = "workers/(?P<pseudonym>[a-z0-9]+)"


class AnyAccept(DefaultContentNegotiation):
    """A download's type is in its name, so no Accept header is refused."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class StudyRoutes(viewsets.GenericViewSet):
    """Routes under `campaigns/SLUG/` or `jobs/SLUG/`. Reading needs a viewer, and anything else an editor."""

    model: type[Study]
    lookup_field = "slug"
    lookup_value_regex = "[-a-zA-Z0-9_]+"
    content_negotiation_class = AnyAccept

    @property
    def user(self) -> User:
        return cast(User, self.request.user)  # every route needs a token

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method not in permissions.SAFE_METHODS and request.method in self.allowed_methods:
            if "slug" in kwargs:
                self.get_object()  # whoever may not write hears that first
            fields.refuse_unknown(self, request)

    def get_queryset(self) -> QuerySet:
        if getattr(self, "swagger_fake_view", False):
            return self.model._default_manager.none()
        return access.visible(self.model, self.user).select_related("wording")

    def get_object(self) -> Any:
        return self.study_as(access.VIEWER if self.request.method in permissions.SAFE_METHODS else access.EDITOR)

    def study_as(self, role: str) -> Any:
        return access.get(self.model, self.user, self.kwargs["slug"], role)

    def valid(self, serializer: Any, *, query: bool = False, partial: bool = False) -> dict[str, Any]:
        """The request's body, or its query string, checked by this serializer class."""
        checked = serializer(data=self.request.query_params if query else self.request.data, partial=partial)
        checked.is_valid(raise_exception=True)
        return checked.validated_data

    def page(self, rows: QuerySet, serializer: Any, read: Callable[[Any], Any] = list) -> Response:
        """`read` turns the page's rows into what the serializer shows."""
        return self.get_paginated_response(serializer(read(self.paginate_queryset(rows)), many=True).data)


class StudyViewSet(
    mixins.ListModelMixin, mixins.CreateModelMixin, mixins.RetrieveModelMixin, mixins.UpdateModelMixin, StudyRoutes
):
    http_method_names = ["get", "post", "patch", "delete", "head", "options"]

    @extend_schema(
        parameters=[OpenApiParameter("confirm", str, description="Its slug. A draft needs none.")],
        responses={204: None, 202: None},
    )
    def destroy(self, request: Request, slug: str) -> Response:
        """Delete it, with all its data. Once launched, that needs its owner. Earlier backups still hold the data.

        202 says that it is out of reach, and that its rows are being removed in the background.
        """
        study, confirm = self.get_object(), request.query_params.get("confirm", "")
        if confirm and study.state != Study.State.DRAFT:
            self.study_as(access.OWNER)
        return Response(status=204 if deleting.delete(study, confirm) else 202)

    @extend_schema(request=None, responses=OpenApiTypes.OBJECT)
    @action(["post"], detail=True)
    def anonymise(self, request: Request, slug: str) -> Response:
        """Remove workers' ids, names, free-text answers and comments. It must have finished, and owe nothing."""
        study = anonymising.anonymise(self.get_object(), self.user)
        return Response({"anonymised_at": study.anonymised_at, "detail": f"It is anonymised. {anonymising.BACKUPS}"})

    @extend_schema(responses={(200, "application/x-ndjson"): OpenApiTypes.STR})
    @action(["get"], detail=True, url_path="workers.jsonl")
    def workers_jsonl(self, request: Request, slug: str) -> StreamingHttpResponse:
        """For editors: each worker's answers to the study's questions, and their comment."""
        return answers.file(self.study_as(access.EDITOR))

    def _move(self, name: str) -> Response:
        return Response(self.get_serializer(lifecycle.MOVES[name](self.get_object(), self.user)).data)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def launch(self, request: Request, slug: str) -> Response:
        """Open it to workers, and freeze its method. A refusal says what is missing."""
        return self._move("launch")

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def pause(self, request: Request, slug: str) -> Response:
        """Give out no more tasks. Those under way can be finished."""
        return self._move("pause")

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def resume(self, request: Request, slug: str) -> Response:
        """Give out tasks again."""
        return self._move("resume")

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def close(self, request: Request, slug: str) -> Response:
        """Finish for good."""
        return self._move("close")

    @extend_schema(request=None)
    @action(["post"], detail=True, url_path="rotate-link")
    def rotate_link(self, request: Request, slug: str) -> Response:
        """Replace `worker_url`. People who have joined carry on."""
        return self._move("rotate-link")

    @extend_schema(request=None)
    @action(["post"], detail=True, url_path="release-brake")
    def release_brake(self, request: Request, slug: str) -> Response:
        """Let new people in again. Only those who come from now on can put the brake back on."""
        return self._move("release-brake")
