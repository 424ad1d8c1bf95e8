import re
from typing import Any
from urllib.parse import urljoin, urlsplit

from django.conf import settings
from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response


class Pages(CursorPagination):
    """Oldest first. A page costs the same wherever it is in the list."""

    ordering = "pk"
    page_size = 200
    page_size_query_param = "page_size"
    max_page_size = 1000

    def decode_cursor(self, request: Request) -> Any:
        cursor = super().decode_cursor(request)
        if cursor and not re.fullmatch("[0-9]{1,18}", str(cursor.position or 0)):
            raise NotFound("This cursor is not one of ours. Follow `next` as it is given.")
        return cursor

    def get_paginated_response(self, data: Any) -> Response:
        link = self.get_next_link()
        if link and settings.BASE_URL.startswith("https:"):  # a proxy may pass on neither the host nor the port
            link = urljoin(settings.BASE_URL, urlsplit(link)._replace(scheme="", netloc="").geturl())
        return Response({"next": link, "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        described = super().get_paginated_response_schema(schema)
        del described["properties"]["previous"]
        return described
